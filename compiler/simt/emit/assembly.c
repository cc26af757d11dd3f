/* Tidies the jumps in assembly text, and builds the table of source lines from it. */
#include "compiler/simt/emit/assembly.h"

#include <ctype.h>
#include <stdlib.h>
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

/* LLVM does this only in passes that also move blocks, which must not run. Nothing here makes code longer, so
   a branch that is left alone still reaches its target. */
static struct weft_writer remove_needless_jumps(struct list lines) {
    /* Backwards, since a jump may lead over one that is itself needless. */
    for (size_t i = lines.count; i-- > 1;) {
        const char *line = lines.items[i];
        if (starts_with(line, JUMP LABEL) &&
            (falls_into(&lines, i, line + strlen(JUMP)) || merge_with_branch(&lines, i, line + strlen(JUMP))))
            lines.items[i] = "";
    }
    struct weft_writer text = {0};
    EACH (char, line, lines)
        append_text(&text, "%s\n", line);
    return text;
}

/* Undoes the assembler's quoting, and returns the last string of the text. */
static char *last_string(const char *text) {
    char *string = allocate(strlen(text) + 1, 1), *end = string;
    for (bool inside = false; *text; text++) {
        if (*text == '"') {
            inside = !inside;
            end = inside ? string : end;
        } else if (*text == '\\' && isdigit((unsigned char)text[1])) {
            *end++ = (char)((text[1] - '0') << 6 | (text[2] - '0') << 3 | (text[3] - '0'));
            text += 3;
        } else if (*text == '\\') {
            static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
            const char *letter = strchr(letters, *++text);
            *end++ = *(letter ? meanings + (letter - letters) : text);
        } else if (inside) {
            *end++ = *text;
        }
    }
    *end = 0;
    return string;
}

static const char *mark_line(struct list *marks, const char *file, uint32_t line) {
    struct weft_source_line *mark = allocate(1, sizeof *mark);
    *mark = (struct weft_source_line){.line = line, .file = line ? file : ""};
    list_add(marks, mark);
    return format_text(LINE_PREFIX "%zu:", marks->count - 1);
}

static struct list mark_source_lines(char *assembly, struct list *marks) {
    struct list kept = {0}, files = {0};
    bool in_debug_section = false;
    for (char *line; (line = strsep(&assembly, "\n"));) {
        const char *text = line + strspn(line, " \t");
        if (starts_with(text, ".section") || starts_with(text, ".text"))
            in_debug_section = strstr(text, ".debug_");
        if (starts_with(text, ".file\t") && isdigit((unsigned char)text[strlen(".file\t")])) {
            list_add(&files, last_string(text));
        } else if (starts_with(text, ".loc\t")) {
            char *after_file = NULL;
            size_t file = strtoul(text + strlen(".loc\t"), &after_file, 10) - 1;
            uint32_t number = strtoul(after_file, NULL, 10);
            if (number) /* code that the optimiser merged stays with the line before it */
                list_add(&kept, mark_line(marks, file < files.count ? files.items[file] : "", number));
        } else if (!in_debug_section && *text != '#' && !starts_with(text, ".cfi_")) {
            /* All code goes in one section, so that the marks stay in order. */
            list_add(&kept, starts_with(text, ".section\t.text") ? "\t.text" : line);
            /* What follows a function may be a built-in, which has no lines. */
            if (starts_with(text, ".Lfunc_end"))
                list_add(&kept, mark_line(marks, "", 0));
        }
    }
    return kept;
}

struct weft_writer edit_assembly(char *assembly, struct list *marks) {
    return remove_needless_jumps(mark_source_lines(assembly, marks));
}

/* The marks are in the order of their addresses. The last one at an address counts. */
void set_source_lines(struct weft_binary *binary, const struct list *marks) {
    struct weft_source_line *lines = allocate(marks->count, sizeof *lines);
    uint32_t count = 0;
    EACH (struct weft_source_line, mark, *marks) {
        assert(!count || lines[count - 1].address <= mark->address);
        count -= count && lines[count - 1].address == mark->address;
        if (!count || lines[count - 1].line != mark->line || lines[count - 1].file != mark->file)
            lines[count++] = *mark;
    }
    binary->lines = lines;
    binary->line_count = count;
}
