/* `weft package`: makes an .xo archive, by a packaging script or from a component. */
#include "linker/package.h"

#include "cli/support/command.h"
#include "cli/support/files.h"
#include "linker/pack.h"

enum {
    OUTPUT = 1,
    KERNEL,
    KERNEL_XML,
    PROTOCOL,
    WRITTEN_XML,
};

static const struct command_option options[] = {
    {OUTPUT, 'o', "output", "FILE.xo", .help = "the archive to make of a component"},
    {KERNEL, 0, "kernel", "NAME", .help = "the kernel's name, if it is not the component's"},
    {KERNEL_XML, 0, "kernel-xml", "FILE", .help = "describe it by this file, and not by its registers"},
    {PROTOCOL, 0, "protocol", "NAME", .help = "ap_ctrl_hs, ap_ctrl_chain, ap_ctrl_none or user_managed"},
    {WRITTEN_XML, 0, "write-kernel-xml", "FILE", .help = "also write the archive's kernel.xml"},
    {0},
};

static bool is_description(const void *head, size_t bytes) {
    return memmem(head, bytes, "<root", strlen("<root"));
}

static bool show(struct weft_writer *log, bool succeeded) {
    if (log->data)
        fputs((const char *)log->data, stderr);
    free(log->data);
    return succeeded;
}

static bool package_component(const struct weft_package_request *request, const char *output,
                              const char *written_xml) {
    if (!file_may_replace(output, weft_is_archive, "an archive") ||
        (written_xml && !file_may_replace(written_xml, is_description, "a kernel.xml")))
        return false;
    struct weft_writer archive = {0}, description = {0}, log = {0};
    bool written = show(&log, weft_package_component(request, &archive, &description, &log)) &&
                   file_write(output, archive.data, archive.bytes) &&
                   (!written_xml || file_write(written_xml, description.data, description.bytes));
    free(archive.data);
    free(description.data);
    return written;
}

static int run(int argc, char **argv) {
    const char *values[WRITTEN_XML + 1] = {0};
    for (int option; (option = command_take_option(&package_command, argc, argv));)
        values[option] = optarg;
    if (optind == argc)
        command_misused(&package_command, "package needs a script or a component");
    if (values[OUTPUT]) {
        if (optind + 1 < argc)
            command_misused(&package_command, "-o takes one component, after the options");
        struct weft_package_request request = {argv[optind], values[KERNEL], values[PROTOCOL],
                                               values[KERNEL_XML]};
        return package_component(&request, values[OUTPUT], values[WRITTEN_XML]) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    if (optind > 1 + !strcmp(argv[1], "--") || strcasestr(argv[optind], "component.xml"))
        command_misused(&package_command, "a component needs -o before it, and a script takes no options");
    struct weft_writer log = {0};
    bool ran = weft_package_by_script(argv[optind], (const char **)argv + optind + 1,
                                      (size_t)(argc - optind - 1), &log);
    return show(&log, ran) ? EXIT_SUCCESS : EXIT_FAILURE;
}

const struct command package_command = {
    .name = "package",
    .operands = "SCRIPT.tcl [ARGUMENT...] | -o FILE.xo [OPTION...] COMPONENT",
    .operand_kind = OPERANDS_PROGRAM,
    .summary = "Package an RTL kernel as an .xo archive",
    .options = options,
    .details = "A SCRIPT is one that Vivado would run to package a kernel, and the words after it are its "
               "-tclargs. It runs in a safe interpreter, where it can start no program and delete no file. A "
               "COMPONENT is a component.xml, or its folder.",
    .run = run,
};
