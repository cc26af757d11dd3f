/* Reads from Verilator's output what a region's RTL waits for, and writes three macros for region_clocking.h.

   WEFT_EACH_BLOCK lists the number and the clock pin of each block that can sleep. WEFT_EACH_LAST_LEVEL lists
   the members that hold the last levels of the kernels' own clocks and resets. WEFT_WAITS_PLAINLY tells
   whether those are plain signals, which change only with nonblocking assignments. */
#include "linker/support/workspace.h"
#include "linker/tools/tools.h"
#include "linker/write/write.h"

/* Whether the model has logic that runs before the nonblocking assignments, as `clk2 = !clk2` does. */
static bool has_active_logic(struct linker *linker, link_strings sources) {
    WEFT_EACH(path, sources)
        if (!link_runs_once(*path) && strstr(link_text(linker, link_read(linker, *path)), "___act_"))
            return true;
    return false;
}

void link_describe_clocks(struct linker *linker, link_strings sources, size_t blocks) {
    struct weft_writer *out = link_buffer(linker);
    weft_print(out, "#define WEFT_EACH_BLOCK(action)");
    for (size_t block = 0; block < blocks; block++)
        weft_print(out, " action(%1$zu, clk%1$zu_i)", block);

    /* Verilator keeps the last level of whatever the RTL waits for in a member, which is named after a
       signal. */
    weft_print(out, "\n#define WEFT_EACH_LAST_LEVEL(action)");
    bool is_plain = !has_active_logic(linker, sources);
    const char *header =
        link_text(linker, link_read(linker, link_path(linker, "model/Vweft_region___024root.h")));
    for (struct link_name line; link_next_line(&header, &line);) {
        const char *text = link_format(linker, "%.*s", LINK_SHOW(line)), *name = strstr(text, " __Vtrig");
        if (!name || !strstr(name, "prev") || strstr(name, "__TOP__clk"))
            continue;
        is_plain &= strstr(name, "__TOP__") != NULL;
        if (strstr(text, "CData/*0:0*/ "))
            weft_print(out, " action(%.*s)", (int)strcspn(name, ";"), name);
    }
    weft_print(out, "\n#define WEFT_WAITS_PLAINLY %d\n", is_plain);
    link_write_text(linker, "model/region_clocks.h", link_text(linker, out));
}
