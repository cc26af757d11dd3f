/* Reads the journal. */
#include "cli/exec/tally.h"

#include "base/bytes.h"
#include "cli/exec/array.h"
#include "cli/support/command.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const struct kernel_tally *tally_find(const struct tally *tally, const char *name) {
    for (size_t i = 0; i < tally->count; i++)
        if (strcmp(tally->kernels[i].name, name) == 0)
            return &tally->kernels[i];
    return NULL;
}

static struct kernel_tally *kernel_named(struct tally *tally, const char *name) {
    const struct kernel_tally *known = tally_find(tally, name);
    if (known)
        return &tally->kernels[known - tally->kernels];
    tally->kernels = array_extend(tally->kernels, tally->count, sizeof *tally->kernels);
    tally->kernels[tally->count].name = name;
    return &tally->kernels[tally->count++];
}

/* The text tells apart the lines of two programs whose kernels have one name. */
static struct line_tally *line_at(struct kernel_tally *kernel, const char *location, const char *text) {
    for (size_t i = 0; i < kernel->line_count; i++)
        if (strcmp(kernel->lines[i].location, location) == 0 && strcmp(kernel->lines[i].text, text) == 0)
            return &kernel->lines[i];
    kernel->lines = array_extend(kernel->lines, kernel->line_count, sizeof *kernel->lines);
    kernel->lines[kernel->line_count] = (struct line_tally){.location = location, .text = text};
    return &kernel->lines[kernel->line_count++];
}

static void get_struct(struct weft_reader *in, void *target, size_t bytes) {
    const void *source = weft_get_raw(in, bytes);
    if (source)
        memcpy(target, source, bytes);
}

static void add_entry(struct tally *tally, struct weft_reader *in) {
    struct kernel_tally *kernel = kernel_named(tally, weft_get_string(in));
    struct weft_launch_figures launch = {0}, *sum = &kernel->figures;
    get_struct(in, &launch, sizeof launch);
    kernel->launches++;
    sum->failed += launch.failed;
    sum->cycles += launch.cycles;
    sum->issue_slots += launch.issue_slots;
    sum->lane_slots += launch.lane_slots;
#define COUNTER(field, NAME) sum->counters.field += launch.counters.field;
#include "protocol/counters.def"

    for (const char *location; *(location = weft_get_string(in));) {
        struct line_tally *line = line_at(kernel, location, weft_get_string(in));
        struct weft_cost cost = {0};
        get_struct(in, &cost, sizeof cost);
        weft_cost_add(&line->cost, &cost);
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const struct kernel_tally *)a)->name, ((const struct kernel_tally *)b)->name);
}

bool tally_read(int journal, struct tally *tally) {
    *tally = (struct tally){.journal_bytes = (size_t)lseek(journal, 0, SEEK_END)};
    if (!tally->journal_bytes)
        return true;
    tally->journal = mmap(NULL, tally->journal_bytes, PROT_READ, MAP_PRIVATE, journal, 0);
    struct weft_reader in = {tally->journal, tally->journal_bytes, tally->journal == MAP_FAILED};
    while (in.left && !in.failed)
        add_entry(tally, &in);
    if (in.failed)
        command_fail("cannot read the figures that the program's runtime left");
    else
        qsort(tally->kernels, tally->count, sizeof *tally->kernels, by_name);
    return !in.failed;
}

void tally_free(struct tally *tally) {
    for (size_t i = 0; i < tally->count; i++)
        free(tally->kernels[i].lines);
    free(tally->kernels);
    if (tally->journal && tally->journal != MAP_FAILED)
        munmap(tally->journal, tally->journal_bytes);
}
