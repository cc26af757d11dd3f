/* Sizes as people write them. K, M, G and T are powers of 1024. */
#ifndef WEFT_SIZE_H
#define WEFT_SIZE_H

#include <stdbool.h>
#include <stdint.h>

/* Takes such as "4096", "32K", "1.5 GB" and "512MiB". */
bool weft_size_parse(const char *text, int64_t *bytes);

struct weft_size_text {
    char text[32];
};
/* Exact: uses the largest unit that divides the size. */
struct weft_size_text weft_size_format(int64_t bytes);

#endif
