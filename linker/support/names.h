/* How files and texts are written for the tools, and read back from them. */
#ifndef WEFT_LINKER_NAMES_H
#define WEFT_LINKER_NAMES_H

#include "linker/support/strings.h"

/* A file's name for messages, in characters that Verilator can carry. */
char *link_name_for_tools(struct linker *linker, const char *path);
/* Puts the Nth of `names` in place of each PREFIX N SUFFIX. */
char *link_replace_numbered(struct linker *linker, const char *text, const char *prefix, const char *suffix,
                            link_strings names);
/* In quotes. */
const char *link_verilog_string(struct linker *linker, const char *text);

#endif
