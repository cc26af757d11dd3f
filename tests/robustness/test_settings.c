/* With any values of the WEFT_* variables, a program gets the right result or a message.
   usage: test_robustness_settings [FIRST-SEED [COUNT]] */
#include "base/random.h"
#include "base/settings.h"
#include "tests/robustness/common.h"
#include "tests/support/seeds.h"

#include <inttypes.h>

enum {
    VALUE_BYTES = 8192
};

static struct seeds seeds = {.first = 1, .count = 150};

/* None has a slash or a card's address, so a value can name nothing outside the scratch folder. */
static void draw_text(struct random *random, char *value) {
    static const char *const pieces[] = {
        "sim",  "sim,", "sim:",  "lookup.cl", "lookup",     "tmp",
        "gpu",  "cpu",  ",",     ":",         "-",          "0",
        "1",    "900",  "0x10",  "1e3",       "+",          " ",
        "\r\n", "%s%n", "\"'<&", "$(x)",      "\\",         "\xff",
        "é",    "a.b",  "=",     "*",         "4294967296", "18446744073709551616",
    };
    char *end = value;
    for (uint32_t count = random_between(random, 1, 3); count; count--)
        end = stpcpy(end, RANDOM_PICK(random, pieces));
    if (random_chance(random, 10))
        for (size_t i = end - value; i < VALUE_BYTES - 1; i++)
            value[i] = value[i - (end - value)];
}

static void draw_number(struct random *random, const struct weft_setting_info *info, char *value) {
    uint64_t numbers[] = {info->least,     info->most,
                          info->least + 1, info->least - 1,
                          info->most + 1,  info->least + random_u64(random) % (info->most - info->least)};
    snprintf(value, VALUE_BYTES, "%" PRIu64, RANDOM_PICK(random, numbers));
}

static void try_seed(uint64_t seed) {
    struct random random = {seed};
    char command[1024] = "timeout 120 env";
    for (uint32_t i = 0, count = random_between(&random, 1, 4); i < count; i++) {
        const struct weft_setting_info *info = &RANDOM_PICK(&random, weft_settings);
        char value[VALUE_BYTES] = "", holder[16];
        if (info->numeric && random_chance(&random, 80))
            draw_number(&random, info, value);
        else
            draw_text(&random, value);
        snprintf(holder, sizeof holder, "VALUE%u", i);
        setenv(holder, value, true);
        snprintf(strchr(command, 0), sizeof command - strlen(command), " %s=\"$%s\"", info->variable, holder);
    }
    snprintf(strchr(command, 0), sizeof command - strlen(command),
             " lookup_host \"$ROBUSTNESS\"/stored/version1.bin lookup 0; echo status $?");

    const char *output = run_shell(0, command);
    bool is_right = strstr(output, "result 30\n") && strstr(output, "status 0\n");
    bool has_ended =
        strstr(output, "status 0\n") || strstr(output, "status 1\n") || strstr(output, "status 255\n");
    if (!is_right && !(has_ended && strstr(output, "weft: ") && !strstr(output, "result ")))
        fail_showing(output, "seed %" PRIu64 ": %s", seed, command);
}

static void random_values_give_a_result_or_a_message(void **state) {
    (void)state;
    for (uint64_t seed = seeds.first; seed < seeds.first + seeds.count; seed++)
        try_seed(seed);
}

int main(int argc, char **argv) {
    seeds_from_arguments(&seeds, argc, argv);
    const struct CMUnitTest tests[] = {WITH_KERNEL(random_values_give_a_result_or_a_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
