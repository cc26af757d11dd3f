/* A key starts with the kit's digest. */
#include "linker/tools/cache.h"

#include "base/cache.h"

struct weft_writer *link_key(struct link_job *job, const char *purpose) {
    struct weft_writer *key = link_read(job, link_kit_path(job, "digest"));
    weft_put_string(key, purpose);
    return key;
}

static struct weft_digest digest_of(struct link_job *job, struct weft_writer *key) {
    const char *bytes = link_text(job, key);
    return weft_digest_of(bytes, key->bytes);
}

struct weft_writer *link_recall(struct link_job *job, struct weft_writer *key) {
    struct weft_writer *entry = link_buffer(job);
    return weft_cache_load(digest_of(job, key), entry) ? entry : NULL;
}

void link_remember(struct link_job *job, struct weft_writer *key, const struct weft_writer *entry) {
    weft_cache_store(digest_of(job, key), entry->data, entry->bytes);
}
