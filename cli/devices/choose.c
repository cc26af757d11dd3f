/* `weft choose`: turns options into requirements, and prints the device that meets them best. */
#include "base/size.h"
#include "cli/devices/match.h"
#include "cli/support/command.h"
#include "cli/support/platform.h"

#include <stdlib.h>
#include <string.h>

static const struct command_option options[] = {
    {REQUIRE_MEMORY, 0, "memory", "SIZE", .help = "at least this much global memory, such as 256M or 1.5G"},
    {REQUIRE_LOCAL_MEMORY, 0, "local-memory", "SIZE", .help = "at least this much local memory"},
    {REQUIRE_COMPUTE_UNITS, 0, "compute-units", "N", .help = "at least this many compute units"},
    {REQUIRE_EXTENSION, 0, "extension", "NAME", .help = "this OpenCL extension; may be repeated"},
    {REQUIRE_SIMULATOR, 0, "simulator", .help = "a simulated device"},
    {REQUIRE_CARD, 0, "card", .help = "a card"},
    {0},
};

static struct requirement parse_requirement(enum requirement_kind kind, const char *value) {
    struct requirement requirement = {.kind = kind};
    if (kind == REQUIRE_EXTENSION) {
        requirement.extension = value;
    } else if (kind == REQUIRE_COMPUTE_UNITS) {
        if (value[strspn(value, "0123456789")] || !weft_size_parse(value, &requirement.least))
            command_misused(&choose_command, "\"%s\" is not a number of compute units", value);
    } else if (kind == REQUIRE_MEMORY || kind == REQUIRE_LOCAL_MEMORY) {
        if (!weft_size_parse(value, &requirement.least))
            command_misused(&choose_command, "\"%s\" is not a size, such as 32K or 1.5G", value);
    }
    return requirement;
}

static int choose(const struct requirement *requirements, size_t count) {
    json_auto_t *devices = platform_describe_devices();
    if (!devices)
        return EXIT_FAILURE;
    const json_t *best = match_best(devices, requirements, count);
    if (!best) {
        match_explain(stderr, devices, requirements, count);
        return EXIT_FAILURE;
    }
    puts(description_text(best, "device"));
    return EXIT_SUCCESS;
}

static int run(int argc, char **argv) {
    struct requirement *requirements = need_memory(calloc(argc, sizeof *requirements));
    size_t count = 0;
    for (int kind; (kind = command_take_option(&choose_command, argc, argv));)
        requirements[count++] = parse_requirement(kind, optarg);
    int status = choose(requirements, count);
    free(requirements);
    return status;
}

const struct command choose_command = {
    .name = "choose",
    .operands = "[REQUIREMENT...]",
    .summary = "Print the best device that meets the requirements, as a value for WEFT_DEVICES",
    .options = options,
    .run = run,
};
