/* A budget file is refused, or else takes a new figure and a new row, and keeps all the others. */
#include "cli/exec/budget.h"
#include "tests/fuzz/fuzz.h"

static void record_again(const struct budget *budget) {
    if (budget_find(budget, "added") || budget->rows.count > 100)
        return;
    /* A total changes with the rest, and new rows go above it. */
    WEFT_EACH (row, budget->rows)
        if (row->is_total)
            return;
    const struct budget_row *first = budget->rows.items;
    struct kernel_stats kernels[] = {{.name = first->kernel, .launches = 2, .figures.cycles = 12345},
                                     {.name = "added", .launches = 3, .figures.cycles = 678}};
    for (size_t i = 0; i < 2; i++)
        REQUIRE(budget_record("budget.csv", &(struct run_stats){.kernels = {&kernels[i], 1, 1}}));
    struct budget again = {0};
    REQUIRE(budget_read("budget.csv", &again) && again.rows.count == budget->rows.count + 1);
    REQUIRE(again.rows.items[budget->rows.count].cycles == 678);
    for (size_t i = 0; i < budget->rows.count; i++) {
        const struct budget_row *row = &again.rows.items[i];
        REQUIRE(!strcmp(row->kernel, budget->rows.items[i].kernel) &&
                row->tolerance == budget->rows.items[i].tolerance);
        REQUIRE(row->cycles == (i ? budget->rows.items[i].cycles : 12345));
    }
    budget_free(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    struct budget budget = {0};
    save("budget.csv", data, bytes);
    if (budget_read("budget.csv", &budget))
        record_again(&budget);
    budget_free(&budget);
    return 0;
}
