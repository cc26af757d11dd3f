/* Writes a run's figures into a budget file, in the file's own form. */
#include "cli/exec/budget.h"
#include "cli/support/command.h"

#include <inttypes.h>
#include <stdio.h>

/* A figure that stays keeps its spelling. */
static void update_cell(struct budget *budget, struct span cell, uint64_t old, uint64_t figure) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, figure);
    if (cell.end && (figure != old || !old))
        table_replace(&budget->table, cell, digits);
}

static void put_row(struct weft_writer *out, const struct budget *budget, const struct kernel_stats *kernel) {
    const struct budget_header *header = &budget->header;
    weft_print(out, "%s", table_line_end(&budget->table));
    for (size_t i = 0; i < header->count; i++) {
        if (i)
            weft_print(out, "%c", header->delimiter);
        if (i == header->positions[COLUMN_KERNEL])
            table_put_cell(out, kernel->name, header->delimiter);
        else if (i == header->positions[COLUMN_LAUNCHES])
            weft_print(out, "%" PRIu64, kernel->launches);
        else if (i == header->positions[COLUMN_CYCLES])
            weft_print(out, "%" PRIu64, kernel->figures.cycles);
        else if (header->delimiter == ' ')
            weft_print(out, "-");
    }
}

static void add_rows(struct budget *budget, const struct run_stats *stats) {
    struct weft_writer rows = {0};
    WEFT_EACH (kernel, stats->kernels)
        if (!budget_find(budget, kernel->name))
            put_row(&rows, budget, kernel);
    if (rows.bytes || rows.failed)
        table_replace(&budget->table, (struct span){budget->table_end, budget->table_end}, need_text(&rows));
    free(rows.data);
}

static void update_rows(struct budget *budget, const struct run_stats *stats, const char *path) {
    uint64_t launches = 0, cycles = 0; /* of all kernels that the file will have */
    WEFT_EACH (kernel, stats->kernels) {
        launches += kernel->launches;
        cycles += kernel->figures.cycles;
    }
    WEFT_EACH (row, budget->rows) {
        const struct kernel_stats *kernel = stats_find(stats, row->kernel);
        if (kernel) {
            update_cell(budget, row->launches_cell, row->launches, kernel->launches);
            update_cell(budget, row->cycles_cell, row->cycles, kernel->figures.cycles);
        } else if (!row->is_total) {
            fprintf(stderr, "weft: %s did not run, and keeps its row in %s\n", row->kernel, path);
            launches += row->launches;
            cycles += row->cycles;
        }
    }
    WEFT_EACH (row, budget->rows) {
        if (!row->is_total || stats_find(stats, row->kernel))
            continue;
        if (row->launches)
            update_cell(budget, row->launches_cell, row->launches, launches);
        update_cell(budget, row->cycles_cell, row->cycles, cycles);
    }
}

bool budget_record(const char *path, const struct run_stats *stats) {
    struct budget budget = {0};
    if (!budget_read_for_recording(path, &budget))
        return false;
    update_rows(&budget, stats, path);
    add_rows(&budget, stats);
    bool saved = table_save(&budget.table, path);
    budget_free(&budget);
    return saved;
}
