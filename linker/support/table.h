/* A hash table from names to pointers, which lasts as long as its job. It starts zeroed. */
#ifndef WEFT_LINKER_TABLE_H
#define WEFT_LINKER_TABLE_H

#include "linker/support/state.h"

#include <string.h>

/* Part of a longer text. */
struct link_name {
    const char *start;
    size_t length;
};
typedef LINK_LIST(struct link_name) link_names;

static inline struct link_name link_name_of(const char *text) {
    return (struct link_name){text, strlen(text)};
}

static inline bool link_same_names(struct link_name a, struct link_name b) {
    return a.length == b.length && (!a.length || !memcmp(a.start, b.start, a.length));
}

/* For "%.*s". */
#define LINK_SHOW(name) (int)(name).length, (name).start

struct link_table {
    struct link_entry *entries;
    size_t count, capacity;
};

/* NULL if the name is absent. */
void *link_look_up(const struct link_table *table, struct link_name name);
/* Keeps the name's text, not a copy. Returns false, and changes nothing, if the name is there already. */
bool link_insert(struct link_job *job, struct link_table *table, struct link_name name, const void *value);

/* For a table that is only a set. */
static inline bool link_note(struct link_job *job, struct link_table *set, struct link_name name) {
    return link_insert(job, set, name, name.start);
}

#endif
