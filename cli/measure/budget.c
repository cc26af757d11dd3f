/* Reads and writes budget files. */
#include "cli/measure/budget.h"

#include "cli/command.h"
#include "cli/files.h"
#include "cli/measure/array.h"
#include "cli/measure/cells.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define VERSION_MARK "Weft cycle budget version"

enum {
    VERSION = 1,
    MOST_ROWS = 10000,
};

enum column {
    KERNEL,
    LAUNCHES,
    CYCLES,
    TOLERANCE,
    COLUMNS
};

static const char *const column_names[COLUMNS] = {"kernel", "launches", "cycles", "tolerance"};

struct parser {
    const char *path;
    struct budget *budget;
    size_t line;
    char delimiter; /* 0 until the header is found */
    size_t width;
    size_t positions[COLUMNS]; /* MOST_CELLS for a column that is not there */
};

static void try_header(struct parser *parser, const char *line) {
    if (!strcasestr(line, column_names[KERNEL]) || !strcasestr(line, column_names[CYCLES]))
        return;
    for (const char *delimiter = ",;\t| "; *delimiter && !parser->delimiter; delimiter++) {
        char copy[4096];
        const char *cells[MOST_CELLS];
        snprintf(copy, sizeof copy, "%s", line);
        parser->width = cells_split(copy, *delimiter, cells);
        for (int column = 0; column < COLUMNS; column++) {
            size_t *position = &parser->positions[column];
            for (*position = 0; *position < MOST_CELLS; ++*position)
                if (strcasecmp(cells[*position], column_names[column]) == 0)
                    break;
        }
        if (parser->positions[KERNEL] < MOST_CELLS && parser->positions[CYCLES] < MOST_CELLS)
            parser->delimiter = *delimiter;
    }
}

static bool refuse(const struct parser *parser, const char *what, const char *cell, const char *problem) {
    command_fail("%s:%zu: %s \"%.80s\" %s", parser->path, parser->line, what, cell, problem);
    return false;
}

static bool parse_row(struct parser *parser, char *line) {
    static const char whole_number[] = "must be a whole number, such as 12345";
    struct budget *budget = parser->budget;
    const char *cells[MOST_CELLS + 1] = {[MOST_CELLS] = ""};
    size_t width = cells_split(line, parser->delimiter, cells);
    const char *launches = cells[parser->positions[LAUNCHES]], *cycles = cells[parser->positions[CYCLES]],
               *tolerance = cells[parser->positions[TOLERANCE]];
    struct budget_row row = {.kernel = cells[parser->positions[KERNEL]], .tolerance = -1};
    if (!width || strcasecmp(cycles, column_names[CYCLES]) == 0)
        return true;
    if (width > parser->width)
        return refuse(parser, "the cell", cells[width - 1],
                      "has no column; write numbers without separators");
    if (!*row.kernel || !*cycles)
        return refuse(parser, "the row", *row.kernel ? row.kernel : cycles,
                      "needs both a kernel and its cycles");
    if (!cell_to_count(cycles, &row.cycles))
        return refuse(parser, "the cycles", cycles, whole_number);
    if (*launches && !cell_to_count(launches, &row.launches))
        return refuse(parser, "the launches", launches, whole_number);
    /* The sign is needed, or the unquoted cycles 12,345 would read as 12 cycles and 345%. */
    if (*tolerance && (!strchr(tolerance, '%') || !cell_to_percent(tolerance, &row.tolerance)))
        return refuse(parser, "the tolerance", tolerance, "must be a percentage with its sign, such as 2.5%");
    if (budget_find(budget, row.kernel))
        return refuse(parser, "the kernel", row.kernel, "has two rows; remove one");
    if (budget->count == MOST_ROWS)
        return refuse(parser, "the kernel", row.kernel, "is past the limit of 10000 rows");
    budget->rows = array_extend(budget->rows, budget->count, sizeof row);
    budget->rows[budget->count++] = row;
    return true;
}

static bool parse_line(struct parser *parser, char *line) {
    struct budget *budget = parser->budget;
    const char *mark = strcasestr(line, VERSION_MARK);
    if (mark)
        return strtol(mark + strlen(VERSION_MARK), NULL, 10) == VERSION ||
               refuse(parser, "the format", mark, "is not known to this Weft, which reads version 1");
    if (line[strspn(line, " \t\"")] == '#') {
        budget->comments = array_extend(budget->comments, budget->comment_count, sizeof *budget->comments);
        budget->comments[budget->comment_count++] = line;
        return true;
    }
    if (parser->delimiter)
        return parse_row(parser, line);
    try_header(parser, line);
    return true;
}

static size_t count_lines(const char *row) {
    size_t count = 1;
    for (; *row; row++)
        count += *row == '\n';
    return count;
}

static bool parse(const char *path, struct budget *budget, bool needs_rows) {
    struct parser parser = {.path = path, .budget = budget, .line = 1};
    char *rest = budget->text = cells_read_file(path);
    bool parsed = rest;
    while (parsed && rest) {
        char *row =
            parser.delimiter && *rest != '#' ? cells_take_row(&rest, parser.delimiter) : strsep(&rest, "\n");
        size_t lines = count_lines(row);
        parsed = parse_line(&parser, row);
        parser.line += lines;
    }
    if (parsed && parser.delimiter && (budget->count || !needs_rows))
        return true;
    if (parsed && parser.delimiter)
        command_fail("%s lists no kernel; `weft exec --record` fills it", path);
    else if (parsed)
        command_fail("%s is not a budget: no row names the columns \"kernel\" and \"cycles\"", path);
    budget_free(budget);
    return false;
}

bool budget_read(const char *path, struct budget *budget) {
    return parse(path, budget, true);
}

bool budget_read_old(const char *path, struct budget *budget) {
    struct stat status;
    if (stat(path, &status) != 0 || (!status.st_size && !S_ISDIR(status.st_mode)) ||
        parse(path, budget, false))
        return true;
    command_fail("--record replaces only a budget; remove %s, or name another file", path);
    return false;
}

void budget_free(struct budget *budget) {
    free(budget->rows);
    free(budget->comments);
    free(budget->text);
    *budget = (struct budget){0};
}

const struct budget_row *budget_find(const struct budget *budget, const char *kernel) {
    for (size_t i = 0; i < budget->count; i++)
        if (strcmp(budget->rows[i].kernel, kernel) == 0)
            return &budget->rows[i];
    return NULL;
}

bool budget_write(const char *path, const struct tally *tally, const struct budget *old) {
    struct draft draft;
    FILE *stream = draft_begin(&draft);
    fprintf(stream, "# " VERSION_MARK " %d\n", VERSION);
    for (size_t i = 0; i < old->comment_count; i++)
        fprintf(stream, "%s\n", old->comments[i]);
    for (int column = 0; column < COLUMNS; column++)
        fprintf(stream, "%s%c", column_names[column], column + 1 < COLUMNS ? ',' : '\n');
    for (const struct kernel_tally *kernel = tally->kernels; kernel < tally->kernels + tally->count;
         kernel++) {
        const struct budget_row *row = budget_find(old, kernel->name);
        cell_write(stream, kernel->name);
        fprintf(stream, ",%" PRIu64 ",%" PRIu64 ",", kernel->launches, kernel->figures.cycles);
        if (row && row->tolerance >= 0)
            fprintf(stream, "%.10g%%", row->tolerance);
        fputc('\n', stream);
    }
    return draft_save(&draft, path);
}
