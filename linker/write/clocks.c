/* Reads from Verilator's output what a region's RTL waits for, and writes macros for region_clocking.h.

   WEFT_EACH_BLOCK lists the number and the clock pin of each block that can sleep. WEFT_EACH_LAST_LEVEL lists
   the members that hold the last levels of the kernels' own clocks and resets. WEFT_WAITS_PLAINLY tells
   whether those are plain signals, which change only with nonblocking assignments. WEFT_EACH_OWN_CLOCK lists
   the pin and the ratio of each clock that has a frequency of its own. WEFT_BANKS counts the banks' buses. */
#include "linker/support/workspace.h"
#include "linker/tools/tools.h"
#include "linker/write/model_parts.h"

/* Whether the model has logic that runs before the nonblocking assignments, as `clk2 = !clk2` does. */
static bool has_active_logic(struct linker *linker, link_strings sources) {
    WEFT_EACH(path, sources)
        if (!link_runs_once(*path) && strstr(link_text(linker, link_read(linker, *path)), "___act_"))
            return true;
    return false;
}

link_strings link_write_clock_macros(struct linker *linker, link_strings sources, struct link_region region) {
    link_strings pins = {0};
    link_add_strings(linker, &pins, "clk_i", "clk_inputs_i", NULL);
    struct weft_writer *out = link_buffer(linker);
    weft_print(out, "#define WEFT_EACH_BLOCK(action)");
    for (size_t block = 0; block < region.blocks; block++) {
        const char *pin = *LINK_APPEND(linker, pins) = link_format(linker, "clk%zu_i", block);
        weft_print(out, " action(%zu, %s)", block, pin);
    }
    weft_print(out, "\n#define WEFT_EACH_OWN_CLOCK(action)");
    WEFT_EACH(clock, region.clocks) {
        const char *pin = *LINK_APPEND(linker, pins) =
            link_format(linker, "kernel_clk%td_i", clock - region.clocks.items);
        weft_print(out, " action(%s, %u, %u)", pin, clock->numerator, clock->denominator);
    }

    /* Verilator keeps the last level of whatever the RTL waits for in a member, which is named after a
       signal. */
    weft_print(out, "\n#define WEFT_EACH_LAST_LEVEL(action)");
    bool is_plain = !has_active_logic(linker, sources);
    const char *header =
        link_text(linker, link_read(linker, link_path(linker, "model/Vweft_region___024root.h")));
    for (struct link_name line; link_next_line(&header, &line);) {
        const char *text = link_format(linker, "%.*s", LINK_SHOW(line)), *name = strstr(text, " __Vtrig");
        if (!name || !strstr(name, "prev") || strstr(name, "__TOP__clk") || strstr(name, "__TOP__kernel_clk"))
            continue;
        is_plain &= strstr(name, "__TOP__") != NULL;
        if (strstr(text, "CData/*0:0*/ "))
            weft_print(out, " action(%.*s)", (int)strcspn(name, ";"), name);
    }
    weft_print(out, "\n#define WEFT_WAITS_PLAINLY %d\n#define WEFT_BANKS %zu\n", is_plain, region.banks);
    link_write_text(linker, "model/region_clocks.h", link_text(linker, out));
    return pins;
}
