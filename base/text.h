/* Reads text as editors on any system save it. */
#ifndef WEFT_TEXT_H
#define WEFT_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Returns a copy for the caller to free, with line feeds and no byte-order mark. UTF-16 and UTF-32 become
   UTF-8, and other bytes stay as they are. Returns NULL, with EILSEQ in errno if the data is not text. */
char *weft_decode_text(const void *data, size_t bytes);
/* The same, but line ends and marks stay. */
char *weft_narrow_text(const void *data, size_t bytes);

/* The name that iconv has for the data's form of UTF-16 or UTF-32; NULL for any other encoding. */
const char *weft_wide_encoding(const void *text, size_t bytes);

/* Whether the first bytes show which form of Unicode the data is in. */
bool weft_shows_encoding(const void *data, size_t bytes);

#endif
