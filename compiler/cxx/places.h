/* Follows preprocessed C++ just far enough to tell where a statement may be inserted. */
#ifndef WEFT_COMPILER_CXX_PLACES_H
#define WEFT_COMPILER_CXX_PLACES_H

#include "compiler/support/containers.h"

enum place {
    OUTSIDE_CODE,
    AMONG_STATEMENTS,
    BEFORE_BODY, /* of a statement such as `for`, where a statement more would take the body's place */
};

/* Starts zeroed. */
struct scanner {
    WEFT_VECTOR(bool) holds_code; /* for each open brace */
    /* Of the text since the last brace or semicolon. */
    bool is_started, declares_class, has_arrow, ends_head, awaits_body, word_awaited_body;
};

/* Takes a line that is no directive. */
void scan_line(struct scanner *scanner, const char *line);
enum place current_place(const struct scanner *scanner);

#endif
