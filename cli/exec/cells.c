/* Delimiters, quotes and the spellings of numbers. */
#include "cli/exec/cells.h"

#include "cli/exec/array.h"

#include <ctype.h>

#define DIGITS "0123456789"
/* Of thousands. The last two are a no-break space and an apostrophe, in the code page of Excel's CSV. */
#define SEPARATORS ",. '_\xa0\x92"

static bool ends_cell(char letter, char delimiter) {
    return letter == delimiter || (delimiter == ' ' && letter == '\t');
}

static size_t row_length(const char *row, char delimiter) {
    const char *next = row;
    for (bool opens_cell = true; *next && *next != '\n'; next++) {
        if (opens_cell && *next == '"') {
            const char *closing = strchr(next + 1, '"');
            while (closing && closing[1] == '"')
                closing = strchr(closing + 2, '"');
            /* A quote that no cell ends with is a stray one, and must not swallow the rows after it. */
            if (closing && (!closing[1] || closing[1] == '\n' || closing[1] == delimiter))
                next = closing;
        }
        opens_cell = ends_cell(*next, delimiter) || (opens_cell && *next == ' ');
    }
    return next - row;
}

/* Works in place. Sets `*rest` to what follows the cell, or to NULL after the last. `base` is at offset 0. */
static struct cell take_cell(char **rest, char delimiter, const char *base) {
    char *text = *rest + strspn(*rest, delimiter == '\t' ? " " : " \t"), *in = text, *out = text;
    struct cell cell = {text, {text - base + (*text == '"'), text - base + (*text == '"')}};
    for (bool quoted = false; *in && (quoted || !ends_cell(*in, delimiter)); in++) {
        bool is_doubled = quoted && in[0] == '"' && in[1] == '"';
        in += is_doubled;
        if (*in == '"' && !is_doubled && (quoted || out == text)) {
            quoted = !quoted;
            continue;
        }
        *out++ = *in;
        if (!isblank((unsigned char)*in))
            cell.span.end = in + 1 - base;
    }
    *rest = *in ? in + 1 : NULL;
    while (out > text && isblank((unsigned char)out[-1]))
        out--;
    *out = '\0';
    cell.text += strspn(text, " \t");
    return cell;
}

void row_take(struct row *row, const char *text, size_t start, char delimiter) {
    size_t length = row_length(text + start, delimiter);
    if (length >= row->room) {
        row_free(row);
        row->room = length + 1;
        row->copy = need_memory(malloc(row->room));
        row->cells = need_memory(calloc(row->room, sizeof *row->cells));
    }
    *(char *)mempcpy(row->copy, text + start, length) = '\0';
    row->end = start + length;
    row->count = row->width = 0;
    for (char *rest = row->copy; rest;) {
        struct cell cell = take_cell(&rest, delimiter, row->copy);
        row->cells[row->count++] = (struct cell){cell.text, {start + cell.span.start, start + cell.span.end}};
        if (*cell.text)
            row->width = row->count;
    }
}

void row_free(struct row *row) {
    free(row->cells);
    free(row->copy);
    *row = (struct row){0};
}

const char *row_text(const struct row *row, size_t position) {
    return position < row->count ? row->cells[position].text : "";
}

void cell_write(struct weft_writer *out, const char *text, char delimiter) {
    const char *quote = strpbrk(text, (char[]){delimiter, '"', '\n', '\t', '\0'}) ? "\"" : "";
    weft_print(out, "%s", quote);
    for (; *text; text++)
        weft_print(out, *text == '"' ? "%c\"" : "%c", *text);
    weft_print(out, "%s", quote);
}

bool cell_to_count(const char *cell, uint64_t *count) {
    cell += *cell == '+';
    const char *end = cell + strspn(cell, DIGITS);
    char separator = *end;
    size_t groups = 0;
    if (end == cell)
        return false;
    if (end - cell <= 3 && separator && strchr(SEPARATORS, separator))
        for (; *end == separator && strspn(end + 1, DIGITS) == 3; end += 4)
            groups++;
    bool has_zero_fraction = (*end == '.' || *end == ',') && end[1] && !end[1 + strspn(end + 1, "0")];
    if ((*end && !has_zero_fraction) || (separator == '.' && groups == 1 && !*end))
        return false;

    *count = 0;
    for (; cell < end; cell++)
        if (isdigit((unsigned char)*cell) &&
            (__builtin_mul_overflow(*count, 10, count) || __builtin_add_overflow(*count, *cell - '0', count)))
            return false;
    return true;
}

bool cell_to_percent(const char *cell, double *percent) {
    char number[32] = "", *end = NULL;
    size_t length = strspn(cell, DIGITS ".,");
    const char *rest = cell + length + strspn(cell + length, " ");
    if (!length || length >= sizeof number || (*rest && strcmp(rest, "%") != 0))
        return false;
    for (size_t i = 0; i < length; i++)
        number[i] = (char)(cell[i] == ',' ? '.' : cell[i]);
    *percent = strtod(number, &end);
    return !*end;
}
