/* Puts a kernel's files in the order of the command line, but each after the packages and macros that it
   needs. */
#include "linker/sources/candidates.h"
#include "linker/verilog/items.h"

static void append(struct link_selection *selection, struct candidate *candidate);

/* NOLINTBEGIN(misc-no-recursion): each candidate is entered once */
static void append_definers(struct link_selection *selection, const struct candidate *user,
                            struct link_name macro, bool is_needed) {
    candidate_list providers = providers_of(&selection->by_macro, macro);
    WEFT_EACH(candidate, providers)
        if (!link_lookup(&selection->listed_macros, macro) &&
            (is_needed || link_header_applies(selection, *candidate, user, macro)))
            append(selection, *candidate);
}

static void append_prerequisites(struct link_selection *selection, const struct candidate *user) {
    EACH_NAME(name, user, tested)
        append_definers(selection, user, *name, false);
    EACH_NAME(name, user, expanded)
        if (!link_lookup(&user->macros, *name) && !link_is_defined_by_option(selection->linker, *name))
            append_definers(selection, user, *name, true);
    EACH_NAME(name, user, packages) {
        candidate_list providers = providers_of(&selection->by_module, *name);
        WEFT_EACH(candidate, providers)
            if (!link_lookup(&user->modules, *name))
                append(selection, *candidate);
    }
}

static void append(struct link_selection *selection, struct candidate *candidate) {
    struct linker *linker = selection->linker;
    assert(candidate->input->source); /* a data file is no candidate */
    const struct link_source *source = candidate->input->source;
    if (!candidate->is_chosen || candidate->is_listed)
        return;
    candidate->is_listed = true;
    append_prerequisites(selection, candidate);
    bool is_header = candidate->input->kind != LINK_SOURCE;
    if (is_header && link_lookup(&selection->listed_files, link_name_of(source->location.path)))
        return;
    /* A header's other text may be meant for the inside of a module. */
    struct link_listed_file file = {.source = source,
                                    .is_loose = candidate->is_loose,
                                    .macros_only =
                                        is_header && !source->outline.modules.count &&
                                        (is_included(selection, source) || !selection->is_widened)};
    WEFT_EACH(member, candidate->closure) {
        bool is_new = !link_lookup(&selection->listed_files, link_name_of((*member)->location.path));
        if (!file.macros_only)
            link_set_add(linker, &selection->listed_files, link_name_of((*member)->location.path));
        else if (is_new && (*member)->outline.guard.length && is_included(selection, *member))
            *LINK_APPEND(linker, file.guards) = (*member)->outline.guard;
    }
    EACH_NAME(name, candidate, defined)
        link_set_add(linker, &selection->listed_macros, *name);
    *LINK_APPEND(linker, selection->kernel->files) = file;
}
/* NOLINTEND(misc-no-recursion) */

void link_order_files(struct link_selection *selection) {
    selection->kernel->files = (link_file_list){0};
    selection->listed_files = selection->listed_macros = (struct link_table){0};
    WEFT_EACH(candidate, selection->all)
        (*candidate)->is_listed = false;
    WEFT_EACH(candidate, selection->all)
        append(selection, *candidate);
}

struct definition {
    const struct candidate *input;
    const struct link_source *file;
    struct weft_digest value;
    bool is_default; /* its file tests the macro too */
};

static struct definition definition_in(struct linker *linker, const struct candidate *candidate,
                                       struct link_name macro) {
    struct definition definition = {.input = candidate};
    EACH_NAME(name, candidate, defined) {
        if (!definition.file && link_same_names(*name, macro)) {
            definition.file = *member;
            definition.value = link_digest_tokens(linker, name->start, strchrnul(name->start, '\n'));
        }
    }
    EACH_NAME(name, candidate, tested)
        definition.is_default |= link_same_names(*name, macro);
    return definition;
}

static bool has_module_between(const struct link_input *first, const struct link_input *last) {
    for (; first <= last; first++)
        if (first->source && first->source->outline.modules.count)
            return true;
    return false;
}

/* Definitions that stand together ahead of several kernels cannot each reach their own. */
static void report_conflict(const struct link_selection *selection, const struct candidate *user,
                            struct link_name macro, struct definition first, struct definition second) {
    struct linker *linker = selection->linker;
    const char *conflict =
        link_format(linker, "%s uses the macro %.*s, which %s and %s define differently",
                    user->input->source->shown, LINK_SHOW(macro), first.file->shown, second.file->shown);
    if (selection->design->kernels.count > 1 && !has_module_between(first.input->input, second.input->input))
        link_fail(linker,
                  "%s; have each source include its own, or keep each kernel's files in a folder of its own",
                  conflict);
    link_warn(linker, "%s; the order of the files decides", conflict);
}

static void check_macro(const struct link_selection *selection, const struct candidate *user,
                        struct link_name macro) {
    candidate_list providers = providers_of(&selection->by_macro, macro);
    struct definition first = {0};
    WEFT_EACH(candidate, providers) {
        if (!(*candidate)->is_chosen)
            continue;
        struct definition next = definition_in(selection->linker, *candidate, macro);
        if (first.file && first.is_default == next.is_default &&
            memcmp(&first.value, &next.value, sizeof next.value) != 0) {
            report_conflict(selection, user, macro, first, next);
            return;
        }
        first = first.file ? first : next;
    }
}

/* An archive's files are in the order that its component gives. */
void link_check_macros(const struct link_selection *selection) {
    WEFT_EACH(user, selection->chosen)
        EACH_NAME(name, *user, expanded)
            if (!(*user)->input->location.archive && !link_lookup(&(*user)->macros, *name))
                check_macro(selection, *user, *name);
}
