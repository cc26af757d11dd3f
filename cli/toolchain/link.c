/* `weft link`: turns RTL kernels into an image. */
#include "linker/link.h"

#include "cli/support/command.h"
#include "cli/support/files.h"
#include "cli/support/progress.h"
#include "formats/device_image.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    OUTPUT = 1,
    INCLUDE,
    DEFINE,
    PARAMETER,
    LIST,
    RELATIVE_LIST,
    CONFIGURATION,
    CONNECT,
    INSTANCES,
    BANK,
    FREQUENCY,
    CORE,
    MAP,
    KERNEL,
    ARGUMENT,
    PROTOCOL,
    SCRIPT_ARGUMENT,
    CARD,
    LINT,
    COVERAGE,
    QUICK,
    TRACED,
};

static const struct command_option options[] = {
    {OUTPUT, 'o', "output", "IMAGE", .help = "the file to write"},
    {INCLUDE, 'I', NULL, "FOLDER", .help = "look for included files there"},
    {DEFINE, 'D', NULL, "NAME[=TEXT]", .help = "define a macro"},
    {PARAMETER, 'G', NULL, "[KERNEL.]NAME=VALUE", .help = "set a parameter or a generic of the top module"},
    {LIST, 'f', NULL, "LIST", .help = "take files and options from a simulator's file list"},
    {RELATIVE_LIST, 'F', NULL, "LIST", .help = "the same, with paths that start at the list's folder"},
    {CONFIGURATION, 0, "config", "FILE.cfg",
     .help = "take the connections, banks and clocks of a v++ configuration"},
    {CONNECT, 0, "connect", "A.OUT:B.IN[:N]",
     .help = "join two kernels' streams, through a queue of at least N beats"},
    {INSTANCES, 0, "instances", "KERNEL:N", .help = "give a kernel N slots"},
    {BANK, 0, "bank", "INSTANCE.ARGUMENT:BANK", .help = "put a master on a memory bank, such as DDR[1]"},
    {FREQUENCY, 0, "frequency", "HZ[:INSTANCE.PIN]",
     .help = "run a clock at that frequency, such as 250MHz:vadd_1.ap_clk_2"},
    {CORE, 0, "core", "[NAME:]MODULE",
     .help = "make a kernel of a plain core, whose buses are found by their names"},
    {MAP, 0, "map", "PIN=MEANING", .help = "say what a pin of that core is; or give a file of such lines"},
    {KERNEL, 0, "kernel", "NAME[:MODULE]",
     .help = "describe a kernel that has no kernel.xml, by the `--arg` and `--protocol` after this"},
    {ARGUMENT, 0, "arg", "NAME:TYPE[@OFFSET]",
     .help = "its next argument: buffer, stream, a type such as uint, or a size"},
    {PROTOCOL, 0, "protocol", "NAME",
     .help = "ap_ctrl_hs (the default), ap_ctrl_chain, ap_ctrl_none or user_managed"},
    {SCRIPT_ARGUMENT, 0, "tclarg", "WORD", .help = "give a packaging script its next argument"},
    {CARD, 0, "card", "FOLDER", .help = "also write the sources for a card's build"},
    {LINT, 0, "lint", .help = "fail on any of Verilator's warnings; without `-o`, do only that"},
    {COVERAGE, 0, "coverage", .help = "count lines, toggles and cover points, for `weft exec --coverage`"},
    {QUICK, 0, "quick", .help = "link sooner, and simulate more slowly"},
    {TRACED, 0, "traced",
     .help = "link the image FILE again, with a model that has waves; WEFT_WAVE runs this"},
    {0},
};

/* Each list has room for every word of the command line. */
struct invocation {
    struct weft_link_request request;
    struct weft_link_kernel *kernels;
    const char **arguments, **maps, *output;
};

static struct weft_link_kernel *last_kernel(struct invocation *invocation, bool is_core) {
    size_t count = invocation->request.kernel_count;
    if (!count || invocation->kernels[count - 1].is_core != is_core)
        command_misused(&link_command, is_core ? "--map must follow a --core"
                                               : "--arg and --protocol must follow a --kernel");
    return &invocation->kernels[count - 1];
}

static void add_setting(struct weft_link_request *request, const char *key) {
    char *line = NULL;
    if (asprintf(&line, "%s=%s", key, optarg) < 0)
        exit(command_fail("out of memory"));
    request->settings[request->setting_count++] = line;
}

static void take_option(struct invocation *invocation, int option) {
    struct weft_link_request *request = &invocation->request;
    if (option == CONFIGURATION) {
        request->configurations[request->configuration_count++] = optarg;
    } else if (option == OUTPUT) {
        invocation->output = optarg;
    } else if (option == INCLUDE) {
        request->includes[request->include_count++] = optarg;
    } else if (option == DEFINE) {
        request->defines[request->define_count++] = optarg;
    } else if (option == PARAMETER) {
        request->parameters[request->parameter_count++] = optarg;
    } else if (option == LIST || option == RELATIVE_LIST) {
        request->lists[request->list_count++] = (struct weft_link_list){optarg, option == RELATIVE_LIST};
    } else if (option == LINT) {
        request->lints = true;
    } else if (option == COVERAGE) {
        request->covers = true;
    } else if (option == KERNEL || option == CORE) {
        invocation->kernels[request->kernel_count++] =
            (struct weft_link_kernel){.name = optarg,
                                      .arguments = invocation->arguments,
                                      .is_core = option == CORE,
                                      .maps = invocation->maps};
    } else if (option == MAP) {
        last_kernel(invocation, true)->map_count++;
        *invocation->maps++ = optarg;
    } else if (option == ARGUMENT) {
        last_kernel(invocation, false)->argument_count++;
        *invocation->arguments++ = optarg;
    } else if (option == PROTOCOL) {
        last_kernel(invocation, false)->protocol = optarg;
    } else if (option == CONNECT || option == INSTANCES) {
        add_setting(request, option == CONNECT ? "stream_connect" : "nk");
    } else if (option == BANK || option == FREQUENCY) {
        add_setting(request, option == BANK ? "sp" : "freqHz");
    } else if (option == SCRIPT_ARGUMENT) {
        request->script_arguments[request->script_argument_count++] = optarg;
    } else if (option == CARD) {
        request->card_folder = optarg;
    } else if (option == TRACED) {
        request->traced = request->quick = true;
    } else {
        request->quick = true;
    }
}

static int check_output(const struct invocation *invocation) {
    const struct weft_link_request *request = &invocation->request;
    for (size_t i = 0; i < request->input_count; i++)
        if (files_are_same(request->inputs[i], invocation->output))
            return command_fail("the output would overwrite the input %s", request->inputs[i]);
    if (!file_may_replace(invocation->output, weft_is_device_image, "an image"))
        return EXIT_FAILURE;
    /* The output may be in the card's folder, which is yet to be made. */
    if (!request->card_folder && !file_has_place(invocation->output))
        return EXIT_FAILURE;
    return EXIT_SUCCESS;
}

static int link_to_file(const struct invocation *invocation) {
    const struct weft_link_request *request = &invocation->request;
    if (!request->only_lints && check_output(invocation) != EXIT_SUCCESS)
        return EXIT_FAILURE;
    struct weft_writer image = {0}, log = {0};
    progress_show("linking");
    bool linked = weft_link(request, &image, &log);
    progress_end();
    if (log.data)
        fputs((const char *)log.data, stderr);
    bool written = linked && (request->only_lints || file_write(invocation->output, image.data, image.bytes));
    free(image.data);
    free(log.data);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int run(int argc, char **argv) {
    size_t room = (size_t)argc;
    const char *inputs[room], *configurations[room], *includes[room], *defines[room], *settings[room],
        *arguments[room], *script_arguments[room], *parameters[room], *maps[room];
    struct weft_link_list lists[room];
    struct weft_link_kernel kernels[room];
    struct invocation invocation = {.request = {.inputs = inputs,
                                                .configurations = configurations,
                                                .includes = includes,
                                                .defines = defines,
                                                .parameters = parameters,
                                                .lists = lists,
                                                .settings = settings,
                                                .script_arguments = script_arguments,
                                                .kernels = kernels},
                                    .kernels = kernels,
                                    .arguments = arguments,
                                    .maps = maps};
    for (int option; (option = command_take_option(&link_command, argc, argv));)
        take_option(&invocation, option);
    while (optind < argc)
        invocation.request.inputs[invocation.request.input_count++] = argv[optind++];
    invocation.request.only_lints = invocation.request.lints && !invocation.output;
    if (!invocation.output && !invocation.request.only_lints)
        command_misused(&link_command, "link needs -o and a file");
    if (!invocation.request.input_count && !invocation.request.list_count)
        command_misused(&link_command, "link needs files to link");
    int status = link_to_file(&invocation);
    for (size_t i = 0; i < invocation.request.setting_count; i++)
        free((void *)invocation.request.settings[i]);
    return status;
}

const struct command link_command = {
    .name = "link",
    .operands = "-o IMAGE [OPTION...] FILE...",
    .operand_kind = OPERANDS_FILES,
    .summary = "Link Verilog kernels into an image",
    .options = options,
    .details =
        "A FILE is a kernel.xml, an .xo, a component.xml, a packaging script, Verilog, SystemVerilog, VHDL, "
        "a DPI model in C or C++, a .vlt, an .xci, a memory file, or a .cfg. The image is for "
        "`WEFT_DEVICES=sim:IMAGE`, or for clCreateProgramWithBinary. An image as the only FILE is linked "
        "again, for this version of Weft.",
    .run = run,
};
