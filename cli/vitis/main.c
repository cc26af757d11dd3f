/* The program behind the stand-ins: it acts as the tool whose name it was started by. */
#include "cli/vitis/stand_in.h"
#include "cli/vitis/tools.h"

#include <errno.h>
#include <string.h>

static const struct tool {
    const char *name, *usage;
    int (*run)(int argc, char **argv);
} tools[] = {
    {"v++", "-c, -l or -p, which compile by `weft hls`, link by `weft link`, and copy the image", vpp_run},
    {"vivado", "-mode batch -source SCRIPT [-tclargs WORD...], which packages a kernel by `weft package`",
     vivado_run},
    {"emconfigutil", "--platform NAME [--nd DEVICES] [--od FOLDER], which writes emconfig.json",
     emconfigutil_run},
    {"platforminfo", "[--platform NAME] [--json[=KEY]] [--list], which describes the simulated platform",
     platforminfo_run},
};

int main(int argc, char **argv) {
    for (const struct tool *tool = tools; tool < tools + WEFT_COUNT(tools); tool++) {
        if (strcmp(tool->name, program_invocation_short_name) != 0)
            continue;
        program_invocation_short_name = stand_in_format("weft's %s", tool->name);
        if (argc < 2 || !stand_in_matches("-h -help --help -v -version --version", argv[1]))
            return tool->run(argc, argv);
        printf("Weft %s: a stand-in for %s, and not AMD's tool.\nIt takes %s.\n", WEFT_VERSION, tool->name,
               tool->usage);
        return EXIT_SUCCESS;
    }
    return command_fail("this program stands in for Vitis's tools; run them under `weft vitis`");
}
