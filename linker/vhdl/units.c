/* Finds the design units in VHDL files, and which need which. A unit is found by its name, so nobody has to
   say which library a file is for; the library only decides between units of one name. */
#include "linker/vhdl/entities.h"

#include "linker/vhdl/vhdl.h"

#include <limits.h>

static void add_unit(struct linker *linker, struct link_vhdl *vhdl, struct vhdl_file *file,
                     struct vhdl_unit unit) {
    struct vhdl_unit *kept = link_allocate(linker, sizeof *kept);
    *kept = unit;
    struct link_name name = file->tokens.items[unit.name].folded;
    if (!link_lookup(&vhdl->units, name))
        link_insert(linker, &vhdl->units, name, link_allocate(linker, sizeof(vhdl_units)));
    *LINK_APPEND(linker, *(vhdl_units *)link_lookup(&vhdl->units, name)) = kept;
    *LINK_APPEND(linker, file->units) = kept;
}

static void find_units(struct linker *linker, struct link_vhdl *vhdl, struct vhdl_file *file) {
    for (size_t i = 0; i < file->tokens.count; i++) {
        if (i && !vhdl_is(file, i - 1, ";"))
            continue;
        if ((vhdl_is(file, i, "entity package context") && vhdl_is(file, i + 2, "is")) ||
            (vhdl_is(file, i, "configuration") && vhdl_is(file, i + 2, "of")))
            add_unit(linker, vhdl, file, (struct vhdl_unit){file, i + 1, vhdl_is(file, i, "entity"), false});
        else if (vhdl_is(file, i, "package") && vhdl_is(file, i + 3, "is"))
            add_unit(linker, vhdl, file, (struct vhdl_unit){file, i + 2, false, true});
        else if (vhdl_is(file, i, "architecture") && vhdl_is(file, i + 4, "is"))
            add_unit(linker, vhdl, file, (struct vhdl_unit){file, i + 3, false, true});
    }
}

static void find_libraries(struct linker *linker, struct link_vhdl *vhdl, const struct vhdl_file *file) {
    bool is_in_clause = false;
    for (size_t i = 0; i < file->tokens.count; i++) {
        if (vhdl_is(file, i, "library ;"))
            is_in_clause = vhdl_is(file, i, "library");
        else if (is_in_clause && !vhdl_is(file, i, "ieee std ,"))
            link_set_add(linker, &vhdl->libraries, file->tokens.items[i].folded);
    }
}

struct link_vhdl *vhdl_of(struct linker *linker, struct link_design *design) {
    if (design->extras.translator)
        return design->extras.translator;
    struct link_vhdl *vhdl = design->extras.translator = link_allocate(linker, sizeof *vhdl);
    link_set_add(linker, &vhdl->libraries, link_name_of("work"));
    WEFT_EACH(input, design->extras.vhdl) {
        struct vhdl_file *file = link_allocate(linker, sizeof *file);
        const struct weft_writer *contents = link_read(linker, input->path);
        bool is_encrypted = !strncmp((const char *)contents->data, "XlxV", 4);
        file->input = input;
        file->shown = link_name_for_tools(linker, input->path);
        file->text = is_encrypted ? "" : link_decode(linker, contents, input->path);
        if (is_encrypted || strstr(file->text, "`protect begin_protected")) {
            *LINK_APPEND(linker, design->unusable) = file->shown;
            continue;
        }
        vhdl_cut_tokens(linker, file);
        find_units(linker, vhdl, file);
        find_libraries(linker, vhdl, file);
        *LINK_APPEND(linker, vhdl->files) = file;
    }
    return vhdl;
}

static bool is_within_reach(struct vhdl_scope scope, const struct vhdl_file *file) {
    return !file->input->location.archive || file->input->location.archive == scope.kernel->home.archive;
}

/* How surely the file is for the library: as it was declared, or as the names of its folders suggest. */
static size_t fit_to_library(struct linker *linker, const struct vhdl_file *file, struct link_name library) {
    if (!library.length)
        return 0;
    if (file->input->library)
        return link_is_among(library, file->input->library, strncasecmp) ? 2 : 0;
    return strcasestr(file->input->location.path, link_format(linker, "/%.*s/", LINK_SHOW(library))) != NULL;
}

const struct vhdl_unit *vhdl_find_unit(struct vhdl_scope scope, const struct vhdl_file *user,
                                       struct link_name library, struct link_name name) {
    const vhdl_units *units = link_lookup(&vhdl_of(scope.linker, scope.design)->units, name);
    if (!units)
        return NULL;
    if (link_is_among(library, "work", strncmp))
        library = link_name_of(user && user->input->library ? user->input->library : "");
    const struct vhdl_unit *best = NULL, *tied = NULL;
    size_t best_score = 0;
    WEFT_EACH(unit, *units) {
        const struct vhdl_file *file = (*unit)->file;
        if ((*unit)->is_body || !is_within_reach(scope, file))
            continue;
        size_t score =
            1 + (fit_to_library(scope.linker, file, library) * 2 + (file == user)) * PATH_MAX +
            link_common_folders(user ? user->input->location : scope.kernel->home, file->input->location);
        if (score > best_score) {
            best = *unit;
            best_score = score;
            tied = NULL;
        } else if (best && score == best_score && strcmp(file->text, best->file->text) != 0) {
            tied = *unit;
        }
    }
    if (tied)
        link_fail(
            scope.linker,
            "%s and %s both declare %.*s, and differ; leave one out, or name their libraries by -work in "
            "a file list",
            best->file->shown, tied->file->shown, LINK_SHOW(name));
    return best;
}

const struct vhdl_unit *vhdl_find_entity(struct vhdl_scope scope, struct link_name name) {
    const struct vhdl_unit *unit =
        vhdl_find_unit(scope, NULL, (struct link_name){0}, vhdl_fold(scope.linker, name));
    return unit && unit->is_entity ? unit : NULL;
}

bool vhdl_is_library(const struct link_vhdl *vhdl, const struct vhdl_file *file, size_t token) {
    return link_lookup(&vhdl->libraries, file->tokens.items[token].folded) && !vhdl_is(file, token - 1, ".");
}

const struct vhdl_unit *vhdl_unit_at(struct vhdl_scope scope, const struct vhdl_file *file, size_t token) {
    const struct vhdl_token *tokens = file->tokens.items;
    if (token > 1 && vhdl_is(file, token - 1, ".") &&
        vhdl_is_library(vhdl_of(scope.linker, scope.design), file, token - 2))
        return vhdl_find_unit(scope, file, tokens[token - 2].folded, tokens[token].folded);
    bool is_instance = vhdl_is(file, token + 1, "generic port") && vhdl_is(file, token + 2, "map");
    bool is_bodys_own = vhdl_is(file, token - 1, "of body") && vhdl_is(file, token + 1, "is");
    /* After `use LIBRARY.all`, a unit needs no prefix. */
    bool is_bare = vhdl_is(file, token - 1, "use entity new") &&
                   !vhdl_is_library(scope.design->extras.translator, file, token);
    return is_instance || is_bodys_own || is_bare
               ? vhdl_find_unit(scope, file, link_name_of("work"), tokens[token].folded)
               : NULL;
}

static void add_file(struct linker *linker, vhdl_files *files, struct link_table *added,
                     const struct vhdl_file *file) {
    if (link_set_add(linker, added, link_name_of(file->input->location.path)))
        *LINK_APPEND(linker, *files) = file;
}

vhdl_files vhdl_files_for(struct vhdl_scope scope, const struct vhdl_unit *top) {
    const struct link_vhdl *vhdl = vhdl_of(scope.linker, scope.design);
    vhdl_files files = {0};
    struct link_table added = {0};
    add_file(scope.linker, &files, &added, top->file);
    for (size_t i = 0; i < files.count; i++) {
        const struct vhdl_file *file = files.items[i];
        for (size_t token = 0; token < file->tokens.count; token++) {
            const struct vhdl_unit *used = vhdl_unit_at(scope, file, token);
            if (used)
                add_file(scope.linker, &files, &added, used->file);
        }
        WEFT_EACH(unit, file->units)
            WEFT_EACH(body,
                      *(vhdl_units *)link_lookup(&vhdl->units, file->tokens.items[(*unit)->name].folded))
                if ((*body)->is_body && is_within_reach(scope, (*body)->file) &&
                    vhdl_unit_at(scope, (*body)->file, (*body)->name) == *unit)
                    add_file(scope.linker, &files, &added, (*body)->file);
    }
    /* Of an entity's architectures, the one that was given last counts. */
    vhdl_files ordered = {0};
    WEFT_EACH(file, vhdl->files)
        if (link_lookup(&added, link_name_of((*file)->input->location.path)))
            *LINK_APPEND(scope.linker, ordered) = *file;
    return ordered;
}

bool link_vhdl_declares(struct linker *linker, struct link_design *design, const struct link_kernel *kernel,
                        const char *entity) {
    return design->extras.vhdl.count &&
           vhdl_find_entity((struct vhdl_scope){linker, design, kernel}, link_name_of(entity));
}

bool link_vhdl_instantiates(struct linker *linker, struct link_design *design,
                            const struct link_kernel *kernel, const char *module) {
    const char *folded = vhdl_fold(linker, link_name_of(module)).start;
    const struct link_vhdl *vhdl = vhdl_of(linker, design);
    WEFT_EACH(file, vhdl->files)
        for (size_t i = 0; i < (*file)->tokens.count; i++)
            if (vhdl_is(*file, i + 2, "map") && vhdl_is(*file, i, folded) &&
                is_within_reach((struct vhdl_scope){linker, design, kernel}, *file))
                return true;
    return false;
}

const char *link_vhdl_root(struct linker *linker, struct link_design *design,
                           const struct link_kernel *kernel) {
    struct vhdl_scope scope = {linker, design, kernel};
    const struct link_vhdl *vhdl = vhdl_of(linker, design);
    const struct vhdl_unit *best = NULL;
    size_t most = 0;
    WEFT_EACH(file, vhdl->files) {
        WEFT_EACH(unit, (*file)->units) {
            if (!(*unit)->is_entity || !is_within_reach(scope, *file) ||
                !vhdl_members_of(linker, *unit, "port").count)
                continue;
            /* Within a file, an entity follows those that it uses. */
            size_t count = vhdl_files_for(scope, *unit).count;
            if (count > most || (best && count == most && best->file == *file)) {
                most = count;
                best = *unit;
            }
        }
    }
    return best ? vhdl_text_of(linker, best->file, best->name) : NULL;
}
