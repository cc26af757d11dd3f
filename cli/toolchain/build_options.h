/* Turns the words of a command line into the one string that clBuildProgram takes. */
#ifndef WEFT_CLI_BUILD_OPTIONS_H
#define WEFT_CLI_BUILD_OPTIONS_H

#include <stddef.h>

/* Quotes each word, and adds the folder of `source_path` to the include path. Returns a string for the caller
   to free, or NULL if memory ran out. */
char *build_options_join(char *const *words, size_t count, const char *source_path);

#endif
