/* libcsv splits and quotes the cells. It is fed a character at a time, since it does not tell where in the
   file a cell is. */
#include "cli/exec/table.h"

#include "cli/support/command.h"
#include "cli/support/files.h"

#include <assert.h>
#include <csv.h>
#include <ctype.h>
#include <errno.h>

enum {
    MOST_MB = 4
};

bool table_read(struct table *table, const char *path) {
    struct weft_writer file = {0};
    bool is_read = file_read(path, MOST_MB, &file);
    bool is_text = is_read && weft_text_decode(&table->text, file.data, file.bytes) && !table->text.is_binary;
    if (is_read && !is_text) {
        need_memory(table->text.is_binary || errno != ENOMEM ? file.data : NULL);
        command_fail("%s is not text; from a spreadsheet, save it as CSV", path);
    }
    free(file.data);
    return is_text;
}

void table_free(struct table *table) {
    WEFT_EACH (edit, table->edits)
        free(edit->text);
    free(table->edits.items);
    free(table->text.data);
    *table = (struct table){0};
}

size_t table_next_line(const struct table *table, size_t offset) {
    const char *end = table->text.data + offset + strcspn(table->text.data + offset, "\r\n");
    return end - table->text.data + (*end != '\0') + (*end == '\r' && end[1] == '\n');
}

size_t table_line_number(const struct table *table, size_t offset) {
    size_t number = 1;
    for (size_t next = table_next_line(table, 0); next <= offset && table->text.data[next];
         next = table_next_line(table, next))
        number++;
    return number;
}

/* The last one, since a spreadsheet may have other line ends within a cell than after a row. */
const char *table_line_end(const struct table *table) {
    const char *text = table->text.data, *end = text + table->text.bytes;
    while (end > text && end[-1] != '\r' && end[-1] != '\n')
        end--;
    return end > text && end[-1] == '\r' ? "\r" : end > text + 1 && end[-2] == '\r' ? "\r\n" : "\n";
}

/* Spreadsheets put the odd spaces and the apostrophe into numbers, and web pages put marks into anything.
   Gives the ASCII character that stands for the one at `text`, or 0 for none, and returns its length. */
static size_t simplify(const char *text, char *letter) {
    static const struct {
        const char *odd;
        char plain;
    } changes[] = {{"\ufeff", 0}, {"\u200b", 0}, {"\u00a0", ' '}, {"\u202f", ' '}, {"\u2019", '\''}};
    *letter = *text;
    for (size_t i = 0; !isascii(*text) && i < WEFT_COUNT(changes); i++) {
        if (!strncmp(text, changes[i].odd, strlen(changes[i].odd))) {
            *letter = changes[i].plain;
            return strlen(changes[i].odd);
        }
    }
    return 1;
}

struct row_reader {
    const char *text;
    char delimiter;
    struct row *row;
    size_t offset;    /* of the character that libcsv has */
    struct span span; /* of the cell so far, without padding; it ends at 0 while there is nothing */
    bool ended_cell, ended_row;
};

static void end_cell(void *data, size_t bytes, void *context) {
    struct row_reader *reader = context;
    struct span span = reader->span.end ? reader->span : (struct span){reader->offset, reader->offset};
    reader->span = (struct span){0};
    reader->ended_cell = true;
    if (reader->delimiter == ' ' && span.start == span.end)
        return;
    if (span.end - span.start > 1 && reader->text[span.start] == '"' && reader->text[span.end - 1] == '"')
        span = (struct span){span.start + 1, span.end - 1};
    const char *start = bytes ? data : "", *end = start + bytes;
    while (start < end && isblank((unsigned char)*start))
        start++;
    while (start < end && isblank((unsigned char)end[-1]))
        end--;
    *APPEND(reader->row->cells) = (struct cell){need_memory(strndup(start, end - start)), span};
    if (start < end)
        reader->row->width = reader->row->cells.count;
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    ((struct row_reader *)context)->ended_row = true;
}

static bool feed(struct csv_parser *csv, struct row_reader *reader, char letter, size_t length) {
    if (letter == '\t' && reader->delimiter == ' ')
        letter = ' ';
    reader->ended_cell = false;
    if (!csv_parse(csv, &letter, 1, end_cell, end_row, reader))
        return false;
    if (!reader->ended_cell && letter != ' ' && letter != '\t')
        reader->span =
            (struct span){reader->span.end ? reader->span.start : reader->offset, reader->offset + length};
    /* A stray quote is harmless within a line, but must not swallow the rows after it. */
    if (letter == '\r' || letter == '\n')
        csv_set_opts(csv, CSV_STRICT | CSV_STRICT_FINI);
    return true;
}

bool table_read_row(const struct table *table, size_t start, char delimiter, struct row *row) {
    row_free(row);
    struct row_reader reader = {.text = table->text.data, .delimiter = delimiter, .row = row};
    struct csv_parser csv;
    csv_init(&csv, CSV_REPALL_NL);
    csv_set_delim(&csv, delimiter);
    bool is_valid = true;
    for (size_t next = start; is_valid && !reader.ended_row;) {
        char letter = 0;
        size_t length = simplify(reader.text + (reader.offset = next), &letter);
        if (!reader.text[next]) {
            is_valid = !csv_fini(&csv, end_cell, end_row, &reader);
            break;
        }
        is_valid = !letter || feed(&csv, &reader, letter, length);
        next += length;
    }
    need_memory(csv_error(&csv) == CSV_ENOMEM ? NULL : row);
    csv_free(&csv);
    row->end = reader.offset;
    row->next = table_next_line(table, reader.offset);
    return is_valid;
}

const char *row_text(const struct row *row, size_t position) {
    return position < row->cells.count ? row->cells.items[position].text : "";
}

void row_free(struct row *row) {
    WEFT_EACH (cell, row->cells)
        free(cell->text);
    free(row->cells.items);
    *row = (struct row){0};
}

void table_put_cell(struct weft_writer *out, const char *text, char delimiter) {
    size_t length = strlen(text), quoted_length = csv_write(NULL, 0, text, length);
    char *quoted = need_memory(calloc(quoted_length + 1, 1));
    csv_write(quoted, quoted_length, text, length);
    weft_print(out, "%s", strpbrk(text, (char[]){delimiter, '"', '\r', '\n', '\t', '\0'}) ? quoted : text);
    free(quoted);
}

void table_replace(struct table *table, struct span span, const char *text) {
    *APPEND(table->edits) = (struct edit){span, need_memory(strdup(text))};
}

static int by_offset(const void *a, const void *b) {
    const struct edit *left = a, *right = b;
    if (left->span.start != right->span.start)
        return left->span.start < right->span.start ? -1 : 1;
    /* An empty last cell is filled before rows are added after it. */
    return !isdigit(*left->text) - !isdigit(*right->text);
}

bool table_save(struct table *table, const char *path) {
    if (table->edits.count)
        qsort(table->edits.items, table->edits.count, sizeof *table->edits.items, by_offset);
    struct weft_writer out = {0};
    size_t copied = 0;
    WEFT_EACH (edit, table->edits) {
        assert(edit->span.start >= copied);
        weft_print(&out, "%.*s%s", (int)(edit->span.start - copied), table->text.data + copied, edit->text);
        copied = edit->span.end;
    }
    weft_print(&out, "%s", table->text.data + copied);
    const char *encoding = table->text.wide_encoding, *text = need_text(&out);
    char *wide = encoding ? need_memory(weft_text_encode(encoding, text, &out.bytes)) : NULL;
    bool saved = file_write(path, wide ? wide : text, out.bytes);
    free(wide);
    free(out.data);
    return saved;
}
