/* GHDL gets copies of the files in which every library is `work`. Their lines keep their numbers. */
#include "linker/vhdl/entities.h"

#define STAGED_PREFIX "vhdl/weft-source-"
#define STAGED_SUFFIX ".vhd"
/* Vivado's templates use these whether or not anything in them is instantiated. */
#define VENDOR_LIBRARIES "unisim unimacro xpm"

/* Units of one name, from different libraries, are told apart by a number. NULL if it keeps its name. */
static const char *new_name(struct vhdl_scope scope, vhdl_files files, const struct vhdl_unit *unit) {
    struct link_name name = unit->file->tokens.items[unit->name].folded;
    size_t earlier = 0;
    WEFT_EACH(other, *(vhdl_units *)link_lookup(&scope.design->extras.translator->units, name)) {
        if (*other == unit)
            break;
        WEFT_EACH(file, files)
            earlier += !(*other)->is_body && (*other)->file == *file;
    }
    return earlier ? link_format(scope.linker, "%.*s_of_library%zu", LINK_SHOW(name), earlier + 1) : NULL;
}

static void rename_units(struct vhdl_scope scope, vhdl_files files, struct vhdl_copy copy) {
    const struct vhdl_file *file = copy.file;
    struct link_table own = {0};
    WEFT_EACH(unit, file->units) {
        const struct vhdl_unit *primary = (*unit)->is_body ? vhdl_unit_at(scope, file, (*unit)->name) : *unit;
        const char *name = primary ? new_name(scope, files, primary) : NULL;
        if (name)
            link_insert(scope.linker, &own, file->tokens.items[(*unit)->name].folded, name);
    }
    for (size_t i = 0; i < file->tokens.count; i++) {
        const struct vhdl_unit *used = vhdl_unit_at(scope, file, i);
        copy.replacements[i] =
            used ? new_name(scope, files, used) : link_lookup(&own, file->tokens.items[i].folded);
    }
}

static void join_libraries(struct vhdl_scope scope, struct vhdl_copy copy) {
    const struct vhdl_file *file = copy.file;
    bool is_in_clause = false;
    for (size_t i = 0; i < file->tokens.count; i++) {
        is_in_clause = vhdl_is(file, i, "library") || (is_in_clause && !vhdl_is(file, i, ";"));
        if (!vhdl_is_library(scope.design->extras.translator, file, i))
            continue;
        bool is_prefix = vhdl_is(file, i + 1, ".") && i + 2 < file->tokens.count;
        if (is_in_clause) {
            /* A context may not name `work` in such a clause. */
            copy.replacements[i] = "std";
        } else if (is_prefix &&
                   (vhdl_unit_at(scope, file, i + 2) || vhdl_is(file, i - 1, "use entity context"))) {
            bool is_vendors = vhdl_is(file, i, VENDOR_LIBRARIES) && vhdl_is(file, i - 1, "use") &&
                              !vhdl_unit_at(scope, file, i + 2);
            copy.replacements[i] = is_vendors ? "std" : "work";
            if (is_vendors)
                copy.replacements[i + 2] = "standard";
        }
    }
}

static void find_data_files(struct vhdl_scope scope, struct vhdl_copy copy) {
    for (size_t i = 0; i < copy.file->tokens.count; i++) {
        struct link_name text = copy.file->tokens.items[i].text;
        if (*text.start != '"' || text.length < 2 || !memchr(text.start, '.', text.length))
            continue;
        const char *path = vhdl_find_data(
            scope, copy.file, link_format(scope.linker, "%.*s", (int)text.length - 2, text.start + 1));
        if (path && !strchr(path, '"'))
            copy.replacements[i] = link_format(scope.linker, "\"%s\"", path);
    }
}

static const char *text_of_copy(struct linker *linker, struct vhdl_copy copy) {
    struct weft_writer *out = link_buffer(linker);
    const char *rest = copy.file->text;
    for (size_t i = 0; i < copy.file->tokens.count; i++) {
        struct link_name text = copy.file->tokens.items[i].text;
        if (!copy.replacements[i])
            continue;
        weft_put_raw(out, rest, (size_t)(text.start - rest));
        weft_print(out, "%s", copy.replacements[i]);
        rest = text.start + text.length;
    }
    weft_put_raw(out, rest, strlen(rest));
    return link_text(linker, out);
}

link_strings vhdl_stage(struct vhdl_scope scope, const struct vhdl_unit *entity, vhdl_files files,
                        vhdl_members generics, const struct vhdl_value *values) {
    struct linker *linker = scope.linker;
    link_strings words = {0};
    WEFT_EACH(file, files) {
        struct vhdl_copy copy = {
            *file, link_allocate(linker, ((*file)->tokens.count + 1) * sizeof *copy.replacements)};
        rename_units(scope, files, copy);
        join_libraries(scope, copy);
        find_data_files(scope, copy);
        if (*file == entity->file)
            vhdl_set_generics(scope, files, copy, generics, values);
        const char *name = link_format(linker, STAGED_PREFIX "%zu" STAGED_SUFFIX, words.count);
        const char *path = link_write_text(linker, name, text_of_copy(linker, copy));
        *LINK_APPEND(linker, words) = path;
    }
    const char *name = new_name(scope, files, entity);
    link_add_strings(linker, &words, "-e", name ? name : vhdl_text_of(linker, entity->file, entity->name),
                     NULL);
    return words;
}

char *vhdl_restore_names(struct linker *linker, vhdl_files files, const char *text) {
    link_strings names = {0};
    WEFT_EACH(file, files)
        *LINK_APPEND(linker, names) = (*file)->shown;
    return link_replace_numbered(linker, text, STAGED_PREFIX, STAGED_SUFFIX, names);
}
