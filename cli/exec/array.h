/* Arrays that grow by one item at a time. */
#ifndef WEFT_CLI_ARRAY_H
#define WEFT_CLI_ARRAY_H

#include "cli/support/command.h"

#include <stdlib.h>
#include <string.h>

/* Returns `memory`, and exits if that is NULL. */
static inline void *need_memory(void *memory) {
    if (!memory)
        exit(command_fail("out of memory"));
    return memory;
}

/* Gives an array room for one more item, which is zeroed. Exits if memory ran out. */
static inline void *array_extend(void *items, size_t count, size_t item_bytes) {
    char *grown = need_memory(reallocarray(items, count + 1, item_bytes));
    memset(grown + count * item_bytes, 0, item_bytes);
    return grown;
}

#endif
