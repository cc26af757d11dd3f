/* The inputs that one kernel might need. selection.c chooses among them, and order.c puts those in order. */
#ifndef WEFT_LINKER_CANDIDATES_H
#define WEFT_LINKER_CANDIDATES_H

#include "linker/sources/sources.h"

/* A source or a named header, with all that it includes. */
struct candidate {
    const struct link_input *input;
    link_sources closure;
    struct link_table modules, macros; /* that those declare and define */
    bool is_chosen, is_listed;
    bool is_loose; /* it was chosen only in case it has something that the kernel needs */
};
typedef WEFT_VECTOR(struct candidate *) candidate_list;

struct link_selection {
    struct linker *linker;
    struct link_design *design;
    struct link_kernel *kernel;
    candidate_list all, chosen;
    struct link_table by_module, by_macro; /* each gives a candidate_list */
    struct link_table included;            /* the paths of the headers that sources include */
    struct link_table others_headers;      /* the paths of those that only other kernels include */
    bool is_widened;

    struct link_table listed_files, listed_macros;
};

#define EACH_NAME(name, candidate, list)                                                                     \
    WEFT_EACH(member, (candidate)->closure)                                                                  \
        WEFT_EACH(name, (*member)->outline.list)

static inline candidate_list providers_of(const struct link_table *index, struct link_name name) {
    const candidate_list *list = link_lookup(index, name);
    return list ? *list : (candidate_list){0};
}

static inline bool is_included(const struct link_selection *selection, const struct link_source *source) {
    return link_lookup(&selection->included, link_name_of(source->location.path));
}

static inline unsigned affinity_for(const struct link_selection *selection,
                                    const struct candidate *candidate) {
    return link_affinity(selection->design, selection->kernel, candidate->input->location);
}

/* candidates.c */
void link_add_candidate(struct link_selection *selection, const struct link_input *input);
bool link_is_defined_by_option(const struct linker *linker, struct link_name macro);
/* Whether `user` includes a file with the last name of `header`. */
bool link_includes_same_name(const struct candidate *user, const struct link_source *header);
/* Whether `header` was named for the sake of its macros, and so gives `user` this one. */
bool link_header_applies(const struct link_selection *selection, const struct candidate *header,
                         const struct candidate *user, struct link_name macro);

/* order.c: lists the chosen candidates in the kernel's `files`. */
void link_order_files(struct link_selection *selection);
/* Tells of macros that the kernel uses and that two of its files define differently. */
void link_check_macros(const struct link_selection *selection);

#endif
