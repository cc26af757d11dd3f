/* The stand-in for `vivado`, which only runs packaging scripts. */
#include "cli/vitis/stand_in.h"
#include "cli/vitis/tools.h"

#include <string.h>

int vivado_run(int argc, char **argv) {
    const char *script = NULL, *mode = "gui";
    int next = 1;
    while (next < argc && strcmp(argv[next], "-tclargs") != 0) {
        const char *option = argv[next++];
        if (stand_in_matches("-nolog -nojournal -notrace -applog -appjournal -verbose -quiet", option))
            continue;
        if (!stand_in_matches("-mode -source -log -journal -tempDir", option))
            return command_fail("%s is not supported: Weft only runs scripts that package a kernel", option);
        if (next == argc)
            return command_fail("%s needs a value", option);
        if (strcmp(option, "-source") == 0 && script)
            return command_fail("give one -source, and have that script source the others");
        script = strcmp(option, "-source") == 0 ? argv[next] : script;
        mode = strcmp(option, "-mode") == 0 ? argv[next] : mode;
        next++;
    }
    if (!script || !stand_in_matches("batch tcl", mode))
        return command_fail("Weft only runs scripts that package a kernel: give -mode batch -source SCRIPT");

    word_list words = {0};
    *APPEND(words) = "--";
    *APPEND(words) = script;
    while (++next < argc)
        *APPEND(words) = argv[next];
    stand_in_run_weft("package", words);
}
