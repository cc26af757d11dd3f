/* Keeps what the tools make in the compile cache. */
#ifndef WEFT_LINKER_CACHE_H
#define WEFT_LINKER_CACHE_H

#include "linker/support/workspace.h"

/* Starts a cache key, which changes with the kit and the tools. */
struct weft_writer *link_key(struct link_job *job, const char *purpose);
/* Returns the entry, or NULL. */
struct weft_writer *link_recall(struct link_job *job, struct weft_writer *key);
void link_remember(struct link_job *job, struct weft_writer *key, const struct weft_writer *entry);

#endif
