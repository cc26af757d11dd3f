/* Choosing among devices of several kinds, and the sizes that requirements are written in. */
#include "base/size.h"
#include "cli/devices/match.h"
#include "cli/support/platform.h"
#include "tests/support/check.h"

#include <stdlib.h>

#define REQUIREMENTS(...)                                                                                    \
    (const struct requirement[]){__VA_ARGS__}, WEFT_COUNT(((struct requirement[]){__VA_ARGS__}))
#define AT_LEAST(what, amount)                                                                               \
    { .kind = REQUIRE_##what, .least = amount }

static json_t *describe(const char *name, bool simulated, int units, int megabytes, const char *extension) {
    return json_pack("{s:s, s:b, s:i, s:i, s:i, s:i, s:i, s:[s]}", "device", name, "simulated", simulated,
                     "compute_units", units, "lanes", 8, "clock_mhz", 125, "global_memory_bytes",
                     megabytes << 20, "local_memory_bytes", 32 << 10, "extensions", extension);
}

static int make_devices(void **state) {
    *state = json_pack(
        "[o, o, o, o, o]", describe("small", true, 1, 512, "cl_khr_fp64"),
        describe("wide", true, 4, 256, "cl_khr_icd"), describe("card", false, 1, 8, "cl_khr_icd"),
        describe("roomy", true, 1, 1024, "cl_khr_fp64"), describe("twin", true, 1, 1024, "cl_khr_fp64"));
    return *state ? 0 : -1;
}

static int free_devices(void **state) {
    json_decref(*state);
    return 0;
}

static void assert_choice(const json_t *devices, const struct requirement *requirements, size_t count,
                          const char *expected) {
    const json_t *best = match_best(devices, requirements, count);
    assert_non_null(best);
    assert_string_equal(description_text(best, "device"), expected);
}

static void assert_refusal(const json_t *devices, const struct requirement *requirements, size_t count,
                           const char *expected) {
    assert_null(match_best(devices, requirements, count));
    char text[1024] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    match_explain(stream, devices, requirements, count);
    fclose(stream);
    assert_string_equal(text, expected);
}

static void cards_come_first_then_speed_then_memory_then_order(void **state) {
    assert_choice(*state, NULL, 0, "card");
    assert_choice(*state, REQUIREMENTS({.kind = REQUIRE_SIMULATOR}), "wide");
    assert_choice(*state, REQUIREMENTS(AT_LEAST(MEMORY, 256 << 20)), "wide");
    assert_choice(*state, REQUIREMENTS(AT_LEAST(MEMORY, (256 << 20) + 1)), "roomy");
    assert_choice(*state, REQUIREMENTS({.kind = REQUIRE_EXTENSION, .extension = "cl_khr_fp64"}), "roomy");
}

static void each_impossible_requirement_is_named(void **state) {
    assert_refusal(*state,
                   REQUIREMENTS(AT_LEAST(COMPUTE_UNITS, 5), AT_LEAST(MEMORY, 1),
                                AT_LEAST(LOCAL_MEMORY, 64 << 10),
                                {.kind = REQUIRE_EXTENSION, .extension = "cl_khr_fp"}),
                   "weft: no device has 5 compute units; the most is 4\n"
                   "weft: no device has 64 KB of local memory; the most is 32 KB\n"
                   "weft: no device has the extension cl_khr_fp\n");
}

static void a_conflict_is_explained_for_each_device(void **state) {
    assert_refusal(*state, REQUIREMENTS(AT_LEAST(COMPUTE_UNITS, 2), {.kind = REQUIRE_CARD}),
                   "weft: no one device meets all the requirements\n"
                   "  small is not one that has 2 compute units\n"
                   "  wide is not one that is a card\n"
                   "  card is not one that has 2 compute units\n"
                   "  roomy is not one that has 2 compute units\n"
                   "  twin is not one that has 2 compute units\n");
}

static void sizes_are_read_as_people_write_them(void **state) {
    (void)state;
    static const struct {
        const char *text;
        int64_t bytes;
    } good[] = {{"0", 0},
                {"4096", 4096},
                {"12B", 12},
                {"32k", 32 << 10},
                {"512MiB", 512 << 20},
                {"1.5 GB", 3 << 29},
                {"2T", INT64_C(2) << 40}};
    static const char *const bad[] = {"", "-1", "M", "1Q", "1MBs", "inf", "1e30", "9999999T"};
    int64_t bytes;
    for (size_t i = 0; i < WEFT_COUNT(good); i++) {
        assert_true(weft_size_parse(good[i].text, &bytes));
        assert_int_equal(bytes, good[i].bytes);
    }
    for (size_t i = 0; i < WEFT_COUNT(bad); i++)
        assert_false(weft_size_parse(bad[i], &bytes));
    assert_string_equal(weft_size_format(3 << 29).text, "1536 MB");
    assert_string_equal(weft_size_format(1025).text, "1025 bytes");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cards_come_first_then_speed_then_memory_then_order),
        cmocka_unit_test(each_impossible_requirement_is_named),
        cmocka_unit_test(a_conflict_is_explained_for_each_device),
        cmocka_unit_test(sizes_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, make_devices, free_devices);
}
