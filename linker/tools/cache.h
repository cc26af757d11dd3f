/* Keeps what the tools make in the compile cache. */
#ifndef WEFT_LINKER_CACHE_H
#define WEFT_LINKER_CACHE_H

#include "linker/support/workspace.h"

/* Starts a cache key, which changes with the kit and the tools. */
struct weft_writer *link_cache_key(struct linker *linker, const char *purpose);
/* Returns the entry, or NULL. */
struct weft_writer *link_cache_load(struct linker *linker, struct weft_writer *key);
void link_cache_store(struct linker *linker, struct weft_writer *key, const struct weft_writer *entry);

#endif
