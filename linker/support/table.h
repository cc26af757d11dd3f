/* A map from names to pointers, which lasts as long as the link. It starts zeroed. */
#ifndef WEFT_LINKER_TABLE_H
#define WEFT_LINKER_TABLE_H

#include "linker/support/strings.h"

struct link_table {
    void **tree;
    size_t count;
};

/* NULL if the name is absent. */
void *link_lookup(const struct link_table *table, struct link_name name);
/* Keeps the name's text, not a copy. Returns false, and changes nothing, if the name is there already. */
bool link_insert(struct linker *linker, struct link_table *table, struct link_name name, const void *value);

/* For a table that is only a set. */
static inline bool link_set_add(struct linker *linker, struct link_table *set, struct link_name name) {
    return link_insert(linker, set, name, name.start);
}

#endif
