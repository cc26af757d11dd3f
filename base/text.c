/* Encodings and line ends. */
#include "base/text.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\ufeff"

/* With no mark, a wide encoding shows in the zeros of a first character that is ASCII. */
const char *weft_wide_encoding(const void *text, size_t bytes) {
    const uint8_t *data = text;
    if (bytes >= 4 && !memcmp(data, "\xff\xfe\0\0", 4))
        return "UTF-32LE";
    if (bytes >= 4 && !memcmp(data, "\0\0\xfe\xff", 4))
        return "UTF-32BE";
    if (bytes >= 2 && (!memcmp(data, "\xff\xfe", 2) || (data[0] && !data[1])))
        return "UTF-16LE";
    if (bytes >= 2 && (!memcmp(data, "\xfe\xff", 2) || (!data[0] && data[1])))
        return "UTF-16BE";
    return NULL;
}

static bool starts_with_mark(const void *data, size_t bytes) {
    return bytes >= strlen(BYTE_ORDER_MARK) && !memcmp(data, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK));
}

bool weft_shows_encoding(const void *data, size_t bytes) {
    return weft_wide_encoding(data, bytes) || starts_with_mark(data, bytes);
}

/* Returns the end of what it wrote, or NULL. */
static char *convert(const char *encoding, const void *data, size_t bytes, char *text, size_t room) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    bool whole = iconv(converter, (char **)&data, &bytes, &text, &room) != (size_t)-1;
    iconv_close(converter);
    return whole ? text : NULL;
}

/* Files that were joined have a mark at the start of each. */
static void unify_lines(char *text, const char *end) {
    char *out = text;
    for (const char *in = text; in < end;) {
        if ((out == text || out[-1] == '\n') && starts_with_mark(in, end - in)) {
            in += strlen(BYTE_ORDER_MARK);
        } else if (*in == '\r') {
            in += in[1] == '\n' ? 2 : 1;
            *out++ = '\n';
        } else {
            *out++ = *in++;
        }
    }
    *out = '\0';
}

char *weft_narrow_text(const void *data, size_t bytes) {
    const char *encoding = weft_wide_encoding(data, bytes);
    size_t room = encoding ? 2 * bytes : bytes;
    char *text = malloc(room + 1);
    if (!text)
        return NULL;
    char *end = encoding ? convert(encoding, data, bytes, text, room) : mempcpy(text, data, bytes);
    if (end) {
        /* Old tools pad a file, or end it with Ctrl-Z. */
        while (end > text && (!end[-1] || end[-1] == '\x1a'))
            end--;
        *end = '\0';
    }
    if (!end || text + strlen(text) != end) {
        free(text);
        errno = EILSEQ;
        return NULL;
    }
    return text;
}

char *weft_decode_text(const void *data, size_t bytes) {
    char *text = weft_narrow_text(data, bytes);
    if (text)
        unify_lines(text, text + strlen(text));
    return text;
}
