/* Finds the file that a kernel means by a name. Where several kernels are linked, a file belongs to those
   whose top modules lie nearest to it in the tree of folders, and a file in an archive to that archive's. */
#include "linker/design/design.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/stat.h>

struct link_place link_place_of(struct link_job *job, const struct link_design *design, const char *path) {
    LINK_EACH(archive, design->archives)
        if (!strncmp(path, archive->folder, strlen(archive->folder)) && path[strlen(archive->folder)] == '/')
            return (struct link_place){
                link_format(job, "%s%s", archive->place, link_normalize(job, path + strlen(archive->folder))),
                archive->folder};
    const char *folder = link_folder_of(job, path);
    char *real = realpath(*folder ? folder : ".", NULL);
    return (struct link_place){
        link_format(job, "%s/%s", real ? (char *)link_keep(job, real, free) : folder, basename(path)), NULL};
}

size_t link_common_folders(struct link_place a, struct link_place b) {
    size_t count = 0;
    for (size_t i = 0; a.path[i] && a.path[i] == b.path[i]; i++)
        count += a.path[i] == '/';
    return count;
}

bool link_are_neighbours(struct link_place a, struct link_place b) {
    size_t length = (size_t)(basename(a.path) - a.path);
    return length == (size_t)(basename(b.path) - b.path) && !strncmp(a.path, b.path, length);
}

unsigned link_claim(const struct link_design *design, const struct link_kernel *kernel,
                    struct link_place place) {
    if (place.archive)
        return place.archive == kernel->home.archive ? LINK_STRONGEST_CLAIM : 0;
    size_t own = link_common_folders(kernel->home, place);
    unsigned claim = 1;
    LINK_EACH(other, design->kernels) {
        size_t theirs = link_common_folders(other->home, place);
        if (theirs > own)
            return 0;
        claim += theirs < own;
    }
    return claim;
}

struct search {
    struct link_job *job;
    const struct link_design *design;
    const struct link_kernel *kernel;
    const char *name;
    struct link_place user; /* of the file that has the name */
    struct link_found best;
    unsigned claim;
};

static bool is_out_of_reach(const struct search *search, struct link_place place) {
    return place.archive && place.archive != search->kernel->home.archive &&
           place.archive != search->user.archive;
}

static bool is_file(const char *path) {
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode);
}

/* The first of the strongest claim wins. Returns whether the file is there. */
static bool consider(struct search *search, const char *path, unsigned least_claim, bool is_offered) {
    if (!is_file(path))
        return false;
    struct link_place place = link_place_of(search->job, search->design, path);
    unsigned claim = MAX(link_claim(search->design, search->kernel, place), least_claim);
    if (is_out_of_reach(search, place))
        return false;
    if (!search->best.path || claim > search->claim) {
        search->best = (struct link_found){.path = path, .is_anothers = !claim, .is_offered = is_offered};
        search->claim = claim;
    }
    return true;
}

static const char *path_in(struct link_job *job, const char *folder, const char *name) {
    size_t length = strlen(folder);
    if (*name == '/' || !length || !strcmp(folder, "."))
        return name;
    return link_format(job, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
}

static void look_in(struct search *search, const char *folder, bool is_offered) {
    consider(search, path_in(search->job, folder, search->name), 0, is_offered);
}

static bool ends_in(const char *path, const char *name) {
    size_t length = strlen(name), whole = strlen(path);
    return whole > length && path[whole - length - 1] == '/' && !strcmp(path + whole - length, name);
}

/* Among the files that the command line or an archive lists, takes the one nearest to its user. */
static struct link_found nearest_listed(const struct search *search, const char *name) {
    struct link_found found = {0};
    size_t best_score = 0;
    LINK_EACH(input, search->design->inputs) {
        if (input->kind == LINK_SOURCE || !ends_in(input->place.path, name) ||
            is_out_of_reach(search, input->place))
            continue;
        size_t score = (size_t)link_claim(search->design, search->kernel, input->place) * PATH_MAX +
                       link_common_folders(search->user, input->place);
        /* Of those below the user's folder, the one in that folder itself is the nearest. */
        score = 2 * score + link_are_neighbours(input->place, search->user);
        if (!found.path || score > best_score) {
            found = (struct link_found){.path = input->path};
            best_score = score;
        } else if (score == best_score) {
            found.rival = input->path;
        }
    }
    return found;
}

static void consider_listed(struct search *search, struct link_found listed) {
    if (listed.path && consider(search, listed.path, 0, true) && search->best.path == listed.path)
        search->best.rival = listed.rival;
}

/* A file that was named along with the sources beside it is theirs. One that lies apart was named for all. */
static bool lies_apart(const struct search *search, const char *path) {
    struct link_place place = link_place_of(search->job, search->design, path);
    LINK_EACH(input, search->design->inputs)
        if (input->kind == LINK_SOURCE && link_are_neighbours(input->place, place))
            return false;
    return link_claim(search->design, search->kernel, place);
}

static void look_in_named_folders(struct search *search) {
    for (size_t i = 0; i < search->job->request->include_count; i++)
        look_in(search, search->job->request->includes[i], true);
}

struct link_found link_find_file(struct link_job *job, const struct link_design *design,
                                 const struct link_kernel *kernel, const struct link_copy *user,
                                 const char *name, bool is_data) {
    struct search search = {job, design, kernel, name, user ? user->place : kernel->home, {0}, 0};
    struct link_found listed = nearest_listed(&search, link_normalize(job, name));
    const char *beside = user ? path_in(job, link_folder_of(job, user->original), name) : NULL;
    beside = beside && is_file(beside) ? beside : NULL;
    if (listed.path && beside && !search.user.archive) {
        bool is_apart =
            lies_apart(&search, listed.path) && strcmp(link_place_of(job, design, listed.path).path,
                                                       link_place_of(job, design, beside).path) != 0;
        if (is_apart && !is_data && !job->request->include_count)
            link_warn(job, "%s includes %s, which lies beside it, and not %s; use -I to prefer that one",
                      user->shown, beside, link_shown_path(job, listed.path));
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
    LINK_EACH(folder, design->folders)
        look_in(&search, *folder, false);
    look_in(&search, ".", true);
    /* Vivado knows a project's memory files by their names alone. */
    if (is_data && !search.best.path)
        consider_listed(&search, nearest_listed(&search, basename(name)));
    return search.best;
}
