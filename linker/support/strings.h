/* Strings, lists of them, and the names, numbers and paths that users write. */
#ifndef WEFT_LINKER_STRINGS_H
#define WEFT_LINKER_STRINGS_H

#include "linker/support/state.h"

#include <string.h>

typedef WEFT_VECTOR(const char *) link_strings;
/* Appends strings up to a NULL. */
void link_add_strings(struct linker *linker, link_strings *strings, ...) __attribute__((sentinel));

/* Part of a longer text. */
struct link_name {
    const char *start;
    size_t length;
};
typedef WEFT_VECTOR(struct link_name) link_names;

static inline struct link_name link_name_of(const char *text) {
    return (struct link_name){text, strlen(text)};
}

static inline bool link_same_names(struct link_name a, struct link_name b) {
    return a.length == b.length && (!a.length || !memcmp(a.start, b.start, a.length));
}

/* For "%.*s". */
#define LINK_SHOW(name) (int)(name).length, (name).start

static inline bool link_starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static inline bool link_ends_with(const char *text, struct link_name end) {
    size_t length = strlen(text);
    return length >= end.length && !memcmp(text + length - end.length, end.start, end.length);
}

/* Takes the next line off `text`, without its line feed. Returns false if none is left. */
bool link_next_line(const char **text, struct link_name *line);
/* The first 32 bits of a digest. Images' ids are made of these. */
uint32_t link_hash(const void *data, size_t bytes);

/* Whether it is one of `words`, which spaces separate, by strncmp or strncasecmp. */
bool link_is_among(struct link_name name, const char *words,
                   int (*compare)(const char *, const char *, size_t));
/* Whether the path ends in one of `extensions`, such as ".v .sv", in either case. */
bool link_has_extension(const char *path, const char *extensions);
/* Of ASCII letters, digits and underscores. */
bool link_is_identifier(const char *text);
/* As OpenCL C has them, which allows dollar signs and any script. */
bool link_is_kernel_name(const char *text);
/* Returns a copy in which `replacement` replaces each byte that is neither alphanumeric nor in `kept`. With
   `keeps_unicode`, characters beyond ASCII stay too. */
char *link_sanitize(struct linker *linker, const char *text, const char *kept, bool keeps_unicode,
                    char replacement);

/* Decimal, or hexadecimal after 0x. `what` names it in the error. */
uint32_t link_number(struct linker *linker, const char *text, const char *what);
/* Cuts `text` at each of the separators, and trims the parts. */
link_strings link_split(struct linker *linker, const char *text, const char *separators);
/* Without the white space at its ends. */
char *link_trim(struct linker *linker, const char *text);
/* Takes every `part` out of `text` itself, and returns that. */
char *link_erase(char *text, const char *part);
bool link_contains(link_strings strings, const char *wanted);
/* Windows' tools may write backslashes in a path. */
char *link_with_slashes(struct linker *linker, const char *path);
/* Without the parts "." and "", and with each ".." taken against the part before it. */
char *link_normalize(struct linker *linker, const char *path);
/* With its last slash; "" for a path that has none. */
char *link_folder_of(struct linker *linker, const char *path);

#endif
