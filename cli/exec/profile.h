/* Prints the tables of `weft exec --profile`. */
#ifndef WEFT_CLI_PROFILE_H
#define WEFT_CLI_PROFILE_H

#include "cli/exec/stats.h"

/* Prints on stderr. It sorts each kernel's lines. */
void profile_print(struct run_stats *stats);

#endif
