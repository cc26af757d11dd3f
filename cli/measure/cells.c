/* Encodings, delimiters, quotes and the spellings of numbers. */
#include "cli/measure/cells.h"

#include "cli/command.h"
#include "cli/files.h"
#include "runtime/support/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
/* Of thousands. The last two are a no-break space and an apostrophe, in the code page of Excel's CSV. */
#define SEPARATORS ",. '_\xa0\x92"

enum {
    MOST_BYTES = 4 << 20
};

/* Spreadsheets put these into numbers, and web pages into anything. */
static void tidy(char *text) {
    static const struct {
        const char *old, *new;
    } changes[] = {{"\ufeff", ""}, {"\u200b", ""}, {"\u00a0", " "}, {"\u202f", " "}, {"\u2019", "'"}};
    const size_t count = sizeof changes / sizeof *changes;
    char *out = text;
    while (*text) {
        size_t i = 0;
        while (i < count && strncmp(text, changes[i].old, strlen(changes[i].old)) != 0)
            i++;
        if (i == count) {
            *out++ = *text++;
        } else {
            out = mempcpy(out, changes[i].new, strlen(changes[i].new));
            text += strlen(changes[i].old);
        }
    }
    *out = '\0';
}

char *cells_read_file(const char *path) {
    size_t bytes = 0;
    char *data = file_read(path, MOST_BYTES, &bytes);
    if (!data)
        return NULL;
    char *text = weft_decode_text(data, bytes);
    if (text)
        tidy(text);
    else if (errno == EILSEQ)
        command_fail("%s is not text; from a spreadsheet, save it as CSV", path);
    else
        command_fail("out of memory");
    free(data);
    return text;
}

static bool ends_cell(char letter, char delimiter) {
    return letter == delimiter || (delimiter == ' ' && letter == '\t');
}

char *cells_take_row(char **rest, char delimiter) {
    char *row = *rest, *next = row;
    for (bool opens_cell = true; *next && *next != '\n'; next++) {
        if (opens_cell && *next == '"') {
            char *closing = strchr(next + 1, '"');
            while (closing && closing[1] == '"')
                closing = strchr(closing + 2, '"');
            /* A quote that no cell ends with is a stray one, and must not swallow the rows after it. */
            if (closing && (!closing[1] || closing[1] == '\n' || closing[1] == delimiter))
                next = closing;
        }
        opens_cell = ends_cell(*next, delimiter) || (opens_cell && *next == ' ');
    }
    *rest = *next ? next + 1 : NULL;
    *next = '\0';
    return row;
}

/* Sets `*rest` to what follows the cell, or to NULL after the last. */
static char *take_cell(char **rest, char delimiter) {
    char *cell = *rest + strspn(*rest, delimiter == '\t' ? " " : " \t"), *in = cell, *out = cell;
    for (bool quoted = false; *in && (quoted || !ends_cell(*in, delimiter)); in++) {
        if (quoted && in[0] == '"' && in[1] == '"')
            *out++ = *in++;
        else if (*in == '"' && (quoted || out == cell))
            quoted = !quoted;
        else
            *out++ = *in;
    }
    *rest = *in ? in + 1 : NULL;
    while (out > cell && isblank((unsigned char)out[-1]))
        out--;
    *out = '\0';
    return cell + strspn(cell, " \t");
}

size_t cells_split(char *line, char delimiter, const char *cells[MOST_CELLS]) {
    size_t count = 0;
    for (size_t i = 0; i < MOST_CELLS; i++) {
        cells[i] = line ? take_cell(&line, delimiter) : "";
        if (*cells[i])
            count = i + 1;
    }
    return count;
}

void cell_write(FILE *stream, const char *text) {
    bool quoted = strpbrk(text, ",\"\n");
    if (quoted)
        fputc('"', stream);
    for (; *text; text++) {
        if (*text == '"')
            fputc('"', stream);
        fputc(*text, stream);
    }
    if (quoted)
        fputc('"', stream);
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
