/* Finds a budget's header in a table, and reads the rows below it. */
#include "cli/exec/budget.h"

#include "cli/exec/cells.h"
#include "cli/support/command.h"
#include "cli/support/files.h"

#include <ctype.h>
#include <fnmatch.h>
#include <sys/stat.h>

#define VERSION_MARK "Weft cycle budget version"

enum {
    MOST_ROWS = 10000,
    MOST_SEARCHED_BYTES =
        1 << 20, /* for the header, so that a large file of another kind is refused quickly */
};

static const char blank_budget[] = "# " VERSION_MARK " 1\nkernel,launches,cycles,tolerance\n";

struct parser {
    const char *path;
    struct budget *budget;
    bool for_recording;
    size_t start; /* of the row */
    struct row row, header_row;
    uint64_t sum;                         /* of the cycles so far */
    WEFT_VECTOR(struct heading) headings; /* of the cells of `header_row` */
    bool tolerance_in_percent;
};

static bool refuse(const struct parser *parser, const char *what, const char *cell, const char *problem) {
    size_t line = table_line_number(&parser->budget->table, parser->start);
    command_fail("%s:%zu: %s \"%.80s\" %s", parser->path, line, what, cell, problem);
    return false;
}

static bool refuse_column(const struct parser *parser, size_t position, enum column column,
                          const char *problem) {
    char advice[160];
    snprintf(advice, sizeof advice, "%s \"%s\"; give it that name if it is%s, or one unlike it if not",
             problem, column_names[column], column == COLUMN_TOLERANCE ? ", with percentages" : "");
    return refuse(parser, "the column", row_text(&parser->header_row, position), advice);
}

/* Near headings count too, so that their refusal can name them. */
static bool is_header(const struct row *row, bool may_be_near) {
    unsigned found = 0;
    for (size_t i = 0; i < row->width; i++) {
        struct heading heading = heading_of(row_text(row, i));
        found |= (heading.likeness == HEADING_CERTAIN || may_be_near) << heading.column;
    }
    return found >> COLUMN_KERNEL & found >> COLUMN_CYCLES & 1;
}

/* Between spaces, "Tolerance (%)" is still one heading. */
static void join_units(struct row *row) {
    struct cell *cells = row->cells.items;
    size_t count = 0;
    for (size_t i = 0; i < row->cells.count; i++) {
        if (!count || !*cells[i].text || !strchr("([%", *cells[i].text)) {
            cells[count++] = cells[i];
            continue;
        }
        struct weft_writer joined = {0};
        weft_print(&joined, "%s %s", cells[count - 1].text, cells[i].text);
        free(cells[count - 1].text);
        free(cells[i].text);
        cells[count - 1].text = need_text(&joined);
    }
    row->cells.count = row->width = count;
}

static bool parse_header(struct parser *parser) {
    struct budget_header *header = &parser->budget->header;
    struct row *row = &parser->header_row;
    table_read_row(&parser->budget->table, parser->start, header->delimiter, row);
    if (header->delimiter == ' ')
        join_units(row);
    header->count = row->cells.count;
    header->width = row->width;
    memset(header->positions, 0xff, sizeof header->positions);
    parser->headings.count = 0;
    for (size_t i = 0; i < row->width; i++) {
        struct heading heading = *APPEND(parser->headings) = heading_of(row_text(row, i));
        if (heading.column == COLUMNS || heading.likeness != HEADING_CERTAIN)
            continue;
        if (header->positions[heading.column] != SIZE_MAX)
            return refuse(parser, "the column", row_text(row, i),
                          "repeats an earlier one; remove or rename one");
        header->positions[heading.column] = i;
        if (heading.column == COLUMN_TOLERANCE)
            parser->tolerance_in_percent = heading.in_percent;
    }
    for (size_t i = 0; i < row->width; i++) {
        struct heading heading = parser->headings.items[i];
        if (heading.likeness == HEADING_NEAR && header->positions[heading.column] == SIZE_MAX)
            return refuse_column(parser, i, heading.column, "may be meant for");
    }
    parser->budget->table_end = row->end;
    return true;
}

/* A column may explain the tolerance, but one that may hold another would be ignored in silence. */
static bool check_own_columns(const struct parser *parser) {
    bool has_tolerance = parser->budget->header.positions[COLUMN_TOLERANCE] != SIZE_MAX;
    for (size_t i = 0; i < parser->row.width && i < parser->header_row.width; i++) {
        struct heading heading = parser->headings.items[i];
        double percent = 0;
        if (heading.column == COLUMN_TOLERANCE &&
            heading.likeness == (has_tolerance ? HEADING_NEAR : HEADING_RELATED) &&
            cell_to_percent(row_text(&parser->row, i), &percent))
            return refuse_column(parser, i, COLUMN_TOLERANCE, "has numbers, and may be meant for");
    }
    return true;
}

/* A dash stands for an empty cell, which cannot be written between spaces. */
static const char *text_in(const struct parser *parser, enum column column) {
    const char *text = row_text(&parser->row, parser->budget->header.positions[column]);
    return strcmp(text, "-") == 0 ? "" : text;
}

static struct span span_in(const struct parser *parser, enum column column) {
    size_t position = parser->budget->header.positions[column];
    return position < parser->row.cells.count ? parser->row.cells.items[position].span : (struct span){0};
}

static bool parse_figures(const struct parser *parser, struct budget_row *row) {
    static const char whole_number[] = "must be a whole number, such as 12345";
    const char *launches = text_in(parser, COLUMN_LAUNCHES), *cycles = text_in(parser, COLUMN_CYCLES),
               *tolerance = text_in(parser, COLUMN_TOLERANCE);
    if (!*row->kernel || (!*cycles && !(parser->for_recording && row->cycles_cell.end)))
        return refuse(parser, "the row", *row->kernel ? row->kernel : cycles,
                      "needs both a kernel and its cycles");
    if (*cycles && !cell_to_count(cycles, &row->cycles))
        return refuse(parser, "the cycles", cycles, whole_number);
    if (*launches && !cell_to_count(launches, &row->launches))
        return refuse(parser, "the launches", launches, whole_number);
    /* Without the sign, the unquoted cycles 12,345 would read as 12 cycles and 345%. */
    bool has_unit =
        strchr(tolerance, '%') || (parser->tolerance_in_percent && strspn(tolerance, "0123456789") != 3);
    if (*tolerance && (!has_unit || !cell_to_percent(tolerance, &row->tolerance)))
        return refuse(parser, "the tolerance", tolerance, "must be a percentage with its sign, such as 2.5%");
    return true;
}

static bool says_nothing(const struct parser *parser) {
    for (int column = 0; column < COLUMNS; column++) {
        const char *text = text_in(parser, column);
        if (text[strspn(text, "-=:+")])
            return false;
    }
    return true;
}

/* "total" and "Sum" may well be kernels, so their cycles must add up too. */
static bool is_total(const struct parser *parser, const struct budget_row *row) {
    if (fnmatch("@(?(grand )total?(s)|sum)?(:)", row->kernel, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
        return false;
    return strchr("GT", *row->kernel) || (parser->sum && row->cycles == parser->sum);
}

static bool parse_row(struct parser *parser) {
    struct budget *budget = parser->budget;
    const struct row *cells = &parser->row;
    struct budget_row row = {.kernel = text_in(parser, COLUMN_KERNEL),
                             .tolerance = -1,
                             .launches_cell = span_in(parser, COLUMN_LAUNCHES),
                             .cycles_cell = span_in(parser, COLUMN_CYCLES)};
    if (!isdigit((unsigned char)*text_in(parser, COLUMN_CYCLES)) && is_header(cells, false))
        return parse_header(parser);
    /* Between spaces, a last column of the user's own takes any number of words. */
    bool ends_in_notes =
        budget->header.delimiter == ' ' && parser->headings.items[budget->header.width - 1].column == COLUMNS;
    if (cells->width > budget->header.width && !ends_in_notes)
        return refuse(parser, "the cell", row_text(cells, cells->width - 1),
                      "has no column; write numbers without separators");
    if (says_nothing(parser)) {
        if (cells->width && !budget->rows.count)
            budget->table_end = cells->end; /* past a rule under the header */
        return true;
    }
    if (!check_own_columns(parser) || !parse_figures(parser, &row))
        return false;
    if (budget_find(budget, row.kernel))
        return refuse(parser, "the kernel", row.kernel, "has two rows; remove one");
    if (budget->rows.count == MOST_ROWS)
        return refuse(parser, "the kernel", row.kernel, "is past the limit of 10000 rows");
    row.kernel = need_memory(strdup(row.kernel));
    row.is_total = is_total(parser, &row);
    *APPEND(budget->rows) = row;
    if (!row.is_total) {
        parser->sum += row.cycles;
        budget->table_end = cells->end;
    }
    return true;
}

static bool is_comment(const struct parser *parser) {
    const char *line = parser->budget->table.text.data + parser->start;
    line += strspn(line, " \t\"\ufeff\u00a0");
    return *line == '#' || !strncmp(line, "```", 3) ||
           strncasecmp(line, VERSION_MARK, strlen(VERSION_MARK)) == 0;
}

static bool check_version(struct parser *parser) {
    const char *text = parser->budget->table.text.data;
    for (const char *mark = text; (mark = strcasestr(mark, VERSION_MARK)); mark++) {
        if (strtol(mark + strlen(VERSION_MARK), NULL, 10) == 1)
            continue;
        char line[80];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(mark, "\r\n"), mark);
        parser->start = mark - text;
        return refuse(parser, "the format", line, "is not known to this Weft, which reads version 1");
    }
    return true;
}

static bool find_header_with(struct parser *parser, const char *delimiters, bool may_be_near) {
    const struct table *table = &parser->budget->table;
    size_t searched = 0;
    for (parser->start = 0; parser->start < table->text.bytes && searched < MOST_SEARCHED_BYTES;
         parser->start = table_next_line(table, parser->start)) {
        for (const char *delimiter = delimiters; *delimiter && !is_comment(parser); delimiter++) {
            parser->budget->header.delimiter = *delimiter;
            if (table_read_row(table, parser->start, *delimiter, &parser->row) && parser->row.width > 1 &&
                is_header(&parser->row, may_be_near))
                return true;
            searched += parser->row.next - parser->start;
        }
    }
    return false;
}

/* Spaces come second, since a title may well have the words "kernel" and "cycles". */
static bool find_header(struct parser *parser) {
    if (find_header_with(parser, ",;\t|", false) || find_header_with(parser, " ", false) ||
        find_header_with(parser, ",;\t|", true))
        return parse_header(parser);
    command_fail("%s is not a budget: no row names the columns \"kernel\" and \"cycles\"", parser->path);
    return false;
}

static bool parse(const char *path, struct budget *budget, bool for_recording) {
    struct parser parser = {.path = path, .budget = budget, .for_recording = for_recording};
    bool parsed = check_version(&parser) && find_header(&parser);
    for (parser.start = parser.header_row.next; parsed && parser.start < budget->table.text.bytes;) {
        if (is_comment(&parser)) {
            parser.start = table_next_line(&budget->table, parser.start);
            continue;
        }
        parsed = table_read_row(&budget->table, parser.start, budget->header.delimiter, &parser.row)
                     ? parse_row(&parser)
                     : refuse(&parser, "the row", text_in(&parser, COLUMN_KERNEL),
                              "has a quote that opens a cell and does not close it; remove it, or quote the "
                              "whole cell");
        parser.start = parser.row.next;
    }
    if (parsed && !budget->rows.count && !for_recording)
        parsed = !command_fail("%s lists no kernel; `weft exec --record` fills it", path);
    row_free(&parser.row);
    row_free(&parser.header_row);
    free(parser.headings.items);
    return parsed;
}

bool budget_read(const char *path, struct budget *budget) {
    if (table_read(&budget->table, path) && parse(path, budget, false))
        return true;
    budget_free(budget);
    return false;
}

bool budget_read_for_recording(const char *path, struct budget *budget) {
    struct stat status;
    bool is_new = stat(path, &status) != 0 ||
                  (!S_ISDIR(status.st_mode) && (!status.st_size || weft_is_written_through(path)));
    if (is_new)
        budget->table.text =
            (struct weft_text){.data = need_memory(strdup(blank_budget)), .bytes = strlen(blank_budget)};
    if ((is_new || table_read(&budget->table, path)) && parse(path, budget, true))
        return true;
    budget_free(budget);
    return !command_fail("--record replaces only a budget; mend or remove %s, or name another file", path);
}

void budget_free(struct budget *budget) {
    WEFT_EACH (row, budget->rows)
        free((void *)row->kernel);
    free(budget->rows.items);
    table_free(&budget->table);
    *budget = (struct budget){0};
}

const struct budget_row *budget_find(const struct budget *budget, const char *kernel) {
    WEFT_EACH (row, budget->rows)
        if (strcmp(row->kernel, kernel) == 0)
            return row;
    return NULL;
}
