/* `weft exec` when it measures the program. */
#ifndef WEFT_CLI_MEASURE_H
#define WEFT_CLI_MEASURE_H

#include <stdbool.h>

struct measure_options {
    bool profile, expects_faults;
    const char *record, *budget, *junit; /* files, or NULL */
    double tolerance;                    /* in percent */
};

/* Runs the program, and returns the exit status. */
int measure(const struct measure_options *options, char **argv);

#endif
