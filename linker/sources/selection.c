/* Chooses the files that make up one kernel. A kernel is preprocessed by itself, so
   that another's macros and modules never stand in for its own. */
#include "linker/sources/candidates.h"
#include "linker/verilog/hierarchy.h"
#include "linker/vhdl/vhdl.h"

#include <limits.h>

static bool is_in_another_archive(const struct link_selection *selection, const struct candidate *candidate) {
    return candidate->input->location.archive && !affinity_for(selection, candidate);
}

/* A source comes before a header that only repeats it, and another kernel's archive last. */
static size_t score(const struct link_selection *selection, const struct candidate *candidate) {
    size_t rank = affinity_for(selection, candidate) + !is_in_another_archive(selection, candidate);
    return 2 * (rank * PATH_MAX + link_common_folders(selection->kernel->home, candidate->input->location)) +
           (candidate->input->kind == LINK_SOURCE);
}

static void choose(struct link_selection *selection, struct candidate *candidate) {
    if (!candidate->is_chosen)
        *LINK_APPEND(selection->linker, selection->chosen) = candidate;
    candidate->is_chosen = true;
}

/* Chooses the best, unless one of them is chosen already. Of equals it takes all, which are refused later if
   they differ. */
static void choose_best(struct link_selection *selection, candidate_list providers) {
    size_t best = 0;
    WEFT_EACH(candidate, providers)
        best = score(selection, *candidate) > best ? score(selection, *candidate) : best;
    WEFT_EACH(candidate, providers)
        if ((*candidate)->is_chosen && score(selection, *candidate) == best)
            return;
    WEFT_EACH(candidate, providers)
        if (score(selection, *candidate) == best)
            choose(selection, *candidate);
}

static bool any_chosen(candidate_list candidates) {
    WEFT_EACH(candidate, candidates)
        if ((*candidate)->is_chosen)
            return true;
    return false;
}

static void need_module(struct link_selection *selection, const struct candidate *user,
                        struct link_name name) {
    if (link_lookup(&user->modules, name))
        return;
    candidate_list providers = providers_of(&selection->by_module, name);
    choose_best(selection, providers);
    /* A shared source that has a module beside it does not get a kernel's in its place. */
    candidate_list neighbours = {0};
    WEFT_EACH(candidate, providers)
        if (link_in_same_folder((*candidate)->input->location, user->input->location))
            *LINK_APPEND(selection->linker, neighbours) = *candidate;
    if (!any_chosen(neighbours))
        choose_best(selection, neighbours);
}

static void choose_packages(struct link_selection *selection, const struct candidate *user) {
    EACH_NAME(name, user, packages)
        need_module(selection, user, *name);
}

static void follow_modules(struct link_selection *selection, size_t first) {
    for (size_t i = first; i < selection->chosen.count; i++) {
        const struct candidate *user = selection->chosen.items[i];
        choose_packages(selection, user);
        EACH_NAME(name, user, instances)
            need_module(selection, user, *name);
    }
}

static bool binds_into_kernel(const struct link_selection *selection, const struct candidate *candidate) {
    EACH_NAME(name, candidate, bound)
        if (any_chosen(providers_of(&selection->by_module, *name)))
            return true;
    return false;
}

static struct link_selection *choose_hierarchy(struct linker *linker, struct link_design *design,
                                               struct link_kernel *kernel) {
    struct link_selection *selection = link_allocate(linker, sizeof *selection);
    *selection = (struct link_selection){.linker = linker, .design = design, .kernel = kernel};
    WEFT_EACH(input, design->inputs)
        if (input->source)
            link_add_candidate(selection, input);
    choose_best(selection, providers_of(&selection->by_module, link_name_of(kernel->module)));
    follow_modules(selection, 0);
    size_t count = selection->chosen.count;
    WEFT_EACH(candidate, selection->all)
        if ((*candidate)->input->kind == LINK_SOURCE && binds_into_kernel(selection, *candidate) &&
            affinity_for(selection, *candidate))
            choose(selection, *candidate);
    follow_modules(selection, count);
    return selection;
}

static void choose_headers(struct link_selection *selection, const struct candidate *user,
                           struct link_name macro) {
    candidate_list providers = providers_of(&selection->by_macro, macro);
    WEFT_EACH(candidate, providers)
        if (link_header_applies(selection, *candidate, user, macro))
            choose(selection, *candidate);
}

static void follow_macros(struct link_selection *selection) {
    for (size_t i = 0; i < selection->chosen.count; i++) {
        const struct candidate *user = selection->chosen.items[i];
        choose_packages(selection, user);
        EACH_NAME(name, user, tested)
            choose_headers(selection, user, *name);
        EACH_NAME(name, user, expanded) {
            if (link_lookup(&user->macros, *name))
                continue;
            choose_headers(selection, user, *name);
            candidate_list providers = providers_of(&selection->by_macro, *name), near = {0};
            WEFT_EACH(candidate, providers)
                if (!is_in_another_archive(selection, *candidate))
                    *LINK_APPEND(selection->linker, near) = *candidate;
            if (!any_chosen(providers) && !link_is_defined_by_option(selection->linker, *name))
                choose_best(selection, near);
        }
    }
}

/* One compilation of all the files would have taken the other branch. */
static void warn_of_withheld_macro(struct link_selection *selection, const struct candidate *user,
                                   struct link_name name) {
    candidate_list providers = providers_of(&selection->by_macro, name);
    if (user->input->location.archive || any_chosen(providers) ||
        link_is_defined_by_option(selection->linker, name))
        return;
    WEFT_EACH(candidate, providers) {
        if ((*candidate)->input->location.archive || (*candidate)->input > user->input ||
            ((*candidate)->input->kind != LINK_SOURCE &&
             link_includes_same_name(user, (*candidate)->input->source)))
            continue;
        link_warn(selection->linker,
                  "%s tests the macro %.*s, which is not defined for kernel %s, since %s belongs to "
                  "another kernel; to share it, use -D or a header that both include",
                  user->input->source->shown, LINK_SHOW(name), selection->kernel->name,
                  (*candidate)->input->source->shown);
        return;
    }
}

static bool is_declared(struct linker *linker, struct link_design *design, const struct link_kernel *kernel,
                        const char *module) {
    WEFT_EACH(input, design->inputs)
        if (input->source && (!input->location.archive || input->location.archive == kernel->home.archive))
            WEFT_EACH(name, input->source->outline.modules)
                if (link_same_names(*name, link_name_of(module)))
                    return true;
    return link_vhdl_declares(linker, design, kernel, module);
}

/* A description need not name the top module. Its IP's name may, and a package holds nothing above it. */
static const char *find_module(struct linker *linker, struct link_design *design,
                               const struct link_kernel *kernel) {
    if (strcmp(kernel->module, kernel->name) != 0 || !kernel->vlnv ||
        is_declared(linker, design, kernel, kernel->module))
        return kernel->module;
    link_strings vlnv = link_split(linker, kernel->vlnv, ":"), own_sources = {0};
    if (vlnv.count > 2 && is_declared(linker, design, kernel, vlnv.items[2]))
        return vlnv.items[2];
    WEFT_EACH(input, design->inputs)
        if (input->kind == LINK_SOURCE && kernel->is_packaged &&
            link_affinity(design, kernel, input->location))
            *LINK_APPEND(linker, own_sources) = input->source->text;
    const char *root = link_root_module(linker, own_sources);
    /* Of the two languages' roots, the one that the other does not instantiate. */
    const char *entity = kernel->is_packaged ? link_vhdl_root(linker, design, kernel) : NULL;
    if (entity && (!root || link_vhdl_instantiates(linker, design, kernel, root)))
        root = entity;
    return root && link_is_identifier(root) ? root : kernel->module;
}

/* A kernel lives where its top module does. Of several, it takes the one nearest to its description. */
static struct link_location find_home(const struct link_design *design, const struct link_kernel *kernel) {
    const struct link_input *best = NULL;
    WEFT_EACH(input, design->inputs) {
        if (!input->source || input->location.archive != kernel->home.archive)
            continue;
        WEFT_EACH(name, input->source->outline.modules)
            if (link_same_names(*name, link_name_of(kernel->module)) &&
                (!best || link_common_folders(kernel->home, input->location) >
                              link_common_folders(kernel->home, best->location)))
                best = input;
    }
    return best ? best->location : kernel->home;
}

/* A source that is in no kernel's hierarchy may still define macros or types for its neighbours. */
static void choose_loose_sources(struct link_selection *selection, const struct link_table *used) {
    WEFT_EACH(candidate, selection->all) {
        const struct link_input *input = (*candidate)->input;
        if (input->kind == LINK_SOURCE && affinity_for(selection, *candidate) &&
            !link_lookup(used, link_name_of(input->location.path))) {
            (*candidate)->is_loose = true;
            choose(selection, *candidate);
        }
    }
}

static void note_chosen_files(const struct link_selection *selection, struct link_table *paths) {
    WEFT_EACH(candidate, selection->chosen)
        WEFT_EACH(member, (*candidate)->closure)
            link_set_add(selection->linker, paths, link_name_of((*member)->location.path));
}

static void find_others_headers(struct link_selection *selection, const struct link_table *used) {
    struct link_table own = {0};
    note_chosen_files(selection, &own);
    WEFT_EACH(candidate, selection->all) {
        struct link_name location = link_name_of((*candidate)->input->location.path);
        if (link_lookup(used, location) && !link_lookup(&own, location))
            link_set_add(selection->linker, &selection->others_headers, location);
    }
}

void link_select_sources(struct linker *linker, struct link_design *design) {
    WEFT_EACH(input, design->inputs)
        if (input->kind != LINK_DATA_FILE && input->kind != LINK_CORE)
            input->source = link_load_source(linker, design, input->path);
    struct link_table used = {0};
    WEFT_EACH(kernel, design->kernels) {
        kernel->module = find_module(linker, design, kernel);
        kernel->user_module = kernel->user_module ? kernel->user_module : kernel->module;
        kernel->home = find_home(design, kernel);
    }
    link_search_libraries(linker, design);
    WEFT_EACH(kernel, design->kernels) {
        kernel->selection = choose_hierarchy(linker, design, kernel);
        note_chosen_files(kernel->selection, &used);
    }
    WEFT_EACH(kernel, design->kernels) {
        choose_loose_sources(kernel->selection, &used);
        find_others_headers(kernel->selection, &used);
        follow_macros(kernel->selection);
        link_order_files(kernel->selection);
        link_check_macros(kernel->selection);
        WEFT_EACH(candidate, kernel->selection->chosen)
            EACH_NAME(name, *candidate, tested)
                warn_of_withheld_macro(kernel->selection, *candidate, *name);
    }
}

bool link_widen_selection(struct link_kernel *kernel) {
    struct link_selection *selection = kernel->selection;
    assert(selection && !selection->is_widened);
    bool grew = false;
    WEFT_EACH(candidate, selection->all) {
        const struct link_input *input = (*candidate)->input;
        bool is_source = input->kind == LINK_SOURCE;
        bool is_wanted = is_source ? !is_in_another_archive(selection, *candidate)
                                   : input->kind == LINK_HEADER && affinity_for(selection, *candidate) &&
                                         !is_included(selection, input->source);
        if (!is_wanted)
            continue;
        grew |= !is_source || !(*candidate)->is_chosen;
        choose(selection, *candidate);
    }
    selection->is_widened = true;
    link_order_files(selection);
    return grew;
}
