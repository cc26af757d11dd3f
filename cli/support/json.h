/* JSON for scripts. */
#ifndef WEFT_CLI_JSON_H
#define WEFT_CLI_JSON_H

#include <jansson.h>

/* A string of any bytes, such as a file's name. Each byte that is not part of UTF-8 becomes '?'. */
json_t *json_from_text(const char *text);

/* Prints the document to standard output. */
void json_print(const json_t *document);

#endif
