/* Puts a kernel's files in the order of the command line, but each after the packages and macros that it
 * needs. */
#include "linker/sources/candidates.h"
#include "linker/verilog/items.h"

static void place(struct link_selection *selection, struct candidate *candidate);

/* NOLINTBEGIN(misc-no-recursion): each candidate is entered once */
static void place_definers(struct link_selection *selection, const struct candidate *user,
                           struct link_name macro, bool is_needed) {
    candidate_list offers = offering(&selection->by_macro, macro);
    LINK_EACH(candidate, offers)
        if (!link_look_up(&selection->placed_macros, macro) &&
            (is_needed || link_header_applies(selection, *candidate, user, macro)))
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

void link_arrange(struct link_selection *selection) {
    selection->kernel->parts = (link_parts){0};
    selection->placed_files = selection->placed_macros = (struct link_table){0};
    LINK_EACH(candidate, selection->all)
        (*candidate)->is_placed = false;
    LINK_EACH(candidate, selection->all)
        place(selection, *candidate);
}

struct definition {
    const struct candidate *input;
    const struct link_copy *file;
    struct weft_digest value;
    bool is_default; /* its file tests the macro too */
};

static struct definition definition_in(struct link_job *job, const struct candidate *candidate,
                                       struct link_name macro) {
    struct definition definition = {.input = candidate};
    EACH_NAME(name, candidate, defined) {
        if (!definition.file && link_same_names(*name, macro)) {
            definition.file = *member;
            definition.value = link_digest_tokens(job, name->start, strchrnul(name->start, '\n'));
        }
    }
    EACH_NAME(name, candidate, tested)
        definition.is_default |= link_same_names(*name, macro);
    return definition;
}

static bool has_module_between(const struct link_input *first, const struct link_input *last) {
    for (; first <= last; first++)
        if (first->copy && first->copy->outline.modules.count)
            return true;
    return false;
}

/* Definitions that stand together ahead of several kernels cannot each reach their own. */
static void tell_of_rivals(const struct link_selection *selection, const struct candidate *user,
                           struct link_name macro, struct definition first, struct definition second) {
    struct link_job *job = selection->job;
    const char *clash =
        link_format(job, "%s uses the macro %.*s, which %s and %s define differently",
                    user->input->copy->shown, LINK_SHOW(macro), first.file->shown, second.file->shown);
    if (selection->design->kernels.count > 1 && !has_module_between(first.input->input, second.input->input))
        link_fail(job,
                  "%s; have each source include its own, or keep each kernel's files in a folder of its own",
                  clash);
    link_warn(job, "%s; the order of the files decides", clash);
}

static void check_macro(const struct link_selection *selection, const struct candidate *user,
                        struct link_name macro) {
    candidate_list offers = offering(&selection->by_macro, macro);
    struct definition first = {0};
    LINK_EACH(candidate, offers) {
        if (!(*candidate)->is_chosen)
            continue;
        struct definition next = definition_in(selection->job, *candidate, macro);
        if (first.file && first.is_default == next.is_default &&
            memcmp(&first.value, &next.value, sizeof next.value) != 0) {
            tell_of_rivals(selection, user, macro, first, next);
            return;
        }
        first = first.file ? first : next;
    }
}

/* An archive's files are in the order that its component gives. */
void link_check_macros(const struct link_selection *selection) {
    LINK_EACH(user, selection->chosen)
        EACH_NAME(name, *user, expanded)
            if (!(*user)->input->place.archive && !link_look_up(&(*user)->macros, *name))
                check_macro(selection, *user, *name);
}
