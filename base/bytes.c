/* Byte buffers that grow, readers that never pass their end, and xxHash digests. */
#include "base/bytes.h"

#include "base/array.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied in host order");

enum {
    SPARE_BYTES = 256 /* for the closing NUL, and so that short texts grow seldom */
};

bool weft_reserve(struct weft_writer *writer, size_t bytes) {
    writer->failed = writer->failed || bytes >= UINT32_MAX - writer->bytes;
    if (!writer->failed && writer->bytes + bytes >= writer->capacity)
        writer->failed = !weft_array_reserve(&writer->data, writer->bytes, &writer->capacity,
                                             bytes + SPARE_BYTES, 1, NULL, NULL);
    return !writer->failed;
}

void weft_put_raw(struct weft_writer *writer, const void *data, size_t bytes) {
    if (!weft_reserve(writer, bytes))
        return;
    if (bytes)
        memcpy(writer->data + writer->bytes, data, bytes);
    writer->bytes += bytes;
    writer->data[writer->bytes] = 0;
}

void weft_put_word(struct weft_writer *writer, uint32_t word) {
    weft_put_raw(writer, &word, sizeof word);
}

void weft_put_blob(struct weft_writer *writer, const void *data, size_t bytes) {
    weft_put_word(writer, (uint32_t)bytes);
    weft_put_raw(writer, data, bytes);
    weft_put_raw(writer, "", 1);
}

void weft_put_string(struct weft_writer *writer, const char *text) {
    weft_put_blob(writer, text, text ? strlen(text) : 0);
}

void weft_vprint(struct weft_writer *writer, const char *format, va_list arguments) {
    char *text = NULL;
    int length = vasprintf(&text, format, arguments);
    if (length < 0) {
        writer->failed = true;
        return;
    }
    weft_put_raw(writer, text, length);
    free(text);
}

void weft_print(struct weft_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    weft_vprint(writer, format, arguments);
    va_end(arguments);
}

const void *weft_get_raw(struct weft_reader *reader, size_t bytes) {
    if (reader->failed || bytes > reader->left) {
        reader->failed = true;
        return NULL;
    }
    const void *data = reader->next;
    reader->next += bytes;
    reader->left -= bytes;
    return data;
}

uint32_t weft_get_word(struct weft_reader *reader) {
    uint32_t word = 0;
    const void *data = weft_get_raw(reader, sizeof word);
    if (data)
        memcpy(&word, data, sizeof word);
    return word;
}

const void *weft_get_blob(struct weft_reader *reader, size_t *bytes) {
    *bytes = weft_get_word(reader);
    const char *data = weft_get_raw(reader, *bytes + 1);
    if (data && !data[*bytes])
        return data;
    reader->failed = true;
    *bytes = 0;
    return "";
}

const char *weft_get_string(struct weft_reader *reader) {
    size_t bytes = 0;
    return weft_get_blob(reader, &bytes);
}

static uint32_t get_count(struct weft_reader *reader, size_t stored_bytes) {
    uint32_t count = weft_get_word(reader);
    reader->failed |= count > reader->left / stored_bytes;
    return reader->failed ? 0 : count;
}

uint32_t weft_get_count(struct weft_reader *reader) {
    return get_count(reader, WEFT_WORD_BYTES);
}

void *weft_get_list(struct weft_reader *reader, uint32_t *count, size_t stored_bytes, size_t item_bytes) {
    *count = get_count(reader, stored_bytes);
    void *items = calloc((size_t)*count + 1, item_bytes);
    if (!items)
        *count = 0;
    return items;
}

struct weft_digest weft_digest_of(const void *data, size_t bytes) {
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(data, bytes));
    struct weft_digest digest;
    memcpy(digest.bytes, canonical.digest, sizeof digest.bytes);
    return digest;
}

void weft_seal(struct weft_writer *writer) {
    struct weft_digest digest = weft_digest_of(writer->data, writer->bytes);
    weft_put_raw(writer, &digest, sizeof digest);
}

struct weft_reader weft_unseal(const void *data, size_t bytes) {
    if (bytes < sizeof(struct weft_digest))
        return (struct weft_reader){.failed = true};
    struct weft_reader reader = {data, bytes - sizeof(struct weft_digest), false};
    struct weft_digest digest = weft_digest_of(data, reader.left);
    reader.failed = memcmp(&digest, reader.next + reader.left, sizeof digest) != 0;
    return reader;
}
