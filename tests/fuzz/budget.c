/* A budget file is refused, or else keeps its rows when it is recorded again. */
#include "cli/measure/budget.h"
#include "tests/fuzz/fuzz.h"

static void record_again(const struct budget *budget) {
    struct tally tally = {.kernels = calloc(budget->count + 1, sizeof *tally.kernels),
                          .count = budget->count};
    for (size_t i = 0; i < budget->count; i++) {
        const struct budget_row *row = &budget->rows[i];
        tally.kernels[i] = (struct kernel_tally){.name = row->kernel,
                                                 .launches = row->launches ? row->launches : 1,
                                                 .figures.cycles = row->cycles};
    }
    struct budget again = {0};
    REQUIRE(budget_write("again.csv", &tally, budget) && budget_read_old("again.csv", &again));
    REQUIRE(again.count == budget->count && again.comment_count == budget->comment_count);
    for (size_t i = 0; i < budget->count; i++) {
        const struct budget_row *row = budget_find(&again, budget->rows[i].kernel);
        REQUIRE(row && row->cycles == budget->rows[i].cycles);
        REQUIRE((row->tolerance < 0) == (budget->rows[i].tolerance < 0));
    }
    budget_free(&again);
    free(tally.kernels);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    struct budget budget = {0};
    save("budget.csv", data, bytes);
    if (budget_read("budget.csv", &budget))
        record_again(&budget);
    budget_free(&budget);
    return 0;
}
