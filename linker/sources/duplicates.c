/* Finds what is declared twice among one kernel's own files. Copies are dropped, and rivals are refused. */
#include "linker/design/design.h"
#include "linker/verilog/items.h"
#include "linker/verilog/tokens.h"

#define LINE_MARK "`line "

static bool are_alike(const struct weft_digest *a, const struct weft_digest *b) {
    return !memcmp(a, b, sizeof *a);
}

/* The second file with a guard would be skipped in silence, and its users would get the first one's macros.
 */
static const char *find_shared_guard(struct link_job *job, const struct link_design *design,
                                     const struct link_kernel *kernel, const char *text) {
    struct link_table guards = {0};
    for (const char *line = text; (line = strstr(line, LINE_MARK)); line++) {
        const char *name = line + strcspn(line, "\"\n");
        const struct link_copy *copy =
            *name == '"' ? link_look_up(&design->copies_by_shown,
                                        (struct link_name){name + 1, strcspn(name + 1, "\"")})
                         : NULL;
        if (!copy || !copy->outline.guard.length)
            continue;
        link_insert(job, &guards, copy->outline.guard, copy);
        const struct link_copy *first = link_look_up(&guards, copy->outline.guard);
        if (!are_alike(&first->outline.digest, &copy->outline.digest))
            return link_format(job,
                               "kernel %s: %s and %s differ, but the macro %.*s guards both, so the second "
                               "would be skipped; give each a guard of its own",
                               kernel->name, first->shown, copy->shown, LINK_SHOW(copy->outline.guard));
    }
    return NULL;
}

static bool is_in_hierarchy(struct link_job *job, link_items items, const char *top,
                            struct link_name wanted) {
    struct link_table by_name = {0}, reached = {0};
    LINK_LIST(const struct link_item *) pending = {0};
    LINK_EACH(item, items) {
        if (item->keyword.length && item->names.count)
            link_insert(job, &by_name, item->names.items[0], item);
        if (!item->keyword.length || link_find_module((link_items){item, 1}, link_name_of(top)))
            *LINK_APPEND(job, pending) = item;
    }
    for (size_t i = 0; i < pending.count; i++) {
        struct link_lexer lexer = {.next = pending.items[i]->start};
        for (struct link_token token;
             (token = link_next_token(&lexer)).kind && token.start < pending.items[i]->end;) {
            const struct link_item *used =
                token.kind == LINK_TOKEN_NAME ? link_look_up(&by_name, token.text) : NULL;
            if (used && link_note(job, &reached, token.text))
                *LINK_APPEND(job, pending) = used;
        }
    }
    return link_look_up(&reached, wanted);
}

const char *link_drop_copies(struct link_job *job, const struct link_design *design,
                             const struct link_kernel *kernel, const char *text, const char **clash) {
    if ((*clash = find_shared_guard(job, design, kernel, text)))
        return NULL;
    struct weft_writer *out = link_buffer(job);
    struct link_table seen = {0}, modules = {0};
    link_items items = link_items_of(job, text);
    LINK_EACH(item, items) {
        bool is_copy = !link_note(job, &seen, link_digest_as_name(&item->digest));
        bool is_rival = !is_copy && item->keyword.length && item->names.count &&
                        !link_insert(job, &modules, item->names.items[0], item);
        if (is_rival && is_in_hierarchy(job, items, kernel->module, item->names.items[0])) {
            const struct link_item *first = link_look_up(&modules, item->names.items[0]);
            *clash = link_format(job,
                                 "kernel %s: %.*s and %.*s both define %.*s %.*s, and differ; leave one out, "
                                 "rename it, or keep each kernel's files in a folder of its own",
                                 kernel->name, LINK_SHOW(first->file), LINK_SHOW(item->file),
                                 LINK_SHOW(item->keyword), LINK_SHOW(item->names.items[0]));
            return NULL;
        }
        if (is_copy || is_rival) {
            weft_put_raw(out, text, (size_t)(item->start - text));
            link_put_without_tokens(out, item->start, item->end);
            text = item->end;
        }
    }
    weft_put_raw(out, text, strlen(text));
    return link_text(job, out);
}
