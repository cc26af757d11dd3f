/* Chooses the layout's signals, and writes it. */
#include "sim/watch/layout.h"

#include "base/array.h"
#include "base/bytes.h"
#include "base/output.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static const char first_line[] = "[*] Written by Weft. Save over it, and it is left alone.\n";

static struct group {
    const char *title, *scope, *signal; /* patterns for fnmatch */
    struct weft_writer lines;
} groups[] = {
    {"Kernels' ports",
     "/slots+([0-9])/weft_region/slot+([0-9])_+([!/])",
     "!(*control*|*ctrl*)_@(ar|aw|r|w|b|t)@(valid|ready|addr|len|data|last)?( *)",
     {0}},
    {"Device", "/device*/weft_top", "@(cycle_q|pending|running|irq_o)?( *)", {0}},
    {"SIMT: retiring", "/device*/weft_top/gen_unit*/u_unit/stage7_q", "@(pc|warp|lanes)?( *)", {0}},
    {"Global memory",
     "/device*/weft_top/mem_[io]?(/ar|/aw)",
     "@(@(ar|aw|r|w|b)@(valid|ready)|addr)?( *)",
     {0}},
};

/* GTKWave spells it device0.weft_top.pending[31:0]. */
static void put_signal(struct weft_writer *lines, const char *scope, const char *name) {
    for (const char *letter = scope + 1; *letter; letter++)
        weft_put_raw(lines, *letter == '/' ? "." : letter, 1);
    weft_put_raw(lines, ".", 1);
    for (const char *letter = name; *letter; letter++)
        weft_put_raw(lines, letter, *letter != ' ');
    weft_put_raw(lines, "\n", 1);
}

void weft_layout_offer(const char *scope, const char *name) {
    for (struct group *group = groups; group < groups + WEFT_COUNT(groups); group++)
        if (fnmatch(group->scope, scope, FNM_EXTMATCH) == 0 &&
            fnmatch(group->signal, name, FNM_EXTMATCH | FNM_CASEFOLD) == 0)
            put_signal(&group->lines, scope, name);
}

static bool is_own_layout(const void *head, size_t bytes) {
    return weft_opens_with(head, bytes, first_line);
}

void weft_layout_write(const char *wave_path, uint64_t start_time) {
    char path[PATH_MAX + sizeof ".gtkw"];
    snprintf(path, sizeof path, "%.*s.gtkw", weft_stem_length(wave_path), wave_path);
    if (weft_holds_other_data(path, is_own_layout))
        return;
    struct weft_writer text = {0};
    /* After the zoom come the markers. "@200" makes the next line a heading, and "@22" shows hexadecimal. */
    weft_print(&text, "%s[dumpfile] \"%s\"\n[savefile] \"%s\"\n[timestart] %" PRIu64 "\n[size] 1400 900\n",
               first_line, wave_path, path, start_time);
    weft_print(&text, "*-8.0 -1\n[signals_width] 260\n@22\nclk\n");
    for (const struct group *group = groups; group < groups + WEFT_COUNT(groups); group++)
        if (group->lines.bytes)
            weft_print(&text, "@200\n-%s\n@22\n%s", group->title, (const char *)group->lines.data);
    if (!text.failed)
        weft_write_file(path, text.data, text.bytes, NULL);
    free(text.data);
}
