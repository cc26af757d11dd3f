/* Keeps byte strings on disk under their keys. What cannot be stored is just not found later. */
#ifndef WEFT_CACHE_H
#define WEFT_CACHE_H

#include "base/bytes.h"

/* Fills `out`, which must be empty. An entry that is damaged, or another user's, is not found. */
bool weft_cache_load(struct weft_digest key, struct weft_writer *out);
void weft_cache_store(struct weft_digest key, const void *data, size_t bytes);

#endif
