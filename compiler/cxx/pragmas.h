/* Vitis's pragmas. Clang knows none of them, so each becomes a call of PRAGMA_MARK, which evaluates its
   numbers and its variable where it stands: in a template, once for each instance. */
#ifndef WEFT_COMPILER_CXX_PRAGMAS_H
#define WEFT_COMPILER_CXX_PRAGMAS_H

#include "compiler/support/containers.h"

#define PRAGMA_MARK "__weft_pragma"

/* The mark's operands. A number that is not given is NO_NUMBER. */
enum {
    MARK_INDEX,
    MARK_VARIABLE,
    MARK_FIRST_NUMBER,
    PRAGMA_NUMBERS = 2,
    NO_NUMBER = -1,
};

enum pragma_kind {
#define FOLLOWED(kind, ...) PRAGMA_##kind,
#define IGNORED(...)
#include "compiler/cxx/pragmas.def"
#undef FOLLOWED
#undef IGNORED
    PRAGMA_IGNORED,
};

/* `key=value`, or a bare word, whose value is what it expands to. */
struct pragma_option {
    const char *key, *value;
    bool is_bare, is_used;
};

struct pragma {
    enum pragma_kind kind;
    const char *name;   /* in lower case */
    const char *reason; /* why it is ignored */
    const char *file;
    unsigned line;
    WEFT_VECTOR(struct pragma_option) options;
};

/* NULL unless the line is a pragma for HLS. */
struct pragma *parse_pragma(const char *line);
/* A line for the preprocessor, in which only the values can expand; and the way back from its result. */
const char *values_to_expand(const struct pragma *pragma);
void take_expanded_values(struct pragma *pragma, char *line);
/* The call that stands for the pragma, as an expression. weft_prelude.h declares what it needs. */
const char *mark_for(struct pragma *pragma, size_t index, bool is_cxx);

/* Both ignore case, and record that the option has been used. The first returns NULL if there is none. */
const char *pragma_value(struct pragma *pragma, const char *key);
/* Whether the word stands alone, or as the value of `key`. With `key` equal to it, it must be `true`. */
bool pragma_says(struct pragma *pragma, const char *key, const char *word);

#endif
