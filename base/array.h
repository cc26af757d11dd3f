/* Counts fixed arrays, and grows the others. */
#ifndef WEFT_ARRAY_H
#define WEFT_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define WEFT_COUNT(array) (sizeof(array) / sizeof *(array))

/* A growing array. It starts zeroed, and its owner frees `items`, which may move whenever it grows. */
#define WEFT_VECTOR(type)                                                                                    \
    struct {                                                                                                 \
        type *items;                                                                                         \
        size_t count, capacity;                                                                              \
    }

#define WEFT_EACH(item, array)                                                                               \
    for (__auto_type item = (array).items; item && item < (array).items + (array).count; item++)

/* These add zeroed items, and return the first. If memory ran out, they return NULL and change nothing. */
#define WEFT_APPEND(array) WEFT_EXTEND(array, 1)
#define WEFT_EXTEND(array, more) WEFT_EXTEND_WITH(array, more, NULL, NULL)
/* Makes room for `more` items without adding them. Returns false if memory ran out. */
#define WEFT_RESERVE(array, more)                                                                            \
    weft_array_reserve(&(array).items, (array).count, &(array).capacity, more, sizeof *(array).items, NULL,  \
                       NULL)

/* Stands in for realloc where memory comes from an arena, or where running out of it ends the work. */
typedef void *weft_allocator(void *context, void *old, size_t old_bytes, size_t bytes);
#define WEFT_EXTEND_WITH(array, more, allocator, context)                                                    \
    ((__typeof__((array).items))weft_array_extend(&(array).items, &(array).count, &(array).capacity, more,   \
                                                  sizeof *(array).items, allocator, context))

/* For the macros. `items` is the address of the array's pointer. */
bool weft_array_reserve(void *items, size_t count, size_t *capacity, size_t more, size_t item_bytes,
                        weft_allocator *allocator, void *context);
void *weft_array_extend(void *items, size_t *count, size_t *capacity, size_t more, size_t item_bytes,
                        weft_allocator *allocator, void *context);

#endif
