/* `weft exec --profile`. */
#ifndef WEFT_CLI_PROFILE_H
#define WEFT_CLI_PROFILE_H

#include "cli/exec/tally.h"

/* Prints on stderr. It sorts each kernel's lines. */
void profile_print(struct tally *tally);

#endif
