/* Bytes become the right text, and any text becomes well-formed XML. The C library's iconv is the reference.
 */
#include "base/random.h"
#include "base/text.h"
#include "base/xml_writer.h"
#include "tests/support/check.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static void assert_decodes(const char *encoding, const char *original) {
    char saved[1024], *in = (char *)original, *out = saved;
    size_t left = strlen(original), room = sizeof saved;
    iconv_t converter = iconv_open(encoding, "UTF-8");
    assert_int_equal(iconv(converter, &in, &left, &out, &room), 0);
    iconv_close(converter);
    struct weft_text text;
    assert_true(weft_text_decode(&text, saved, out - saved));
    assert_string_equal(text.data, original);
    assert_string_equal(text.wide_encoding, encoding);
    char *again = weft_text_encode(text.wide_encoding, text.data, &text.bytes);
    assert_int_equal(text.bytes, out - saved);
    assert_memory_equal(again, saved, text.bytes);
    free(again);
    free(text.data);
}

static void wide_encodings_go_there_and_back(void **state) {
    (void)state;
    static const char *const encodings[] = {"UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"};
    static const char *const texts[] = {"\ufeff0", "\ufeff日本語", "00\n", "kernel\tcycles\r\ngröße\t12\r\n",
                                        "// 加算器のモジュールです。入力を足します 😀\nmodule m; endmodule\n"};
    for (size_t i = 0; i < WEFT_COUNT(encodings); i++)
        for (size_t j = 0; j < WEFT_COUNT(texts); j++)
            assert_decodes(encodings[i], texts[j]);
}

static void ascii_utf8_and_8_bit_text_never_change(void **state) {
    (void)state;
    static const char *const pieces[] = {"a", "0",  " ", "\n",   "the ", "\t",
                                         "é", "語", "😀", "\xe9", "\x92", "\x1b$B"};
    struct random random = {1};
    for (int round = 0; round < 3000; round++) {
        char original[256] = "", *end = original;
        for (size_t left = round % 40; left; left--)
            end = stpcpy(end, pieces[random_below(&random, 6 + round % 7)]);
        struct weft_text text;
        assert_true(weft_text_decode(&text, original, end - original));
        assert_string_equal(text.data, original);
        assert_false(text.wide_encoding || text.is_binary);
        free(text.data);
    }
}

static void joined_files_are_normalized_and_broken_ones_refused(void **state) {
    (void)state;
    static const char joined[] = "\ufeffone\r\n\ufefftwo\rthree\0\ufefffour\n\x1a";
    struct weft_text text;
    assert_true(weft_text_decode(&text, joined, sizeof joined));
    assert_true(text.is_marked && text.is_binary);
    weft_text_normalize(&text);
    assert_string_equal(text.data, "one\ntwo\nthreefour\n");
    free(text.data);
    assert_false(weft_text_decode(&text, "\xff\xfek\0e", 5));
    assert_int_equal(errno, EILSEQ);
    assert_false(weft_text_decode(&text, "\xff\xfek\0\0\xd8k\0", 8));
}

static void xml_holds_any_text(void **state) {
    (void)state;
    struct weft_writer out = {0};
    struct weft_xml xml = weft_xml_begin(&out);
    weft_xml_open(&xml, "a");
    weft_xml_open(&xml, "b");
    weft_xml_attribute(&xml, "c", "%s", "<\"&\n\1\xe9é\xef\xbf\xbf");
    weft_xml_text(&xml, "]]>&\x1b\xed\xa0\x80é");
    weft_xml_close(&xml);
    weft_xml_end(&xml);
    assert_false(out.failed);
    assert_string_equal((char *)out.data, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<a>\n"
                                          "  <b c=\"&lt;&quot;&amp;&#10;??é?\">]]&gt;&amp;????é</b>\n</a>\n");
    free(out.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wide_encodings_go_there_and_back),
        cmocka_unit_test(ascii_utf8_and_8_bit_text_never_change),
        cmocka_unit_test(joined_files_are_normalized_and_broken_ones_refused),
        cmocka_unit_test(xml_holds_any_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
