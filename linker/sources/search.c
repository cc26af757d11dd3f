/* The search path for headers and data files. Among the files that it finds, a kernel's own come first. */
#include "linker/sources/sources.h"

#include <sys/param.h>
#include <sys/stat.h>

struct search {
    struct linker *linker;
    const struct link_design *design;
    const struct link_kernel *kernel;
    const char *name;
    struct link_location user; /* of the file that has the name */
    struct link_match best;
    unsigned affinity;
};

static bool is_out_of_reach(const struct search *search, struct link_location location) {
    return location.archive && location.archive != search->kernel->home.archive &&
           location.archive != search->user.archive;
}

static bool is_file(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

/* Of those with the most affinity, the first wins. Returns whether the file is there. */
static bool consider(struct search *search, const char *path, unsigned least_affinity, bool is_explicit) {
    if (!is_file(path))
        return false;
    struct link_location location = link_locate(search->linker, search->design->archives, path);
    unsigned affinity = MAX(link_affinity(search->design, search->kernel, location), least_affinity);
    if (is_out_of_reach(search, location))
        return false;
    if (!search->best.path || affinity > search->affinity) {
        search->best = (struct link_match){.path = path, .is_foreign = !affinity, .is_explicit = is_explicit};
        search->affinity = affinity;
    }
    return true;
}

static const char *path_in(struct linker *linker, const char *folder, const char *name) {
    size_t length = strlen(folder);
    if (*name == '/' || !length || !strcmp(folder, "."))
        return name;
    return link_format(linker, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
}

/* Among the files that the command line or an archive lists, takes the one nearest to its user. */
static struct link_match nearest_listed(const struct search *search, const char *name) {
    struct link_match found = {0};
    struct link_name end = link_name_of(link_format(search->linker, "/%s", name));
    size_t best_score = 0;
    WEFT_EACH(input, search->design->inputs) {
        if (input->kind == LINK_SOURCE || input->kind == LINK_CORE ||
            !link_ends_with(input->location.path, end) || is_out_of_reach(search, input->location))
            continue;
        size_t score = (size_t)link_affinity(search->design, search->kernel, input->location) * PATH_MAX +
                       link_common_folders(search->user, input->location);
        /* Of those below the user's folder, the one in that folder itself is the nearest. */
        score = 2 * score + link_in_same_folder(input->location, search->user);
        if (!found.path || score > best_score) {
            found = (struct link_match){.path = input->path};
            best_score = score;
        } else if (score == best_score) {
            found.alternative = input->path;
        }
    }
    return found;
}

static void consider_listed(struct search *search, struct link_match listed) {
    if (listed.path && consider(search, listed.path, 0, true) && search->best.path == listed.path)
        search->best.alternative = listed.alternative;
}

/* A file that was named along with the sources beside it is theirs. One that lies apart was named for all. */
static bool lies_apart(const struct search *search, const char *path) {
    struct link_location location = link_locate(search->linker, search->design->archives, path);
    WEFT_EACH(input, search->design->inputs)
        if (input->kind == LINK_SOURCE && link_in_same_folder(input->location, location))
            return false;
    return link_affinity(search->design, search->kernel, location);
}

static void look_in_named_folders(struct search *search) {
    for (size_t i = 0; i < search->linker->request->include_count; i++)
        consider(search, path_in(search->linker, search->linker->request->includes[i], search->name), 0,
                 true);
}

struct link_match link_find_file(struct linker *linker, const struct link_design *design,
                                 const struct link_kernel *kernel, const struct link_source *user,
                                 const char *name, bool is_data) {
    struct search search = {linker, design, kernel, name, user ? user->location : kernel->home, {0}, 0};
    struct link_match listed = nearest_listed(&search, link_normalize(linker, name));
    const char *beside = user ? path_in(linker, link_folder_of(linker, user->path), name) : NULL;
    beside = beside && is_file(beside) ? beside : NULL;
    if (listed.path && beside && !search.user.archive) {
        bool is_apart = lies_apart(&search, listed.path) &&
                        strcmp(link_locate(linker, design->archives, listed.path).path,
                               link_locate(linker, design->archives, beside).path) != 0;
        if (is_apart && !is_data && !linker->request->include_count)
            link_warn(linker, "%s includes %s, which lies beside it, and not %s; use -I to prefer that one",
                      user->shown, beside, link_shown_path(linker, listed.path));
        if (!is_apart || !is_data)
            listed.path = NULL;
    }
    if (!is_data)
        look_in_named_folders(&search);
    consider_listed(&search, listed);
    if (is_data)
        look_in_named_folders(&search);
    if (beside && consider(&search, beside, 1, true))
        return search.best;
    WEFT_EACH(folder, design->folders)
        consider(&search, path_in(linker, *folder, name), 0, false);
    consider(&search, name, 0, true);
    /* Vivado knows a project's memory files by their names alone. */
    if (is_data && !search.best.path)
        consider_listed(&search, nearest_listed(&search, basename(name)));
    return search.best;
}
