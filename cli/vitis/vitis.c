/* `weft vitis`: runs a Vitis project's command as `weft exec` would, with the stand-ins for its tools. */
#include "base/paths.h"
#include "cli/support/command.h"

#include <errno.h>
#include <string.h>

#define TOOLS "lib/weft/vitis"
#define XRT "lib/weft/xrt"

static const struct variable {
    const char *name, *folder;
    bool is_list; /* the folder goes before those that it has */
} variables[] = {
    {"XILINX_VITIS", TOOLS, false},      {"XILINX_VIVADO", TOOLS, false},
    {"XILINX_HLS", TOOLS, false},        {"XILINX_XRT", XRT, false},
    {"PATH", TOOLS "/bin", true},        {"LD_LIBRARY_PATH", XRT "/lib", true},
    {"PYTHONPATH", XRT "/python", true}, {"PKG_CONFIG_PATH", XRT "/lib/pkgconfig", true},
    {"CMAKE_PREFIX_PATH", XRT, true},
};

static void set(const char *name, const char *value) {
    if (setenv(name, value, true) != 0)
        exit(command_fail("cannot set the environment: %s", strerror(errno)));
}

static void point_at_weft(const struct variable *variable) {
    char *folder = need_memory(weft_own_path(variable->folder));
    if (strchr(folder, ':'))
        exit(
            command_fail("%s cannot go on the PATH, as it has a colon; move Weft to another folder", folder));
    const char *rest = variable->is_list ? getenv(variable->name) : NULL;
    struct weft_writer value = {0};
    weft_print(&value, "%s", folder);
    if (rest && *rest)
        weft_print(&value, ":%s", rest);
    set(variable->name, need_text(&value));
    free(value.data);
    free(folder);
}

static int run(int argc, char **argv) {
    if (argc > 1 && is_help_option(argv[1])) {
        command_print_help(&vitis_command);
        return EXIT_SUCCESS;
    }
    if (argc == 1 || (argc == 2 && strcmp(argv[1], "--") == 0))
        command_misused(&vitis_command, "vitis needs a command to run, such as `make run TARGET=hw_emu`");
    for (size_t i = 0; i < WEFT_COUNT(variables); i++)
        point_at_weft(&variables[i]);
    /* Hosts for Vitis look for their platform by this name. */
    if (!weft_setting_text(WEFT_SETTING_PLATFORM_NAME))
        set(weft_settings[WEFT_SETTING_PLATFORM_NAME].variable, "Xilinx");
    return exec_command.run(argc, argv);
}

const struct command vitis_command = {
    .name = "vitis",
    .operands = "[EXEC-OPTION...] [--] COMMAND [ARGUMENT...]",
    .operand_kind = OPERANDS_PROGRAM,
    .summary = "Build and run a Vitis project in the simulator",
    .details =
        "The command, such as `make run TARGET=hw_emu PLATFORM=weft`, finds Weft's stand-ins for v++, "
        "emconfigutil, platforminfo and vivado, and Weft's headers and libraries under XILINX_XRT and "
        "XILINX_VITIS. Any platform name will do. It runs as under `weft exec`, whose options this takes.",
    .run = run,
};
