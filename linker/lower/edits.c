/* Gathers the passes' edits, and makes the new text in one go. */
#include "linker/lower/passes.h"

#include <stdlib.h>

void link_replace(struct link_lowering *lowering, const char *start, const char *end,
                  const char *replacement) {
    assert(start <= end && !strchr(replacement, '\n'));
    size_t order = lowering->edits.count;
    *LINK_APPEND(lowering->linker, lowering->edits) = (struct link_edit){start, end, replacement, order};
}

/* The body of an `if` or a loop cannot simply go. */
void link_leave_out(struct link_lowering *lowering, const struct link_node *node) {
    enum link_node_kind holder = (node - node->parent)->kind;
    bool is_in_list = holder == LINK_NODE_UNIT || holder == LINK_NODE_BLOCK || holder == LINK_NODE_SUBROUTINE;
    link_replace(lowering, node->start, node->end, is_in_list ? "" : "begin end");
}

void link_add_item(struct link_lowering *lowering, const struct link_node *unit, const char *item) {
    const char *end = unit->start;
    LINK_EACH_CHILD(child, unit)
        end = child->end;
    link_replace(lowering, end, end, link_format(lowering->linker, " %s ", item));
}

/* An insertion comes before a replacement at the same place, and a longer replacement before a shorter. */
static int compare_edits(const void *left, const void *right) {
    const struct link_edit *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    if (a->end != b->end)
        return a->end == a->start || (b->end != b->start && a->end > b->end) ? -1 : 1;
    return a->order < b->order ? -1 : a->order > b->order;
}

const char *link_apply_edits(struct link_lowering *lowering) {
    if (!lowering->edits.count)
        return lowering->text;
    qsort(lowering->edits.items, lowering->edits.count, sizeof *lowering->edits.items, compare_edits);
    struct weft_writer *out = link_buffer(lowering->linker);
    const char *rest = lowering->text;
    WEFT_EACH(edit, lowering->edits) {
        if (edit->start < rest)
            continue;
        weft_put_raw(out, rest, (size_t)(edit->start - rest));
        weft_put_raw(out, edit->replacement, strlen(edit->replacement));
        link_put_blanked(out, edit->start, edit->end);
        rest = edit->end;
    }
    weft_put_raw(out, rest, strlen(rest));
    return link_text(lowering->linker, out);
}

const char *link_one_line(struct link_lowering *lowering, const char *start, const char *end) {
    struct weft_writer *out = link_buffer(lowering->linker);
    struct link_lexer lexer = {.next = start, .end = end};
    LINK_EACH_TOKEN(token, lexer) {
        weft_print(out, "%s%.*s%s", token.start > start ? " " : "", (int)(token.end - token.start),
                   token.start, *token.start == '\\' ? " " : "");
        start = token.end;
    }
    return link_text(lowering->linker, out);
}

struct link_place link_place_of(const struct link_lowering *lowering, const char *position) {
    unsigned long lines = 0;
    for (const char *end = position; (end = memrchr(lowering->text, '\n', (size_t)(end - lowering->text)));
         lines++) {
        const char *before = memrchr(lowering->text, '\n', (size_t)(end - lowering->text));
        const char *line = before ? before + 1 : lowering->text;
        line += strspn(line, " \t");
        if (!link_starts_with(line, LINK_LINE_MARK))
            continue;
        char *file = NULL;
        unsigned long first = strtoul(line + strlen(LINK_LINE_MARK), &file, 10);
        file += strspn(file, " \"");
        return (struct link_place){{file, strcspn(file, "\"\n")}, first + lines};
    }
    return (struct link_place){link_name_of(""), lines + 1};
}

const char *link_place_text(const struct link_lowering *lowering, struct link_place place) {
    return link_format(lowering->linker, "%.*s:%lu", LINK_SHOW(place.file), place.line);
}
