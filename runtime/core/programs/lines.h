/* From an instruction to the source. */
#ifndef WEFT_LINES_H
#define WEFT_LINES_H

#include "runtime/core/programs/program.h"

/* NULL if the line is not known. */
const struct weft_source_line *weft_line_at(const struct weft_binary *binary, uint32_t pc);

/* Sets the flag of each word of the program whose line is known. */
void weft_lines_mark(const struct weft_binary *binary, bool *has_line, size_t words);

/* Such as "line 12" or "filter.h:7"; else the address. */
struct weft_source_location {
    char text[160];
};
struct weft_source_location weft_line_name(const struct weft_source_line *line);
struct weft_source_location weft_line_locate(const struct weft_binary *binary, uint32_t pc);

/* The line's text without its indent, and its length, which is 0 if the program does not hold it. */
const char *weft_line_text(cl_program program, const struct weft_source_line *line, size_t *length);

#endif
