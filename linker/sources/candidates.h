/* One kernel's choice among the inputs, which selection.c makes and order.c puts in order. */
#ifndef WEFT_LINKER_SELECTION_H
#define WEFT_LINKER_SELECTION_H

#include "linker/design/design.h"

/* A source or a named header, with all that it includes. */
struct candidate {
    const struct link_input *input;
    link_copies closure;
    struct link_table modules, macros; /* that those declare and define */
    bool is_chosen, is_placed;
};
typedef LINK_LIST(struct candidate *) candidate_list;

struct link_selection {
    struct link_job *job;
    struct link_design *design;
    struct link_kernel *kernel;
    candidate_list all, chosen;
    struct link_table by_module, by_macro; /* each gives a candidate_list */
    struct link_table included;            /* the places of the headers that sources include */
    struct link_table others_headers;      /* the places of those that only other kernels include */
    bool is_widened;

    struct link_table placed_files, placed_macros;
};

#define EACH_NAME(name, candidate, list)                                                                     \
    LINK_EACH(member, (candidate)->closure)                                                                  \
        LINK_EACH(name, (*member)->outline.list)

static inline candidate_list offering(const struct link_table *index, struct link_name name) {
    const candidate_list *list = link_look_up(index, name);
    return list ? *list : (candidate_list){0};
}

static inline bool is_included(const struct link_selection *selection, const struct link_copy *copy) {
    return link_look_up(&selection->included, link_name_of(copy->place.path));
}

/* Whether `header` was named for the sake of its macros, and so gives `user` this one. */
bool link_header_applies(const struct link_selection *selection, const struct candidate *header,
                         const struct candidate *user, struct link_name macro);

/* Gives the kernel its `parts`. */
void link_arrange(struct link_selection *selection);
/* Tells of macros that the kernel uses and that two of its files define differently. */
void link_check_macros(const struct link_selection *selection);

#endif
