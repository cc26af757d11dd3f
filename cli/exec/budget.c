/* Reads budget files. */
#include "cli/exec/budget.h"

#include "cli/exec/array.h"
#include "cli/support/command.h"
#include "cli/support/files.h"

#include <ctype.h>
#include <sys/stat.h>

#define VERSION_MARK "Weft cycle budget version"

enum {
    MOST_ROWS = 10000
};

static const char blank_budget[] = "# " VERSION_MARK " 1\nkernel,launches,cycles,tolerance\n";

struct parser {
    const char *path;
    struct budget *budget;
    bool for_recording;
    size_t start; /* of the row */
    struct row row, header_row;
    struct heading *headings; /* of the cells of `header_row` */
    bool tolerance_in_percent;
};

static bool refuse(const struct parser *parser, const char *what, const char *cell, const char *problem) {
    size_t line = 1;
    for (size_t i = 0; i < parser->start; i++)
        line += parser->budget->document.text[i] == '\n';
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
        struct heading heading = heading_of(row->cells[i].text);
        found |= (heading.likeness == HEADING_CERTAIN || may_be_near) << heading.column;
    }
    return found >> COLUMN_KERNEL & found >> COLUMN_CYCLES & 1;
}

/* Between spaces, "Tolerance (%)" is still one heading. */
static void join_units(struct row *row) {
    size_t count = 0;
    for (size_t i = 0; i < row->width; i++) {
        char *earlier = count ? (char *)row->cells[count - 1].text : NULL;
        const char *text = row->cells[i].text;
        if (earlier && *text && strchr("([%", *text))
            memmove(earlier + strlen(earlier), text, strlen(text) + 1);
        else
            row->cells[count++] = row->cells[i];
    }
    row->count = row->width = count;
}

static bool parse_header(struct parser *parser) {
    struct budget_header *header = &parser->budget->header;
    struct row *row = &parser->header_row;
    row_take(row, parser->budget->document.text, parser->start, header->delimiter);
    if (header->delimiter == ' ')
        join_units(row);
    header->count = row->count;
    header->width = row->width;
    memset(header->positions, 0xff, sizeof header->positions);
    parser->headings = need_memory(reallocarray(parser->headings, row->width, sizeof *parser->headings));
    for (size_t i = 0; i < row->width; i++) {
        struct heading heading = parser->headings[i] = heading_of(row->cells[i].text);
        if (heading.column == COLUMNS || heading.likeness != HEADING_CERTAIN)
            continue;
        if (header->positions[heading.column] != SIZE_MAX)
            return refuse(parser, "the column", row->cells[i].text,
                          "repeats an earlier one; remove or rename one");
        header->positions[heading.column] = i;
        if (heading.column == COLUMN_TOLERANCE)
            parser->tolerance_in_percent = heading.in_percent;
    }
    for (size_t i = 0; i < row->width; i++) {
        struct heading heading = parser->headings[i];
        if (heading.likeness == HEADING_NEAR && header->positions[heading.column] == SIZE_MAX)
            return refuse_column(parser, i, heading.column, "may be meant for");
    }
    parser->budget->table_end = row->end;
    return true;
}

/* A column may explain the tolerance, but one that may hold another would be passed over in silence. */
static bool check_own_columns(const struct parser *parser) {
    bool has_tolerance = parser->budget->header.positions[COLUMN_TOLERANCE] != SIZE_MAX;
    for (size_t i = 0; i < parser->row.width && i < parser->header_row.width; i++) {
        struct heading heading = parser->headings[i];
        double percent = 0;
        if (heading.column == COLUMN_TOLERANCE &&
            heading.likeness == (has_tolerance ? HEADING_NEAR : HEADING_RELATED) &&
            cell_to_percent(parser->row.cells[i].text, &percent))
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
    const struct budget_header *header = &parser->budget->header;
    size_t position = header->positions[column];
    size_t count = header->delimiter == ' ' ? parser->row.width : parser->row.count;
    return position < count ? parser->row.cells[position].span : (struct span){0};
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
        budget->header.delimiter == ' ' && parser->headings[budget->header.width - 1].column == COLUMNS;
    if (cells->width > budget->header.width && !ends_in_notes)
        return refuse(parser, "the cell", cells->cells[cells->width - 1].text,
                      "has no column; write numbers without separators");
    if (says_nothing(parser)) {
        if (cells->width && !budget->count)
            budget->table_end = cells->end; /* past a rule under the header */
        return true;
    }
    if (!check_own_columns(parser) || !parse_figures(parser, &row))
        return false;
    if (budget_find(budget, row.kernel))
        return refuse(parser, "the kernel", row.kernel, "has two rows; remove one");
    if (budget->count == MOST_ROWS)
        return refuse(parser, "the kernel", row.kernel, "is past the limit of 10000 rows");
    row.kernel = need_memory(strdup(row.kernel));
    budget->rows = array_extend(budget->rows, budget->count, sizeof row);
    budget->rows[budget->count++] = row;
    budget->table_end = cells->end;
    return true;
}

static bool is_comment(const char *line) {
    line += strspn(line, " \t\"");
    return *line == '#' || !strncmp(line, "```", 3) ||
           strncasecmp(line, VERSION_MARK, strlen(VERSION_MARK)) == 0;
}

static size_t after_line(const char *text, size_t offset) {
    offset += strcspn(text + offset, "\n");
    return offset + (text[offset] != '\0');
}

static bool check_version(struct parser *parser) {
    const char *text = parser->budget->document.text;
    for (const char *mark = text; (mark = strcasestr(mark, VERSION_MARK)); mark++) {
        if (strtol(mark + strlen(VERSION_MARK), NULL, 10) == 1)
            continue;
        char line[80];
        snprintf(line, sizeof line, "%.*s", (int)strcspn(mark, "\n"), mark);
        parser->start = mark - text;
        return refuse(parser, "the format", line, "is not known to this Weft, which reads version 1");
    }
    return true;
}

static bool find_header_with(struct parser *parser, const char *delimiters, bool may_be_near) {
    const char *text = parser->budget->document.text;
    for (parser->start = 0; text[parser->start]; parser->start = after_line(text, parser->start)) {
        for (const char *delimiter = delimiters; *delimiter && !is_comment(text + parser->start);
             delimiter++) {
            row_take(&parser->row, text, parser->start, *delimiter);
            parser->budget->header.delimiter = *delimiter;
            if (parser->row.width > 1 && is_header(&parser->row, may_be_near))
                return true;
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
    const char *text = budget->document.text;
    bool parsed = check_version(&parser) && find_header(&parser);
    for (size_t end = parser.header_row.end; parsed && text[end];) {
        parser.start = end + 1;
        if (is_comment(text + parser.start)) {
            end = parser.start + strcspn(text + parser.start, "\n");
            continue;
        }
        row_take(&parser.row, text, parser.start, budget->header.delimiter);
        parsed = parse_row(&parser);
        end = parser.row.end;
    }
    if (parsed && !budget->count && !for_recording)
        parsed = !command_fail("%s lists no kernel; `weft exec --record` fills it", path);
    row_free(&parser.row);
    row_free(&parser.header_row);
    free(parser.headings);
    if (!parsed)
        budget_free(budget);
    return parsed;
}

bool budget_read(const char *path, struct budget *budget) {
    return document_read(&budget->document, path) && parse(path, budget, false);
}

bool budget_read_old(const char *path, struct budget *budget) {
    struct stat status;
    if (stat(path, &status) != 0 ||
        (!S_ISDIR(status.st_mode) && (!status.st_size || weft_is_written_through(path))))
        document_from_text(&budget->document, blank_budget);
    if ((budget->document.text || document_read(&budget->document, path)) && parse(path, budget, true))
        return true;
    command_fail("--record replaces only a budget; mend or remove %s, or name another file", path);
    return false;
}

void budget_free(struct budget *budget) {
    for (size_t i = 0; i < budget->count; i++)
        free((void *)budget->rows[i].kernel);
    free(budget->rows);
    document_free(&budget->document);
    *budget = (struct budget){0};
}

const struct budget_row *budget_find(const struct budget *budget, const char *kernel) {
    for (size_t i = 0; i < budget->count; i++)
        if (strcmp(budget->rows[i].kernel, kernel) == 0)
            return &budget->rows[i];
    return NULL;
}
