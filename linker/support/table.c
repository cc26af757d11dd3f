/* A table is libc's search tree, with its root in the arena. */
#include "linker/support/table.h"

#include <search.h>

struct node {
    struct link_name name;
    const void *value;
};

static int compare(const void *first, const void *second) {
    const struct link_name *a = first, *b = second;
    if (a->length != b->length)
        return a->length < b->length ? -1 : 1;
    return a->length ? memcmp(a->start, b->start, a->length) : 0;
}

void *link_lookup(const struct link_table *table, struct link_name name) {
    const struct node **found = table->tree ? tfind(&name, table->tree, compare) : NULL;
    return found ? (void *)(*found)->value : NULL;
}

static void leave_to_arena(void *node) {
    (void)node;
}

static void release_tree(void *tree) {
    tdestroy(*(void **)tree, leave_to_arena);
}

bool link_insert(struct linker *linker, struct link_table *table, struct link_name name, const void *value) {
    assert(value);
    if (link_lookup(table, name))
        return false;
    if (!table->tree)
        table->tree = link_defer(linker, link_allocate(linker, sizeof *table->tree), release_tree);
    struct node *node = link_allocate(linker, sizeof *node);
    *node = (struct node){name, value};
    if (!tsearch(node, table->tree, compare))
        link_fail(linker, "out of memory");
    table->count++;
    return true;
}
