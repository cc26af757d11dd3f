/* The input is a format, a NUL, and more bytes. Taken as one call's arguments, or as whole records, those
   give a bounded amount of text. */
#include "formats/printf.h"
#include "protocol/protocol.h"
#include "tests/fuzz/fuzz.h"

enum {
    MOST_TEXT_FOR_A_BYTE = 5000 /* a conversion is cut to 4,096 characters and a number's digits */
};

static void render(const struct weft_binary *binary, const void *records, size_t bytes) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    weft_printf_render(binary, records, bytes, out);
    fclose(out);
    REQUIRE(length <= (bytes + 1) * (MOST_TEXT_FOR_A_BYTE + binary->text_bytes));
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    size_t format_bytes = strnlen((const char *)data, bytes);
    format_bytes += format_bytes < bytes;
    struct weft_binary binary = {.text = data, .text_bytes = format_bytes};
    struct weft_writer record = {0};
    weft_put_word(&record, 2 * WEFT_WORD_BYTES + bytes - format_bytes);
    weft_put_word(&record, WEFT_ADDRESS_PROGRAM);
    weft_put_raw(&record, data + format_bytes, bytes - format_bytes);
    render(&binary, record.data, record.bytes);
    render(&binary, data + format_bytes, bytes - format_bytes);
    free(record.data);
    return 0;
}
