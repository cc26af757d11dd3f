/* Picks the device that best meets a list of requirements. */
#ifndef WEFT_CLI_MATCH_H
#define WEFT_CLI_MATCH_H

#include <jansson.h>
#include <stdint.h>
#include <stdio.h>

enum requirement_kind {
    REQUIRE_MEMORY = 1,
    REQUIRE_LOCAL_MEMORY,
    REQUIRE_COMPUTE_UNITS,
    REQUIRE_EXTENSION,
    REQUIRE_SIMULATOR,
    REQUIRE_CARD,
};

struct requirement {
    enum requirement_kind kind;
    int64_t least;
    const char *extension;
};

/* `devices` is as platform_describe_devices gives it. Cards come before simulators, then more lanes times
   clock, then more memory, then the earlier device. Returns NULL if none meets every requirement. */
const json_t *match_best(const json_t *devices, const struct requirement *requirements, size_t count);

/* Says why match_best found none. */
void match_explain(FILE *stream, const json_t *devices, const struct requirement *requirements, size_t count);

#endif
