/* Chooses the files that make up one kernel. A kernel is preprocessed by itself, so
   that another's macros and modules never stand in for its own. */
#include "linker/sources/candidates.h"

#include <limits.h>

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

static bool has_header_with(const struct candidate *user, struct link_name macro) {
    EACH_NAME(name, user, defined)
        if (*member != user->input->copy && link_same_names(*name, macro))
            return true;
    return false;
}

/* A header that some source includes was named along with it, and overrides no other source's own. */
bool link_header_applies(const struct link_selection *selection, const struct candidate *header,
                         const struct candidate *user, struct link_name macro) {
    const struct link_copy *copy = header->input->copy;
    return header->input->kind == LINK_HEADER && claim_to(selection, header) && !has_namesake(user, copy) &&
           !link_look_up(&selection->others_headers, link_name_of(copy->place.path)) &&
           !(is_included(selection, copy) && has_header_with(user, macro));
}

static void choose_headers(struct link_selection *selection, const struct candidate *user,
                           struct link_name macro) {
    candidate_list offers = offering(&selection->by_macro, macro);
    LINK_EACH(candidate, offers)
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

static void note_chosen_files(const struct link_selection *selection, struct link_table *places) {
    LINK_EACH(candidate, selection->chosen)
        LINK_EACH(member, (*candidate)->closure)
            link_note(selection->job, places, link_name_of((*member)->place.path));
}

static void find_others_headers(struct link_selection *selection, const struct link_table *used) {
    struct link_table own = {0};
    note_chosen_files(selection, &own);
    LINK_EACH(candidate, selection->all) {
        struct link_name place = link_name_of((*candidate)->input->place.path);
        if (link_look_up(used, place) && !link_look_up(&own, place))
            link_note(selection->job, &selection->others_headers, place);
    }
}

void link_select_sources(struct link_job *job, struct link_design *design) {
    struct link_table used = {0};
    LINK_EACH(kernel, design->kernels)
        kernel->home = find_home(design, kernel);
    LINK_EACH(kernel, design->kernels) {
        kernel->selection = choose_hierarchy(job, design, kernel);
        note_chosen_files(kernel->selection, &used);
    }
    LINK_EACH(kernel, design->kernels) {
        choose_loose_sources(kernel->selection, &used);
        find_others_headers(kernel->selection, &used);
        follow_macros(kernel->selection);
        link_arrange(kernel->selection);
        link_check_macros(kernel->selection);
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
    link_arrange(selection);
    return grew;
}
