/* Cuts preprocessed Verilog into the items at its top level: modules, packages and single declarations. */
#ifndef WEFT_LINKER_ITEMS_H
#define WEFT_LINKER_ITEMS_H

#include "linker/support/table.h"

#define LINK_MODULE_KEYWORDS "module macromodule interface package program primitive checker"

struct link_item {
    const char *start, *end;
    struct link_name file;
    struct link_name keyword; /* one of LINK_MODULE_KEYWORDS, or else empty */
    link_names names;         /* that it declares; an import has those of its package */
    struct weft_digest digest;
};
typedef WEFT_VECTOR(struct link_item) link_items;

link_items link_items_of(struct linker *linker, const char *text);
/* The modules alone, of a text that need not be preprocessed. */
link_items link_modules_of(struct linker *linker, const char *text);
/* Whether it is the module, package or the like of that name. */
bool link_item_is(const struct link_item *item, struct link_name name);

/* Is the same for texts that differ only in their layout and comments. */
struct weft_digest link_digest_tokens(struct linker *linker, const char *start, const char *end);

static inline struct link_name link_digest_as_name(const struct weft_digest *digest) {
    return (struct link_name){(const char *)digest->bytes, sizeof digest->bytes};
}

#endif
