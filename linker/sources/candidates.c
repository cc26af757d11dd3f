/* Indexes a kernel's candidates by what they declare, and says which headers' macros reach a source. */
#include "linker/sources/candidates.h"

static void add_provider(struct linker *linker, struct link_table *index, struct link_name name,
                         struct candidate *candidate) {
    if (!link_lookup(index, name))
        link_insert(linker, index, name, link_allocate(linker, sizeof(candidate_list)));
    *LINK_APPEND(linker, *(candidate_list *)link_lookup(index, name)) = candidate;
}

void link_add_candidate(struct link_selection *selection, const struct link_input *input) {
    struct linker *linker = selection->linker;
    struct candidate *candidate = link_allocate(linker, sizeof *candidate);
    candidate->input = input;
    candidate->closure = link_with_headers(linker, selection->design, selection->kernel, input->source);
    EACH_NAME(name, candidate, modules)
        if (link_set_add(linker, &candidate->modules, *name))
            add_provider(linker, &selection->by_module, *name, candidate);
    EACH_NAME(name, candidate, defined)
        if (link_set_add(linker, &candidate->macros, *name))
            add_provider(linker, &selection->by_macro, *name, candidate);
    for (size_t i = 1; input->kind == LINK_SOURCE && i < candidate->closure.count; i++)
        link_set_add(linker, &selection->included, link_name_of(candidate->closure.items[i]->location.path));
    *LINK_APPEND(linker, selection->all) = candidate;
}

bool link_is_defined_by_option(const struct linker *linker, struct link_name macro) {
    for (size_t i = 0; i < linker->request->define_count; i++) {
        const char *definition = linker->request->defines[i];
        if (link_same_names(macro, (struct link_name){definition, strcspn(definition, "=")}))
            return true;
    }
    return false;
}

bool link_includes_same_name(const struct candidate *user, const struct link_source *header) {
    WEFT_EACH(member, user->closure)
        if (!strcmp(basename((*member)->path), basename(header->path)))
            return true;
    return false;
}

static bool has_header_with(const struct candidate *user, struct link_name macro) {
    EACH_NAME(name, user, defined)
        if (*member != user->input->source && link_same_names(*name, macro))
            return true;
    return false;
}

/* A header that some source includes was named along with it, and overrides no other source's own. */
bool link_header_applies(const struct link_selection *selection, const struct candidate *header,
                         const struct candidate *user, struct link_name macro) {
    const struct link_source *source = header->input->source;
    return header->input->kind == LINK_HEADER && affinity_for(selection, header) &&
           !link_includes_same_name(user, source) &&
           !link_lookup(&selection->others_headers, link_name_of(source->location.path)) &&
           !(is_included(selection, source) && has_header_with(user, macro));
}
