/* Lists, maps and sets for the helper program. They fail the build if memory runs out. */
#ifndef WEFT_COMPILER_CONTAINERS_H
#define WEFT_COMPILER_CONTAINERS_H

#include <stdbool.h>
#include <stddef.h>

struct list {
    void **items;
    size_t count, capacity;
};

void list_add(struct list *list, const void *item);

/* Maps pointers to numbers; an absent key has 0. Both kinds of container start zeroed. */
struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

size_t map_get(const struct map *map, const void *key);
void map_set(struct map *map, const void *key, size_t value);

/* Adds the name to a set that starts as NULL, and keeps the pointer. Returns whether it is new. */
bool add_name(void **set, const char *name);

#endif
