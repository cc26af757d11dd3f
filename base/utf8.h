/* For writers of formats that must be UTF-8, as a file name need not be. */
#ifndef WEFT_UTF8_H
#define WEFT_UTF8_H

#include <stddef.h>

/* The bytes of the character that starts here, or 0 if it is broken. */
static inline size_t weft_utf8_length(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    if (*bytes < 0x80)
        return 1;
    size_t length = *bytes < 0xc2 || *bytes > 0xf4 ? 0 : 2 + (*bytes >= 0xe0) + (*bytes >= 0xf0);
    /* These bounds keep out overlong forms, surrogates and what lies past U+10FFFF. */
    unsigned least = *bytes == 0xe0 ? 0xa0 : *bytes == 0xf0 ? 0x90 : 0x80;
    unsigned most = *bytes == 0xed ? 0x9f : *bytes == 0xf4 ? 0x8f : 0xbf;
    if (bytes[1] < least || bytes[1] > most)
        return 0;
    for (size_t i = 2; i < length; i++)
        if (bytes[i] >> 6 != 2)
            return 0;
    return length;
}

#endif
