/* Tidies jumps in the assembly text. LLVM does that only in passes that also move blocks, which must not run.
   Nothing here makes code longer, so a branch that is left alone still reaches its target. */
#include "compiler/simt/passes.h"

#include <string.h>

#define JUMP "\tj\t"
#define LABEL ".LBB"

/* A branch reaches 4 KB, and a line is at most two instructions. */
enum {
    BRANCH_REACH_LINES = 500
};

static const char *const opposites[][2] = {{"beq", "bne"},   {"blt", "bge"},   {"bltu", "bgeu"},
                                           {"beqz", "bnez"}, {"bltz", "bgez"}, {"blez", "bgtz"}};

static bool defines(const char *line, const char *label) {
    return starts_with(line, label) && line[strlen(label)] == ':';
}

static bool is_label_or_empty(const char *line) {
    return line[0] != '\t';
}

/* Whether control reaches `label` from the end of line `index` without running an instruction. */
static bool falls_into(const struct list *lines, size_t index, const char *label) {
    while (++index < lines->count && is_label_or_empty(lines->items[index]))
        if (defines(lines->items[index], label))
            return true;
    return false;
}

static bool is_in_reach(const struct list *lines, size_t index, const char *label) {
    size_t first = index > BRANCH_REACH_LINES ? index - BRANCH_REACH_LINES : 0;
    for (size_t i = first; i < lines->count && i < index + BRANCH_REACH_LINES; i++)
        if (defines(lines->items[i], label))
            return true;
    return false;
}

static const char *opposite_of(const char *line) {
    for (size_t i = 0; i < 2 * WEFT_COUNT(opposites); i++) {
        const char *name = opposites[i / 2][i % 2];
        if (line[0] == '\t' && starts_with(line + 1, name) && line[1 + strlen(name)] == '\t')
            return opposites[i / 2][1 - i % 2];
    }
    return NULL;
}

/* Turns a branch over the jump at `index` into the opposite branch to the jump's target. */
static bool merge_with_branch(struct list *lines, size_t index, const char *target) {
    size_t before = index - 1;
    while (before && is_label_or_empty(lines->items[before]) && !starts_with(lines->items[before], LABEL))
        before--;
    const char *branch = lines->items[before], *opposite = opposite_of(branch);
    const char *over = opposite ? strstr(branch, LABEL) : NULL;
    if (!over || !falls_into(lines, index, over) || !is_in_reach(lines, index, target))
        return false;
    const char *operands = strchr(branch + 1, '\t');
    lines->items[before] = format_text("\t%s%.*s%s", opposite, (int)(over - operands), operands, target);
    return true;
}

struct weft_writer remove_needless_jumps(struct list lines) {
    /* Backwards, since a jump may lead over one that is itself needless. */
    for (size_t i = lines.count; i-- > 1;) {
        const char *line = lines.items[i];
        if (starts_with(line, JUMP LABEL) &&
            (falls_into(&lines, i, line + strlen(JUMP)) || merge_with_branch(&lines, i, line + strlen(JUMP))))
            lines.items[i] = "";
    }
    struct weft_writer text = {0};
    for (size_t i = 0; i < lines.count; i++)
        append_text(&text, "%s\n", (const char *)lines.items[i]);
    return text;
}
