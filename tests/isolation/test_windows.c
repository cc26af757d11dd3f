/* Whatever buffers come and go, a launch's windows map each argument rightly, and stay clear of each other.
 */
#include "base/random.h"
#include "runtime/core/memory/windows.h"
#include "runtime/core/objects/platform.h"
#include "tests/support/check.h"

enum {
    STORAGES = 64,
    STORAGE_BYTES = 40 << 20,
    MOST_ARGUMENTS = 40,
    LAUNCHES = 2000,
};

struct _cl_platform_id weft_platform;

/* Only their addresses matter. */
static const struct weft_storage *storage_at(uint32_t index) {
    static const max_align_t places[STORAGES];
    return (const struct weft_storage *)&places[index];
}

static struct weft_bound_buffer buffer_in(uint32_t storage, uint32_t offset, uint32_t bytes) {
    return (struct weft_bound_buffer){.storage = storage_at(storage),
                                      .span = {offset, offset + bytes},
                                      .global_address =
                                          WEFT_ADDRESS_GLOBAL + storage * STORAGE_BYTES + offset};
}

static void assert_mapped(const struct weft_bound_buffer *buffer, const struct weft_window *windows) {
    const struct weft_window *window = &windows[buffer->window];
    assert_in_range(buffer->address, window->first, window->limit - (buffer->span.end - buffer->span.start));
    assert_int_equal((uint32_t)(buffer->address + (window->mapping & -(1U << WEFT_MAPPING_OFFSET))),
                     buffer->global_address);
}

static void assert_apart(const struct weft_window *windows, uint32_t count, uint32_t block_bytes) {
    uint32_t lowest[MOST_ARGUMENTS], highest[MOST_ARGUMENTS];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t reach = 1U << windows[i].mapping % (1U << WEFT_MAPPING_LENIENT);
        lowest[i] = (windows[i].first / WEFT_PAGE_BYTES * WEFT_PAGE_BYTES - reach) / block_bytes;
        highest[i] = (windows[i].limit + reach - 1) / block_bytes;
        assert_true(lowest[i] > 0 && highest[i] < weft_printf_window(0, 4).first / block_bytes);
        for (uint32_t other = 0; other < i; other++)
            assert_true(highest[i] < lowest[other] || highest[other] < lowest[i]);
    }
}

static void random_launches_get_sound_windows(void **state) {
    (void)state;
    struct random random = {13};
    for (int launch = 0; launch < LAUNCHES; launch++) {
        struct weft_bound_buffer buffers[MOST_ARGUMENTS];
        struct weft_window windows[MOST_ARGUMENTS];
        uint32_t count = random_between(&random, 1, MOST_ARGUMENTS), window_count = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t bytes = 1 + random_below(&random, 32U << random_below(&random, 21));
            uint32_t offset = random_below(&random, 4) * 128 << random_below(&random, 15);
            buffers[i] = buffer_in(random_below(&random, STORAGES), offset, bytes);
        }
        assert_true(weft_windows_assign(buffers, count, (struct weft_window_rules){.address_bits = 32},
                                        windows, &window_count));
        for (uint32_t i = 0; i < count; i++)
            assert_mapped(&buffers[i], windows);
        assert_apart(windows, window_count, WEFT_LIMIT_SEGMENT_BYTES);
        if (random_chance(&random, 20))
            weft_windows_forget(storage_at(random_below(&random, STORAGES)));
    }
}

/* With spare segments between them these do not fit, so all their addresses are given out afresh. */
static void the_largest_launch_gets_windows_that_are_packed_closely(void **state) {
    (void)state;
    struct weft_bound_buffer buffers[MOST_ARGUMENTS];
    struct weft_window windows[MOST_ARGUMENTS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < MOST_ARGUMENTS; i++)
        buffers[i] = buffer_in(i, 0, 48 << 20);
    assert_true(weft_windows_assign(buffers, MOST_ARGUMENTS, (struct weft_window_rules){.address_bits = 32},
                                    windows, &count));
    assert_int_equal(count, MOST_ARGUMENTS);
    assert_apart(windows, count, WEFT_LIMIT_SEGMENT_BYTES);
    for (uint32_t i = 0; i < count; i++)
        assert_mapped(&buffers[i], windows);
}

static void narrow_masters_get_low_addresses_or_a_refusal(void **state) {
    (void)state;
    struct weft_bound_buffer buffers[] = {buffer_in(9, 128, 4096), buffer_in(9, 4224, 100000),
                                          buffer_in(50, 0, 1)};
    struct weft_window windows[WEFT_COUNT(buffers)];
    uint32_t count = 0;
    assert_true(
        weft_windows_assign(buffers, 3, (struct weft_window_rules){.address_bits = 18}, windows, &count));
    assert_int_equal(count, 3);
    assert_apart(windows, count, WEFT_PAGE_BYTES);
    for (uint32_t i = 0; i < count; i++) {
        assert_mapped(&buffers[i], windows);
        assert_true(windows[i].limit <= 1U << 18);
    }
    assert_false(
        weft_windows_assign(buffers, 3, (struct weft_window_rules){.address_bits = 17}, windows, &count));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_launches_get_sound_windows),
        cmocka_unit_test(the_largest_launch_gets_windows_that_are_packed_closely),
        cmocka_unit_test(narrow_masters_get_low_addresses_or_a_refusal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
