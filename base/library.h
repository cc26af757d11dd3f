/* Loads a shared library that is held in memory, as the simulator's models are. */
#ifndef WEFT_LIBRARY_H
#define WEFT_LIBRARY_H

#include "base/message.h"

#include <stddef.h>

struct weft_library {
    void *handle;   /* NULL if it did not load */
    int descriptor; /* of its file, which a debugger may read at any time; or -1 */
};

/* Returns the address of `symbol`, or NULL with the cause. The caller owns `library` either way. */
const void *weft_library_load(struct weft_library *library, const void *data, size_t bytes,
                              const char *symbol, struct weft_message *cause);

#endif
