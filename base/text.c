/* ICU detects the encoding, and converts it. */
#include "base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#define BYTE_ORDER_MARK "\ufeff"

enum {
    SAMPLE_BYTES = 256,
    /* Of 100. ICU gives UTF-16 a score of 10 for any bytes at all, and 10 more for each Latin letter. */
    LEAST_CONFIDENCE = 30,
    MOST_GROWTH = 4, /* from UTF-8 to UTF-32 */
};

/* Returns NULL unless ICU finds UTF-16 or UTF-32. */
static const char *detect_wide_encoding(const void *data, size_t bytes, UErrorCode *status) {
    UCharsetDetector *detector = ucsdet_open(status);
    ucsdet_setText(detector, data, (int32_t)MIN(bytes, SAMPLE_BYTES), status);
    const UCharsetMatch *match = ucsdet_detect(detector, status);
    const char *name =
        match && ucsdet_getConfidence(match, status) >= LEAST_CONFIDENCE ? ucsdet_getName(match, status) : "";
    ucsdet_close(detector);
    if (*status == U_INVALID_CHAR_FOUND) /* no encoding matched */
        *status = U_ZERO_ERROR;
    return !strncmp(name, "UTF-", strlen("UTF-")) && strcmp(name, "UTF-8") != 0 ? name : NULL;
}

/* Between UTF-8 and the wide encoding. A broken character is an error, where ICU would replace it. */
static char *convert(const char *wide_encoding, bool to_wide, const char *data, size_t *bytes) {
    size_t room = MOST_GROWTH * *bytes + 1;
    char *result = room <= INT32_MAX ? malloc(room) : NULL;
    UErrorCode status = result ? U_ZERO_ERROR : U_MEMORY_ALLOCATION_ERROR;
    UConverter *wide = ucnv_open(wide_encoding, &status);
    ucnv_setToUCallBack(wide, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    *bytes =
        to_wide ? ucnv_fromAlgorithmic(wide, UCNV_UTF8, result, (int32_t)room, data, (int32_t)*bytes, &status)
                : ucnv_toAlgorithmic(UCNV_UTF8, wide, result, (int32_t)room, data, (int32_t)*bytes, &status);
    ucnv_close(wide);
    if (U_SUCCESS(status))
        return result;
    free(result);
    errno = status == U_MEMORY_ALLOCATION_ERROR ? ENOMEM : EILSEQ;
    return NULL;
}

static bool starts_with_mark(const char *text) {
    return !strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK));
}

bool weft_text_decode(struct weft_text *text, const void *data, size_t bytes) {
    UErrorCode status = U_ZERO_ERROR;
    *text = (struct weft_text){.wide_encoding = bytes ? detect_wide_encoding(data, bytes, &status) : NULL};
    errno = ENOMEM;
    if (text->wide_encoding)
        text->data = convert(text->wide_encoding, false, data, &bytes);
    else if (U_SUCCESS(status) && (text->data = malloc(bytes + 1)) && bytes)
        memcpy(text->data, data, bytes);
    if (!text->data)
        return false;
    /* Old tools pad a file, or end it with Ctrl-Z. */
    while (bytes && (!text->data[bytes - 1] || text->data[bytes - 1] == '\x1a'))
        bytes--;
    text->data[text->bytes = bytes] = '\0';
    text->is_marked = starts_with_mark(text->data);
    text->is_binary = strlen(text->data) != bytes;
    return true;
}

void weft_text_normalize(struct weft_text *text) {
    char *out = text->data;
    bool starts_part = true;
    for (const char *in = text->data; in < text->data + text->bytes;) {
        if (starts_part && starts_with_mark(in)) {
            in += strlen(BYTE_ORDER_MARK);
            continue;
        }
        char letter = *in++;
        in += letter == '\r' && *in == '\n';
        starts_part = !letter || letter == '\r' || letter == '\n';
        if (letter)
            *out++ = (char)(starts_part ? '\n' : letter);
    }
    *out = '\0';
    text->bytes = out - text->data;
}

char *weft_text_encode(const char *wide_encoding, const char *data, size_t *bytes) {
    return convert(wide_encoding, true, data, bytes);
}
