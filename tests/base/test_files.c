/* Whole files, the growing arrays that hold them, and the status line. */
#include "base/files.h"
#include "base/status_line.h"
#include "tests/support/shell.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static void assert_refused(bool takes_pipes, const char *path, const char *message) {
    struct weft_writer contents = {0};
    struct weft_message error;
    assert_false((takes_pipes ? weft_read_file_or_pipe : weft_read_file)(path, 1, &contents, &error));
    assert_string_equal(error.text, message);
    free(contents.data);
}

static void files_and_pipes_are_read_up_to_the_limit(void **state) {
    (void)state;
    struct weft_writer contents = {0};
    struct weft_message error;
    assert_true(weft_write_file("small", "abc", 3, &error));
    run_shell(0, "truncate -s 1M full; mkfifo pipe; (timeout 60 cp full pipe) > /dev/null 2>&1 &");
    assert_true(weft_read_file("small", 1, &contents, &error));
    assert_string_equal((char *)contents.data, "abc");
    assert_true(weft_read_file("full", 1, &contents, &error));
    assert_true(weft_read_file_or_pipe("pipe", 1, &contents, &error));
    assert_int_equal(contents.bytes, 3 + (2 << 20));
    free(contents.data);

    run_shell(0, "echo >> full");
    assert_refused(false, "full", "full is larger than the limit of 1 MB");
    assert_refused(true, "/dev/zero", "/dev/zero is larger than the limit of 1 MB");
    assert_refused(false, "pipe", "pipe is not a regular file");
    assert_refused(true, ".", "cannot read .: Is a directory");
    assert_refused(false, "absent", "cannot read absent: No such file or directory");
    assert_false(weft_write_file("absent/file", "", 0, &error));
    assert_string_equal(error.text, "cannot write absent/file: No such file or directory");
}

static void *no_memory(void *context, void *old, size_t old_bytes, size_t bytes) {
    (void)context, (void)old, (void)old_bytes, (void)bytes;
    return NULL;
}

static void an_array_that_cannot_grow_stays_whole(void **state) {
    (void)state;
    WEFT_VECTOR(size_t) numbers = {0};
    for (size_t i = 0; i < 1000; i++)
        *WEFT_APPEND(numbers) = i;
    assert_null(WEFT_EXTEND_WITH(numbers, numbers.capacity, no_memory, NULL));
    assert_null(WEFT_EXTEND(numbers, SIZE_MAX / 2));
    size_t sum = 0;
    WEFT_EACH (number, numbers)
        sum += *number;
    assert_int_equal(sum, 499500);
    numbers.count--;
    assert_int_equal(*WEFT_APPEND(numbers), 0);
    free(numbers.items);
}

static void a_warning_takes_the_place_of_the_status_line(void **state) {
    (void)state;
    int original = dup(STDERR_FILENO), captured = memfd_create("errors", 0);
    dup2(captured, STDERR_FILENO);
    weft_status_show("%d%%", 50);
    weft_warn("the %s is full", "disk");
    dup2(original, STDERR_FILENO);
    struct weft_writer text = {0};
    assert_true(weft_read_descriptor(captured, 1, &text));
    assert_string_equal((char *)text.data, "\r50%\r   \rweft: the disk is full\n");
    free(text.data);
    close(captured);
    close(original);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(files_and_pipes_are_read_up_to_the_limit, scratch_folder_setup,
                                        scratch_folder_teardown),
        cmocka_unit_test(an_array_that_cannot_grow_stays_whole),
        cmocka_unit_test(a_warning_takes_the_place_of_the_status_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
