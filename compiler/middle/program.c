/* From the names in the IR back to those in the source. */
#include "compiler/middle/passes.h"

#include <stdlib.h>
#include <string.h>

static const char *without_pocl_prefix(const char *name) {
    return starts_with(name, POCL_PREFIX) ? name + strlen(POCL_PREFIX) : name;
}

const char *split_symbol(const char *symbol, const char **parameters) {
    *parameters = "";
    if (strchr(symbol, '.') && !starts_with(symbol, "_Z"))
        symbol = strchr(symbol, '.') + 1;
    if (!starts_with(symbol, "_Z"))
        return symbol;
    char *name = NULL;
    size_t length = strtoul(symbol + 2, &name, 10);
    length = strnlen(name, length);
    *parameters = name + length;
    return without_pocl_prefix(format_text("%.*s", (int)length, name));
}

const char *source_name(const char *symbol) {
    const char *parameters = NULL;
    return split_symbol(symbol, &parameters);
}
