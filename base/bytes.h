/* Little-endian writing and bounds-checked reading. A failure sticks, so that callers check once. */
#ifndef WEFT_BYTES_H
#define WEFT_BYTES_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    WEFT_MOST_FILE_MB = 256,
    /* The least that each takes when it is stored. */
    WEFT_WORD_BYTES = 4,
    WEFT_BLOB_BYTES = 5,
};

/* Starts zeroed; the owner frees `data`, which always has a NUL after its `bytes` bytes once written to. */
struct weft_writer {
    uint8_t *data;
    size_t bytes, capacity;
    bool failed;
};

/* Makes room for `bytes` more, and the NUL. */
bool weft_reserve(struct weft_writer *writer, size_t bytes);
void weft_put_raw(struct weft_writer *writer, const void *data, size_t bytes);
void weft_put_word(struct weft_writer *writer, uint32_t word);
/* A length, the bytes and a NUL. */
void weft_put_blob(struct weft_writer *writer, const void *data, size_t bytes);
/* NULL is written as the empty string. */
void weft_put_string(struct weft_writer *writer, const char *text);
/* As printf and vprintf, with no length before the text. */
void weft_print(struct weft_writer *writer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void weft_vprint(struct weft_writer *writer, const char *format, va_list arguments);

struct weft_reader {
    const uint8_t *next;
    size_t left;
    bool failed;
};

/* Results point into the input. After a failure they are NULL, 0 and empty strings. */
const void *weft_get_raw(struct weft_reader *reader, size_t bytes);
uint32_t weft_get_word(struct weft_reader *reader);
const void *weft_get_blob(struct weft_reader *reader, size_t *bytes);
const char *weft_get_string(struct weft_reader *reader);
/* The length of a list whose items take at least a word each. */
uint32_t weft_get_count(struct weft_reader *reader);
/* Reads a list's length, and returns that many zeroed items for the caller to free. The list is refused
   unless the input has `stored_bytes` left for each. Returns NULL, with a length of 0, if memory ran out. */
void *weft_get_list(struct weft_reader *reader, uint32_t *count, size_t stored_bytes, size_t item_bytes);

struct weft_digest {
    uint8_t bytes[16];
};

struct weft_digest weft_digest_of(const void *data, size_t bytes);

/* Appends a digest of all that is written. */
void weft_seal(struct weft_writer *writer);
/* Starts a reader on sealed data, less the digest. It has failed if the data was altered or cut short. */
struct weft_reader weft_unseal(const void *data, size_t bytes);

#endif
