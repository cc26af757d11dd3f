/* Takes users' text apart: names, numbers and lists. */
#ifndef WEFT_LINKER_WORDS_H
#define WEFT_LINKER_WORDS_H

#include "linker/support/state.h"

/* Whether the path ends in one of `extensions`, such as ".v .sv", in either case. */
bool link_has_extension(const char *path, const char *extensions);
/* Of ASCII letters, digits and underscores. */
bool link_is_identifier(const char *text);
/* As OpenCL C has them, which allows dollar signs and any script. */
bool link_is_kernel_name(const char *text);
/* Returns a copy in which `stand_in` replaces each byte that is neither alphanumeric nor in `kept`. With
   `keeps_unicode`, characters beyond ASCII stay too. */
char *link_plain(struct link_job *job, const char *text, const char *kept, bool keeps_unicode, char stand_in);

/* Decimal, or hexadecimal after 0x. `what` names it in the error. */
uint32_t link_number(struct link_job *job, const char *text, const char *what);
/* Cuts `text` at each of the separators, and trims the parts. */
link_words link_split(struct link_job *job, const char *text, const char *separators);
/* Without the white space at its ends. */
char *link_trim(struct link_job *job, const char *text);
bool link_contains(link_words words, const char *word);
/* Windows' tools may write backslashes in a path. */
char *link_with_slashes(struct link_job *job, const char *path);
/* Without the parts "." and "", and with each ".." taken against the part before it. */
char *link_normalize(struct link_job *job, const char *path);
/* With its last slash; "" for a path that has none. */
char *link_folder_of(struct link_job *job, const char *path);

#endif
