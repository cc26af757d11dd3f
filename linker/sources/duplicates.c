/* Finds what is declared twice among one kernel's own files. Identical copies are dropped, and conflicting
   ones are refused. */
#include "linker/sources/sources.h"
#include "linker/verilog/hierarchy.h"
#include "linker/verilog/tokens.h"

/* A second file with the same guard would be skipped in silence, leaving the first one's macros. */
static const char *find_shared_guard(struct linker *linker, const struct link_design *design,
                                     const struct link_kernel *kernel, const char *text) {
    struct link_table guards = {0};
    for (const char *line = text; (line = strstr(line, LINK_LINE_MARK)); line++) {
        const char *name = line + strcspn(line, "\"\n");
        const struct link_source *source =
            *name == '"' ? link_lookup(&design->sources_by_shown,
                                       (struct link_name){name + 1, strcspn(name + 1, "\"")})
                         : NULL;
        if (!source || !source->outline.guard.length)
            continue;
        link_insert(linker, &guards, source->outline.guard, source);
        const struct link_source *first = link_lookup(&guards, source->outline.guard);
        if (memcmp(&first->outline.digest, &source->outline.digest, sizeof(struct weft_digest)) != 0)
            return link_format(linker,
                               "kernel %s: %s and %s differ, but the macro %.*s guards both, so the second "
                               "would be skipped; give each a guard of its own",
                               kernel->name, first->shown, source->shown, LINK_SHOW(source->outline.guard));
    }
    return NULL;
}

const char *link_drop_duplicates(struct linker *linker, const struct link_design *design,
                                 const struct link_kernel *kernel, const char *text, const char **conflict) {
    if ((*conflict = find_shared_guard(linker, design, kernel, text)))
        return NULL;
    struct weft_writer *out = link_buffer(linker);
    struct link_table seen = {0}, modules = {0};
    link_items items = link_items_of(linker, text);
    struct link_table used = link_reached_from(linker, items, link_name_of(kernel->module), true);
    WEFT_EACH(item, items) {
        bool is_copy = !link_set_add(linker, &seen, link_digest_as_name(&item->digest));
        bool is_redefinition = !is_copy && item->keyword.length && item->names.count &&
                               !link_insert(linker, &modules, item->names.items[0], item);
        if (is_redefinition && link_lookup(&used, item->names.items[0]) &&
            !link_lookup(&design->extras.library_sources, item->file)) {
            const struct link_item *first = link_lookup(&modules, item->names.items[0]);
            *conflict =
                link_format(linker,
                            "kernel %s: %.*s and %.*s both define %.*s %.*s, and differ; leave one out, "
                            "rename it, or keep each kernel's files in a folder of its own",
                            kernel->name, LINK_SHOW(first->file), LINK_SHOW(item->file),
                            LINK_SHOW(item->keyword), LINK_SHOW(item->names.items[0]));
            return NULL;
        }
        if (is_copy || is_redefinition) {
            weft_put_raw(out, text, (size_t)(item->start - text));
            link_put_blanked(out, item->start, item->end);
            text = item->end;
        }
    }
    weft_put_raw(out, text, strlen(text));
    return link_text(linker, out);
}
