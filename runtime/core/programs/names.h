/* Reads lists of names, in place. */
#ifndef WEFT_NAMES_H
#define WEFT_NAMES_H

#include "formats/binary.h"

#include <string.h>

struct weft_name {
    const char *text; /* not terminated */
    size_t length;
};

/* Takes the next name off a list. Returns false at its end. */
static inline bool weft_next_name(const char **list, const char *separators, struct weft_name *name) {
    name->text = *list + strspn(*list, separators);
    name->length = strcspn(name->text, separators);
    *list = name->text + name->length;
    return name->length;
}

static inline bool weft_name_is(struct weft_name name, const char *text) {
    return !strncmp(text, name.text, name.length) && !text[name.length];
}

/* Returns NULL if the binary has no such kernel. */
static inline const struct weft_kernel_info *weft_kernel_named(const struct weft_binary *binary,
                                                               struct weft_name name) {
    for (uint32_t i = 0; i < binary->kernel_count; i++)
        if (weft_name_is(name, binary->kernels[i].name))
            return &binary->kernels[i];
    return NULL;
}

#endif
