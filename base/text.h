/* The one place where the bytes of a user's file become text. It is in weft_text, which needs ICU and so
   stays out of libweft.so. */
#ifndef WEFT_TEXT_H
#define WEFT_TEXT_H

#include <stdbool.h>
#include <stddef.h>

struct weft_text {
    char *data; /* for the caller to free; a NUL follows its `bytes` */
    size_t bytes;
    const char *wide_encoding; /* such as "UTF-16LE"; NULL if the bytes are as they were */
    bool is_marked;            /* it starts with a byte-order mark */
    bool is_binary;            /* it holds a NUL */
};

/* UTF-16 and UTF-32 become UTF-8. Any other encoding agrees with ASCII and stays as it is, so that a string
   in a source keeps its bytes. Padding at the end is dropped. Fails with EILSEQ or ENOMEM in errno. */
bool weft_text_decode(struct weft_text *text, const void *data, size_t bytes);
/* Makes every line end a line feed. Drops byte-order marks and NULs, which files that were joined have. */
void weft_text_normalize(struct weft_text *text);
/* The way back: returns UTF-8 `data` in a wide encoding, for the caller to free, and updates `bytes`. */
char *weft_text_encode(const char *wide_encoding, const char *data, size_t *bytes);

#endif
