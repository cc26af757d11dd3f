/* A key starts with the kit's digest, which stands for the tools and the linker itself. */
#include "linker/tools/cache.h"

#include "base/cache.h"

struct weft_writer *link_cache_key(struct linker *linker, const char *purpose) {
    struct weft_writer *key = link_read(linker, link_kit_path(linker, "digest"));
    weft_put_string(key, purpose);
    return key;
}

static struct weft_digest digest_of(struct linker *linker, struct weft_writer *key) {
    const char *bytes = link_text(linker, key);
    return weft_digest_of(bytes, key->bytes);
}

struct weft_writer *link_cache_load(struct linker *linker, struct weft_writer *key) {
    struct weft_writer *entry = link_buffer(linker);
    return weft_cache_load(digest_of(linker, key), entry) ? entry : NULL;
}

void link_cache_store(struct linker *linker, struct weft_writer *key, const struct weft_writer *entry) {
    weft_cache_store(digest_of(linker, key), entry->data, entry->bytes);
}
