/* The figures of a run, added up for each kernel name. */
#ifndef WEFT_CLI_TALLY_H
#define WEFT_CLI_TALLY_H

#include "formats/journal_entry.h"

struct line_tally {
    const char *location, *text;
    struct weft_cost cost;
};

struct kernel_tally {
    const char *name;
    uint64_t launches;
    struct weft_launch_figures figures;
    struct line_tally *lines;
    size_t line_count;
};

struct tally {
    struct kernel_tally *kernels; /* in order of name */
    size_t count;
    void *journal; /* holds the strings */
    size_t journal_bytes;
};

/* Prints why, if it fails. The tally is to be freed either way. */
bool tally_read(int journal, struct tally *tally);
void tally_free(struct tally *tally);
const struct kernel_tally *tally_find(const struct tally *tally, const char *name);

#endif
