/* Reads the C++ that Verilator writes: its tokens, its types, and the instances that hold the variables. */
#ifndef WEFT_LINKER_MODEL_TEXT_H
#define WEFT_LINKER_MODEL_TEXT_H

#include "linker/support/table.h"

/* The token is empty at the end. Comments, directives and the code for VL_DEBUG are skipped. */
struct link_cursor {
    struct link_name token;
};

struct link_cursor link_cursor_at(const char *text);
/* Returns the token that it leaves. */
struct link_name link_advance(struct link_cursor *cursor);
bool link_is_at(const struct link_cursor *cursor, const char *token);
/* Advances only if it is at that token. */
bool link_accept(struct link_cursor *cursor, const char *token);

struct link_type {
    uint32_t bytes;
    bool is_number;
    const struct link_type *element; /* of an array, or of a number that is wider than 64 bits */
};

/* Reads a type whose whole value lies in its own bytes. For anything else it returns NULL, and may have moved
   the cursor. */
const struct link_type *link_read_type(struct linker *linker, struct link_cursor *cursor);

struct link_instance {
    const char *name;
    struct link_name class;
    const struct link_table *types; /* of its class's members */
    struct link_table instances;    /* that its members point to */
    struct link_table variables;    /* for the caller's use */
};

/* Returns the instances by name. `sources` are the model's C++ files. */
struct link_table link_read_instances(struct linker *linker, link_strings sources);

#endif
