/* What the stand-ins for Vitis's tools share. Each is this one program, under its tool's name. */
#ifndef WEFT_CLI_STAND_IN_H
#define WEFT_CLI_STAND_IN_H

#include "cli/support/command.h"

typedef WEFT_VECTOR(const char *) word_list;

/* The text lasts as long as the program. */
__attribute__((format(printf, 1, 2))) char *stand_in_format(const char *format, ...);

/* Whether one of the patterns, which spaces part, matches as in a shell. */
bool stand_in_matches(const char *patterns, const char *text);

/* Returns a text file with plain line ends, or exits. */
char *stand_in_read(const char *path);

/* Makes the folders above an output, as Vitis's tools do. */
void stand_in_make_room(const char *path);

/* Becomes Weft's own `weft` program, whatever the PATH holds. */
_Noreturn void stand_in_run_weft(const char *command, word_list words);

#endif
