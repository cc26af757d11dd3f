/* Makes JSON strings valid, and prints documents. */
#include "cli/support/json.h"

#include "base/utf8.h"
#include "cli/support/command.h"

#include <string.h>

json_t *json_from_text(const char *text) {
    char *copy = strdup(text);
    for (char *rest = copy; rest && *rest;) {
        size_t bytes = weft_utf8_length(rest);
        if (bytes)
            rest += bytes;
        else
            *rest++ = '?';
    }
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

void json_print(const json_t *document) {
    char *text = need_memory(json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(6)));
    puts(text);
    free(text);
}
