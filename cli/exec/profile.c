/* The profile's tables: the counters, where the cycles went, the traffic of ports and streams, and the
 * costliest lines of each kernel. */
#include "cli/exec/profile.h"

#include "protocol/protocol.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MOST_LINES = 20,
    TEXT_COLUMNS = 70,
};

static double percent(uint64_t part, uint64_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_counters(const struct kernel_stats *kernel, int width) {
    const struct weft_launch_figures *figures = &kernel->figures;
    const struct weft_counters *counters = &figures->counters;
    fprintf(stderr, "%-*s %9" PRIu64 " %12" PRIu64, width, kernel->name, kernel->launches, figures->cycles);
    if (figures->issue_slots)
        fprintf(stderr, " %13" PRIu64 " %8.1f%% %11" PRIu64, counters->warp_instructions,
                percent(counters->lane_instructions, figures->lane_slots), counters->load_hits);
    else
        fprintf(stderr, " %13s %9s %11s", "-", "-", "-");
    fprintf(stderr, " %12" PRIu64 " %14" PRIu64, counters->lines_read * WEFT_LIMIT_LINE_BYTES,
            counters->lines_written * WEFT_LIMIT_LINE_BYTES);
    if (figures->failed)
        fprintf(stderr, "  (%" PRIu64 " failed)", figures->failed);
    fputc('\n', stderr);
}

static void print_stalls(const struct kernel_stats *kernel, int width) {
    const struct weft_counters *counters = &kernel->figures.counters;
    const uint64_t parts[] = {counters->warp_instructions, counters->replays,      counters->stall_memory,
                              counters->stall_barrier,     counters->stall_divide, counters->stall_fetch};
    uint64_t whole = kernel->figures.issue_slots, rest = whole;
    fprintf(stderr, "%-*s", width, kernel->name);
    for (size_t i = 0; i < WEFT_COUNT(parts); i++) {
        fprintf(stderr, " %8.1f%%", percent(parts[i], whole));
        rest -= MIN(rest, parts[i]);
    }
    fprintf(stderr, " %10.1f%%\n", percent(rest, whole));
}

static int by_cycles(const void *a, const void *b) {
    const struct line_stats *left = a, *right = b;
    if (left->cost.cycles != right->cost.cycles)
        return left->cost.cycles < right->cost.cycles ? 1 : -1;
    return strverscmp(left->location, right->location);
}

/* Cuts between characters, and keeps control codes from the terminal. */
static void print_source(const char *text) {
    int columns = 0;
    for (const unsigned char *next = (const unsigned char *)text; *next; next++) {
        if (*next >> 6 != 2 && ++columns > TEXT_COLUMNS) {
            fputs("...", stderr);
            break;
        }
        fputc(*next < ' ' ? ' ' : *next, stderr);
    }
    fputc('\n', stderr);
}

/* Many places can stall in one cycle, so each share is of the launches' cycles. */
static void print_held_lines(const struct kernel_stats *kernel, size_t shown, int width) {
    fprintf(stderr, "\n%s, stalls by source line\n%12s %7s %13s\n", kernel->name, "cycles held", "share",
            "awaiting");
    for (const struct line_stats *line = kernel->lines.items; line < kernel->lines.items + shown; line++) {
        fprintf(stderr, "%12" PRIu64 " %6.1f%% %13" PRIu64 "  %-*s  ", line->cost.cycles,
                percent(line->cost.cycles, kernel->figures.cycles), line->cost.awaiting_cycles, width,
                line->location);
        print_source(line->text);
    }
    if (shown < kernel->lines.count)
        fprintf(stderr, "%34s  %zu more lines\n", "", kernel->lines.count - shown);
}

static void print_lines(struct kernel_stats *kernel) {
    qsort(kernel->lines.items, kernel->lines.count, sizeof *kernel->lines.items, by_cycles);
    size_t shown = MIN(kernel->lines.count, MOST_LINES);
    uint64_t whole = 0, rest = 0;
    int width = 0;
    for (size_t i = 0; i < kernel->lines.count; i++) {
        whole += kernel->lines.items[i].cost.cycles;
        if (i < shown)
            width = MAX(width, (int)strlen(kernel->lines.items[i].location));
        else
            rest += kernel->lines.items[i].cost.cycles;
    }
    if (!kernel->figures.issue_slots) {
        print_held_lines(kernel, shown, width);
        return;
    }
    uint64_t lanes = kernel->figures.lane_slots / MAX(1, kernel->figures.counters.warp_instructions);
    fprintf(stderr, "\n%s, by source line\n%12s %7s %13s %9s\n", kernel->name, "cycles", "share",
            "instructions", "lane use");
    for (const struct line_stats *line = kernel->lines.items; line < kernel->lines.items + shown; line++) {
        const struct weft_cost *cost = &line->cost;
        fprintf(stderr, "%12" PRIu64 " %6.1f%% %13" PRIu64 " %8.1f%%  %-*s  ", cost->cycles,
                percent(cost->cycles, whole), cost->warp_instructions,
                percent(cost->lane_instructions, cost->warp_instructions * lanes), width, line->location);
        print_source(line->text);
    }
    if (rest)
        fprintf(stderr, "%12" PRIu64 " %6.1f%% %23s  %zu more lines\n", rest, percent(rest, whole), "",
                kernel->lines.count - shown);
}

static double mean(uint64_t sum, uint64_t cycles) {
    return (double)sum / (double)MAX(cycles, 1);
}

static void print_ports(const struct run_stats *stats, bool streams) {
    int width = 0;
    WEFT_EACH (port, stats->ports)
        if (port->is_stream == streams)
            width = MAX(width, (int)strlen(port->title));
    if (width && streams)
        fprintf(stderr, "\n%-*s %11s %16s %12s %13s %10s %10s\n", width, "stream", "beats", "bandwidth",
                "full stalls", "empty stalls", "mean fill", "most fill");
    else if (width)
        fprintf(stderr, "\n%-*s %9s %11s %12s %14s %14s %14s\n", width, "port", "bursts", "beats", "bytes",
                "bandwidth", "memory stalls", "kernel stalls");
    WEFT_EACH (port, stats->ports) {
        const struct weft_traffic *sum = &port->traffic;
        if (port->is_stream && streams)
            fprintf(stderr, "%-*s %11" PRIu64 " %5.2f beat/cycle %11.1f%% %12.1f%% %10.1f %10" PRIu64 "\n",
                    width, port->title, sum->beats, mean(sum->beats, sum->cycles),
                    percent(sum->full_stalls, sum->cycles), percent(sum->empty_stalls, sum->cycles),
                    mean(sum->fill_sum, sum->cycles), sum->most_fill);
        else if (!port->is_stream && !streams)
            fprintf(stderr, "%-*s %9" PRIu64 " %11" PRIu64 " %12" PRIu64 " %6.2f B/cycle %13.1f%% %13.1f%%\n",
                    width, port->title, sum->bursts, sum->beats, sum->bytes, mean(sum->bytes, sum->cycles),
                    percent(sum->memory_stalls, sum->cycles), percent(sum->kernel_stalls, sum->cycles));
    }
}

void profile_print(struct run_stats *stats) {
    if (!stats->kernels.count && !stats->ports.count) {
        fputs("weft: there is no profile, since the program ran no kernel\n", stderr);
        return;
    }
    int width = (int)strlen("cycles spent");
    bool any_simt = false;
    WEFT_EACH (kernel, stats->kernels) {
        width = MAX(width, (int)strlen(kernel->name));
        any_simt |= kernel->figures.issue_slots != 0;
    }
    fprintf(stderr, "\n%-*s %9s %12s %13s %9s %11s %12s %14s\n", width, "kernel", "launches", "cycles",
            "instructions", "lane use", "cache hits", "bytes read", "bytes written");
    WEFT_EACH (kernel, stats->kernels)
        print_counters(kernel, width);
    if (any_simt)
        fprintf(stderr, "\n%-*s %9s %9s %9s %9s %9s %9s %11s\n", width, "cycles spent", "working", "replays",
                "memory", "barrier", "divide", "fetch", "few warps");
    WEFT_EACH (kernel, stats->kernels)
        if (kernel->figures.issue_slots)
            print_stalls(kernel, width);
    print_ports(stats, false);
    print_ports(stats, true);
    WEFT_EACH (kernel, stats->kernels)
        if (kernel->lines.count)
            print_lines(kernel);
}
