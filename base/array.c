/* An array that is full doubles, so that appending takes constant time on average. */
#include "base/array.h"

#include <assert.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static char *storage_of(const void *items) {
    char *storage = NULL;
    memcpy(&storage, items, sizeof storage);
    return storage;
}

bool weft_array_reserve(void *items, size_t count, size_t *capacity, size_t more, size_t item_bytes,
                        weft_allocator *allocator, void *context) {
    assert(count <= *capacity);
    if (more <= *capacity - count)
        return true;
    if (more > PTRDIFF_MAX / item_bytes - count) {
        errno = ENOMEM;
        return false;
    }
    size_t larger = 2 * count + more;
    void *storage = allocator ? allocator(context, storage_of(items), count * item_bytes, larger * item_bytes)
                              : realloc(storage_of(items), larger * item_bytes);
    if (!storage)
        return false;
    memcpy(items, &storage, sizeof storage);
    *capacity = larger;
    return true;
}

void *weft_array_extend(void *items, size_t *count, size_t *capacity, size_t more, size_t item_bytes,
                        weft_allocator *allocator, void *context) {
    assert(more > 0);
    if (!weft_array_reserve(items, *count, capacity, more, item_bytes, allocator, context))
        return NULL;
    *count += more;
    return memset(storage_of(items) + (*count - more) * item_bytes, 0, more * item_bytes);
}
