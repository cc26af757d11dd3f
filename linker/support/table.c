/* Open addressing, at most half full. */
#include "linker/support/table.h"

#include <assert.h>

enum {
    FIRST_CAPACITY = 16
};

struct link_entry {
    struct link_name name;
    const void *value;
};

static struct link_entry *entry_for(const struct link_table *table, struct link_name name) {
    size_t index = 0;
    memcpy(&index, weft_digest_of(name.start, name.length).bytes, sizeof index);
    for (;; index++) {
        struct link_entry *entry = &table->entries[index % table->capacity];
        if (!entry->value || link_same_names(entry->name, name))
            return entry;
    }
}

void *link_look_up(const struct link_table *table, struct link_name name) {
    return table->count ? (void *)entry_for(table, name)->value : NULL;
}

static void grow(struct link_job *job, struct link_table *table) {
    struct link_table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->entries = link_allocate(job, table->capacity * sizeof *table->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *entry_for(table, old.entries[i].name) = old.entries[i];
}

bool link_insert(struct link_job *job, struct link_table *table, struct link_name name, const void *value) {
    assert(value);
    if (2 * table->count >= table->capacity)
        grow(job, table);
    struct link_entry *entry = entry_for(table, name);
    if (entry->value)
        return false;
    *entry = (struct link_entry){name, value};
    table->count++;
    return true;
}
