/* Makes JSON strings valid, and prints documents. */
#include "cli/json.h"

#include "cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_CHARACTER = 4
};

/* 0 if the character that starts here is broken, by the standard that Jansson holds strings to. */
static size_t character_bytes(const char *text) {
    for (size_t bytes = 1; bytes <= strnlen(text, LONGEST_CHARACTER); bytes++) {
        json_auto_t *character = json_stringn(text, bytes);
        if (character)
            return bytes;
    }
    return 0;
}

json_t *json_from_text(const char *text) {
    char *copy = strdup(text);
    for (char *rest = copy; rest && *rest;) {
        size_t bytes = character_bytes(rest);
        if (bytes)
            rest += bytes;
        else
            *rest++ = '?';
    }
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

bool json_print(const json_t *document) {
    char *text = json_dumps(document, JSON_INDENT(2) | JSON_REAL_PRECISION(6));
    if (!text) {
        command_fail("out of memory");
        return false;
    }
    puts(text);
    free(text);
    return true;
}
