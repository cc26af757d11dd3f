/* Looks things up in a program's line table. */
#include "runtime/core/programs/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static bool is_in_program_source(const struct weft_source_line *line) {
    return strcmp(line->file, "<source>") == 0;
}

const struct weft_source_line *weft_line_at(const struct weft_binary *binary, uint32_t pc) {
    uint32_t below = 0, above = binary->line_count;
    while (below < above) {
        uint32_t middle = below + (above - below) / 2;
        if (binary->lines[middle].address <= pc)
            below = middle + 1;
        else
            above = middle;
    }
    return below && binary->lines[below - 1].line ? &binary->lines[below - 1] : NULL;
}

void weft_lines_mark(const struct weft_binary *binary, bool *has_line, size_t words) {
    for (size_t word = 0; word < words; word++)
        has_line[word] = weft_line_at(binary, WEFT_ADDRESS_PROGRAM + (uint32_t)(word * sizeof(uint32_t)));
}

struct weft_source_location weft_line_name(const struct weft_source_line *line) {
    struct weft_source_location location;
    if (is_in_program_source(line))
        snprintf(location.text, sizeof location.text, "line %" PRIu32, line->line);
    else
        snprintf(location.text, sizeof location.text, "%.140s:%" PRIu32, line->file, line->line);
    return location;
}

struct weft_source_location weft_line_locate(const struct weft_binary *binary, uint32_t pc) {
    const struct weft_source_line *line = weft_line_at(binary, pc);
    if (line)
        return weft_line_name(line);
    struct weft_source_location location;
    snprintf(location.text, sizeof location.text, "pc 0x%08" PRIx32, pc);
    return location;
}

const char *weft_line_text(cl_program program, const struct weft_source_line *line, size_t *length) {
    *length = 0;
    if (!line || !program->source || !is_in_program_source(line))
        return "";
    const char *start = program->source, *end = start + program->source_bytes;
    for (uint32_t number = 1; number < line->line; number++) {
        start = memchr(start, '\n', (size_t)(end - start));
        if (!start++)
            return "";
    }
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    while (start + *length < end && !strchr("\r\n", start[*length]))
        ++*length;
    return start;
}
