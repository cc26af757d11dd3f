/* Writes a run's figures into a budget file, in the file's own form. */
#include "cli/exec/array.h"
#include "cli/exec/budget.h"
#include "cli/support/command.h"

#include <inttypes.h>
#include <stdio.h>

/* A figure that stays keeps its spelling. */
static void update_cell(struct budget *budget, struct span cell, uint64_t old, uint64_t figure) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, figure);
    if (cell.end && (figure != old || !old))
        document_replace(&budget->document, cell.start, cell.end, digits);
}

static void update_row(struct budget *budget, const struct budget_row *row,
                       const struct kernel_tally *kernel) {
    bool launches_lead = row->launches_cell.start < row->cycles_cell.start;
    if (launches_lead)
        update_cell(budget, row->launches_cell, row->launches, kernel->launches);
    update_cell(budget, row->cycles_cell, row->cycles, kernel->figures.cycles);
    if (!launches_lead)
        update_cell(budget, row->launches_cell, row->launches, kernel->launches);
}

static void put_row(struct weft_writer *out, const struct budget_header *header,
                    const struct kernel_tally *kernel) {
    weft_print(out, "\n");
    for (size_t i = 0; i < header->count; i++) {
        if (i)
            weft_print(out, "%c", header->delimiter);
        if (i == header->positions[COLUMN_KERNEL])
            cell_write(out, kernel->name, header->delimiter);
        else if (i == header->positions[COLUMN_LAUNCHES])
            weft_print(out, "%" PRIu64, kernel->launches);
        else if (i == header->positions[COLUMN_CYCLES])
            weft_print(out, "%" PRIu64, kernel->figures.cycles);
        else if (header->delimiter == ' ')
            weft_print(out, "-");
    }
}

static void add_rows(struct budget *budget, const struct tally *tally) {
    struct weft_writer rows = {0};
    for (size_t i = 0; i < tally->count; i++)
        if (!budget_find(budget, tally->kernels[i].name))
            put_row(&rows, &budget->header, &tally->kernels[i]);
    if (rows.bytes || rows.failed)
        document_replace(&budget->document, budget->table_end, budget->table_end,
                         need_memory(rows.failed ? NULL : rows.data));
    free(rows.data);
}

bool budget_record(const char *path, const struct tally *tally) {
    struct budget budget = {0};
    if (!budget_read_old(path, &budget))
        return false;
    for (const struct budget_row *row = budget.rows; row < budget.rows + budget.count; row++) {
        const struct kernel_tally *kernel = tally_find(tally, row->kernel);
        if (kernel)
            update_row(&budget, row, kernel);
        else
            fprintf(stderr, "weft: %s did not run, and keeps its row in %s\n", row->kernel, path);
    }
    add_rows(&budget, tally);
    bool saved = document_save(&budget.document, path);
    budget_free(&budget);
    return saved;
}
