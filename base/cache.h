/* Keeps byte strings on disk under their keys. What cannot be stored is just not found later. */
#ifndef WEFT_CACHE_H
#define WEFT_CACHE_H

#include "base/bytes.h"

/* Fills `out`, which must be empty. An entry that is damaged, or another user's, is not found. */
bool weft_cache_load(struct weft_digest key, struct weft_writer *out);
/* Returns whether the cache took the entry. */
bool weft_cache_store(struct weft_digest key, const void *data, size_t bytes);
/* The least WEFT_CACHE_MB with which it takes an entry of this size. */
uint64_t weft_cache_least_mb(size_t bytes);

/* For an entry that takes long to make, so that one process makes it and the others wait. The lock lasts
   until the returned descriptor is closed. Returns -1 at once: with EAGAIN in errno if another process has
   the lock, and with another cause if the cache cannot be written. */
int weft_cache_lock(struct weft_digest key);

#endif
