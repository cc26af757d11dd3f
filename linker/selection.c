/* Chooses the files that make up one kernel, and puts them in order. A kernel is preprocessed by itself, so
   that another's macros and modules never stand in for its own. */
#include "linker/design.h"

#include <limits.h>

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
    bool is_widened;

    struct link_table placed_files, placed_macros;
};

#define EACH_NAME(name, candidate, list)                                                                     \
    LINK_EACH(member, (candidate)->closure)                                                                  \
        LINK_EACH(name, (*member)->outline.list)

static candidate_list offering(const struct link_table *index, struct link_name name) {
    const candidate_list *list = link_look_up(index, name);
    return list ? *list : (candidate_list){0};
}

static void offer(struct link_job *job, struct link_table *index, struct link_name name,
                  struct candidate *candidate) {
    if (!link_look_up(index, name))
        link_insert(job, index, name, link_allocate(job, sizeof(candidate_list)));
    *LINK_APPEND(job, *(candidate_list *)link_look_up(index, name)) = candidate;
}

static void add_candidate(struct link_selection *selection, const struct link_input *input) {
    struct link_job *job = selection->job;
    struct candidate *candidate = link_allocate(job, sizeof *candidate);
    candidate->input = input;
    candidate->closure = link_with_headers(job, selection->design, selection->kernel, input->copy);
    EACH_NAME(name, candidate, modules)
        if (link_note(job, &candidate->modules, *name))
            offer(job, &selection->by_module, *name, candidate);
    EACH_NAME(name, candidate, defined)
        if (link_note(job, &candidate->macros, *name))
            offer(job, &selection->by_macro, *name, candidate);
    for (size_t i = 1; input->kind == LINK_SOURCE && i < candidate->closure.count; i++)
        link_note(job, &selection->included, link_name_of(candidate->closure.items[i]->place.path));
    *LINK_APPEND(job, selection->all) = candidate;
}

static bool is_included(const struct link_selection *selection, const struct link_copy *copy) {
    return link_look_up(&selection->included, link_name_of(copy->place.path));
}

static unsigned claim_to(const struct link_selection *selection, const struct candidate *candidate) {
    return link_claim(selection->design, selection->kernel, candidate->input->place);
}

static bool is_in_another_archive(const struct link_selection *selection, const struct candidate *candidate) {
    return candidate->input->place.archive && !claim_to(selection, candidate);
}

/* A source comes before a header that only repeats it, and another kernel's archive last. */
static size_t score(const struct link_selection *selection, const struct candidate *candidate) {
    size_t rank = claim_to(selection, candidate) + !is_in_another_archive(selection, candidate);
    return 2 * (rank * PATH_MAX + link_common_folders(selection->kernel->home, candidate->input->place)) +
           (candidate->input->kind == LINK_SOURCE);
}

static void choose(struct link_selection *selection, struct candidate *candidate) {
    if (!candidate->is_chosen)
        *LINK_APPEND(selection->job, selection->chosen) = candidate;
    candidate->is_chosen = true;
}

/* Chooses the best, unless one of them is chosen already. Rivals all come, and are refused if they differ. */
static void choose_best(struct link_selection *selection, candidate_list offers) {
    size_t best = 0;
    LINK_EACH(candidate, offers)
        best = score(selection, *candidate) > best ? score(selection, *candidate) : best;
    LINK_EACH(candidate, offers)
        if ((*candidate)->is_chosen && score(selection, *candidate) == best)
            return;
    LINK_EACH(candidate, offers)
        if (score(selection, *candidate) == best)
            choose(selection, *candidate);
}

static bool any_chosen(candidate_list candidates) {
    LINK_EACH(candidate, candidates)
        if ((*candidate)->is_chosen)
            return true;
    return false;
}

static void need_module(struct link_selection *selection, const struct candidate *user,
                        struct link_name name) {
    if (link_look_up(&user->modules, name))
        return;
    candidate_list offers = offering(&selection->by_module, name);
    choose_best(selection, offers);
    /* A shared source that has a module beside it does not get a kernel's in its place. */
    candidate_list neighbours = {0};
    LINK_EACH(candidate, offers)
        if (link_are_neighbours((*candidate)->input->place, user->input->place))
            *LINK_APPEND(selection->job, neighbours) = *candidate;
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
        if (any_chosen(offering(&selection->by_module, *name)))
            return true;
    return false;
}

static struct link_selection *choose_hierarchy(struct link_job *job, struct link_design *design,
                                               struct link_kernel *kernel) {
    struct link_selection *selection = link_allocate(job, sizeof *selection);
    *selection = (struct link_selection){.job = job, .design = design, .kernel = kernel};
    LINK_EACH(input, design->inputs)
        if (input->copy)
            add_candidate(selection, input);
    choose_best(selection, offering(&selection->by_module, link_name_of(kernel->module)));
    follow_modules(selection, 0);
    size_t count = selection->chosen.count;
    LINK_EACH(candidate, selection->all)
        if ((*candidate)->input->kind == LINK_SOURCE && binds_into_kernel(selection, *candidate) &&
            claim_to(selection, *candidate))
            choose(selection, *candidate);
    follow_modules(selection, count);
    return selection;
}

static bool has_namesake(const struct candidate *user, const struct link_copy *header) {
    LINK_EACH(member, user->closure)
        if (!strcmp(basename((*member)->original), basename(header->original)))
            return true;
    return false;
}

/* Whether the candidate is a header that was named for the sake of its macros, which the user lacks. */
static bool applies_to(const struct link_selection *selection, const struct candidate *header,
                       const struct candidate *user) {
    return header->input->kind == LINK_HEADER && claim_to(selection, header) &&
           !has_namesake(user, header->input->copy);
}

static void choose_headers(struct link_selection *selection, const struct candidate *user,
                           struct link_name macro) {
    candidate_list offers = offering(&selection->by_macro, macro);
    LINK_EACH(candidate, offers)
        if (applies_to(selection, *candidate, user))
            choose(selection, *candidate);
}

static void follow_macros(struct link_selection *selection) {
    for (size_t i = 0; i < selection->chosen.count; i++) {
        const struct candidate *user = selection->chosen.items[i];
        choose_packages(selection, user);
        EACH_NAME(name, user, tested)
            choose_headers(selection, user, *name);
        EACH_NAME(name, user, expanded) {
            if (link_look_up(&user->macros, *name))
                continue;
            choose_headers(selection, user, *name);
            candidate_list offers = offering(&selection->by_macro, *name), near = {0};
            LINK_EACH(candidate, offers)
                if (!is_in_another_archive(selection, *candidate))
                    *LINK_APPEND(selection->job, near) = *candidate;
            if (!any_chosen(offers) && !link_is_defined_by_option(selection->job, *name))
                choose_best(selection, near);
        }
    }
}

/* One compilation of all the files would have taken the other branch. */
static void warn_of_withheld_macro(struct link_selection *selection, const struct candidate *user,
                                   struct link_name name) {
    candidate_list offers = offering(&selection->by_macro, name);
    if (user->input->place.archive || any_chosen(offers) || link_is_defined_by_option(selection->job, name))
        return;
    LINK_EACH(candidate, offers) {
        if ((*candidate)->input->place.archive || (*candidate)->input > user->input ||
            ((*candidate)->input->kind != LINK_SOURCE && has_namesake(user, (*candidate)->input->copy)))
            continue;
        link_warn(selection->job,
                  "%s tests the macro %.*s, which is not defined for kernel %s, since %s belongs to "
                  "another kernel; to share it, use -D or a header that both include",
                  user->input->copy->shown, LINK_SHOW(name), selection->kernel->name,
                  (*candidate)->input->copy->shown);
        return;
    }
}

static void place(struct link_selection *selection, struct candidate *candidate);

/* NOLINTBEGIN(misc-no-recursion): each candidate is entered once */
static void place_definers(struct link_selection *selection, const struct candidate *user,
                           struct link_name macro, bool is_needed) {
    candidate_list offers = offering(&selection->by_macro, macro);
    LINK_EACH(candidate, offers)
        if (!link_look_up(&selection->placed_macros, macro) &&
            (is_needed || applies_to(selection, *candidate, user)))
            place(selection, *candidate);
}

static void place_prerequisites(struct link_selection *selection, const struct candidate *user) {
    EACH_NAME(name, user, tested)
        place_definers(selection, user, *name, false);
    EACH_NAME(name, user, expanded)
        if (!link_look_up(&user->macros, *name) && !link_is_defined_by_option(selection->job, *name))
            place_definers(selection, user, *name, true);
    EACH_NAME(name, user, packages) {
        candidate_list offers = offering(&selection->by_module, *name);
        LINK_EACH(candidate, offers)
            if (!link_look_up(&user->modules, *name))
                place(selection, *candidate);
    }
}

static void place(struct link_selection *selection, struct candidate *candidate) {
    struct link_job *job = selection->job;
    const struct link_copy *copy = candidate->input->copy;
    if (!candidate->is_chosen || candidate->is_placed)
        return;
    candidate->is_placed = true;
    place_prerequisites(selection, candidate);
    bool is_header = candidate->input->kind != LINK_SOURCE;
    if (is_header && link_look_up(&selection->placed_files, link_name_of(copy->place.path)))
        return;
    /* A header's other text may be meant for the inside of a module. */
    struct link_part part = {.copy = copy,
                             .macros_only = is_header && !copy->outline.modules.count &&
                                            (is_included(selection, copy) || !selection->is_widened)};
    LINK_EACH(member, candidate->closure) {
        bool is_new = !link_look_up(&selection->placed_files, link_name_of((*member)->place.path));
        if (!part.macros_only)
            link_note(job, &selection->placed_files, link_name_of((*member)->place.path));
        else if (is_new && (*member)->outline.guard.length && is_included(selection, *member))
            *LINK_APPEND(job, part.guards) = (*member)->outline.guard;
    }
    EACH_NAME(name, candidate, defined)
        link_note(job, &selection->placed_macros, *name);
    *LINK_APPEND(job, selection->kernel->parts) = part;
}
/* NOLINTEND(misc-no-recursion) */

static void arrange(struct link_selection *selection) {
    selection->kernel->parts = (link_parts){0};
    selection->placed_files = selection->placed_macros = (struct link_table){0};
    LINK_EACH(candidate, selection->all)
        (*candidate)->is_placed = false;
    LINK_EACH(candidate, selection->all)
        place(selection, *candidate);
}

/* A kernel lives where its top module does. Of several, it takes the one nearest to its description. */
static struct link_place find_home(const struct link_design *design, const struct link_kernel *kernel) {
    const struct link_input *best = NULL;
    LINK_EACH(input, design->inputs) {
        if (!input->copy || input->place.archive != kernel->home.archive)
            continue;
        LINK_EACH(name, input->copy->outline.modules)
            if (link_same_names(*name, link_name_of(kernel->module)) &&
                (!best || link_common_folders(kernel->home, input->place) >
                              link_common_folders(kernel->home, best->place)))
                best = input;
    }
    return best ? best->place : kernel->home;
}

/* A source that is in no kernel's hierarchy may still define macros or types for its neighbours. */
static void choose_loose_sources(struct link_selection *selection, const struct link_table *used) {
    LINK_EACH(candidate, selection->all) {
        const struct link_input *input = (*candidate)->input;
        if (input->kind == LINK_SOURCE && claim_to(selection, *candidate) &&
            !link_look_up(used, link_name_of(input->place.path)))
            choose(selection, *candidate);
    }
}

void link_select_sources(struct link_job *job, struct link_design *design) {
    struct link_table used = {0};
    LINK_EACH(kernel, design->kernels)
        kernel->home = find_home(design, kernel);
    LINK_EACH(kernel, design->kernels) {
        kernel->selection = choose_hierarchy(job, design, kernel);
        LINK_EACH(candidate, kernel->selection->chosen)
            link_note(job, &used, link_name_of((*candidate)->input->place.path));
    }
    LINK_EACH(kernel, design->kernels) {
        choose_loose_sources(kernel->selection, &used);
        follow_macros(kernel->selection);
        arrange(kernel->selection);
        LINK_EACH(candidate, kernel->selection->chosen)
            EACH_NAME(name, *candidate, tested)
                warn_of_withheld_macro(kernel->selection, *candidate, *name);
    }
}

bool link_widen_selection(struct link_kernel *kernel) {
    struct link_selection *selection = kernel->selection;
    bool grew = false;
    LINK_EACH(candidate, selection->all) {
        const struct link_input *input = (*candidate)->input;
        bool is_source = input->kind == LINK_SOURCE;
        bool is_wanted = is_source ? !is_in_another_archive(selection, *candidate)
                                   : input->kind == LINK_HEADER && claim_to(selection, *candidate) &&
                                         !is_included(selection, input->copy);
        if (!is_wanted)
            continue;
        grew |= !is_source || !(*candidate)->is_chosen;
        choose(selection, *candidate);
    }
    selection->is_widened = true;
    arrange(selection);
    return grew;
}
