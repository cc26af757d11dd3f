/* Encodings and line ends, there and back. */
#include "cli/exec/document.h"

#include "base/text.h"
#include "cli/exec/array.h"
#include "cli/support/command.h"
#include "cli/support/files.h"

#include <assert.h>
#include <errno.h>
#include <iconv.h>

enum {
    MOST_BYTES = 4 << 20,
    MOST_GROWTH = 4, /* from UTF-8 to UTF-32 */
};

/* Spreadsheets put the odd spaces and the apostrophe into numbers, and web pages put marks into anything. */
static void simplify(struct document *document) {
    static const struct {
        const char *old;
        char new;
    } changes[] = {{"\r\n", '\n'},  {"\r", '\n'},    {"\ufeff", 0},   {"\u200b", 0},
                   {"\u00a0", ' '}, {"\u202f", ' '}, {"\u2019", '\''}};
    const size_t count = sizeof changes / sizeof *changes, room = strlen(document->original) + 1;
    document->text = need_memory(calloc(room, 1));
    document->origins = need_memory(calloc(room, sizeof *document->origins));
    size_t length = 0;
    for (const char *next = document->original; *next;) {
        size_t i = 0;
        while (i < count && strncmp(next, changes[i].old, strlen(changes[i].old)) != 0)
            i++;
        document->origins[length] = next - document->original;
        document->text[length] = (char)(i < count ? changes[i].new : *next);
        length += document->text[length] != '\0';
        next += i < count ? strlen(changes[i].old) : 1;
    }
    document->origins[length] = room - 1;
}

void document_from_text(struct document *document, const char *text) {
    document->original = need_memory(strdup(text));
    simplify(document);
}

bool document_read(struct document *document, const char *path) {
    size_t bytes = 0;
    char *data = file_read(path, MOST_BYTES, &bytes);
    if (!data)
        return false;
    struct weft_text text;
    if (weft_text_decode(&text, data, bytes) && text.is_binary) {
        free(text.data);
        text.data = NULL;
        errno = EILSEQ;
    }
    document->encoding = text.wide_encoding;
    document->original = text.data;
    if (document->original)
        simplify(document);
    else if (errno == EILSEQ)
        command_fail("%s is not text; from a spreadsheet, save it as CSV", path);
    else
        command_fail("out of memory");
    free(data);
    return document->original;
}

void document_free(struct document *document) {
    free(document->text);
    free(document->original);
    free(document->origins);
    free(document->edited.data);
    *document = (struct document){0};
}

static void copy_up_to(struct document *document, size_t end) {
    assert(end >= document->copied);
    weft_put_raw(&document->edited, document->original + document->copied, end - document->copied);
    document->copied = end;
}

/* The last one, since a spreadsheet may have other line ends within a cell than after a row. */
static const char *line_end_of(const struct document *document) {
    const char *feed = strrchr(document->text, '\n');
    const char *end = feed ? document->original + document->origins[feed - document->text] : "\n";
    return *end == '\n' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
}

void document_replace(struct document *document, size_t start, size_t end, const char *text) {
    copy_up_to(document, document->origins[start]);
    document->copied = document->origins[end];
    const char *line_end = strchr(text, '\n') ? line_end_of(document) : "";
    for (; *text; text++)
        weft_put_raw(&document->edited, *text == '\n' ? line_end : text,
                     *text == '\n' ? strlen(line_end) : 1);
}

static bool save_wide(const struct document *document, const char *path) {
    size_t left = document->edited.bytes, room = MOST_GROWTH * left;
    char *in = (char *)document->edited.data, *wide = need_memory(malloc(room)), *out = wide;
    iconv_t converter = iconv_open(document->encoding, "UTF-8");
    bool converted = (intptr_t)converter != -1 && iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    if (!converted)
        command_fail("cannot write %s in %s: %s", path, document->encoding, strerror(errno));
    if ((intptr_t)converter != -1)
        iconv_close(converter);
    bool saved = converted && file_write(path, wide, out - wide);
    free(wide);
    return saved;
}

bool document_save(struct document *document, const char *path) {
    copy_up_to(document, strlen(document->original));
    need_memory(document->edited.failed ? NULL : document->edited.data);
    return document->encoding ? save_wide(document, path)
                              : file_write(path, document->edited.data, document->edited.bytes);
}
