/* `weft exec --coverage`: the models leave their counts in a folder, and Verilator's tool merges them. */
#ifndef WEFT_CLI_COVERAGE_H
#define WEFT_CLI_COVERAGE_H

#include <stdbool.h>

/* Both print why they fail. A `path` that ends in .dat gets Verilator's own format, and any other lcov's. */
bool coverage_begin(const char *path);
bool coverage_end(const char *path);

#endif
