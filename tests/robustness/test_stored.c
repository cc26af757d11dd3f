/* Files that earlier versions wrote go on working. Add to stored/ when a format gains a version, and never
   make its files again: those of version 1 are from Weft 0.1.0 with LLVM 15 and Verilator 5.006. Later
   binaries are of ratio.cl. */
#include "base/files.h"
#include "formats/device_image.h"
#include "tests/robustness/common.h"
#include "tests/support/files.h"

#include <elf.h>

#define UNPACK_AS_OLD(name) "xz -dc \"$ROBUSTNESS\"/stored/" name ".xz > old.img"
#define UNPACK UNPACK_AS_OLD("version1.img")

enum {
    MAGIC_BYTES = 8,
    VERSION_WORDS = 2, /* of an image: its format's and the instruction set's */
};

static void a_stored_executable_and_a_stored_object_run(void **state) {
    (void)state;
    static const char printed[] = "entry 3 of four\nresult 110\n";
    assert_string_equal(run_shell(0, "lookup_host \"$ROBUSTNESS\"/stored/version1.bin lookup 3"), printed);
    assert_string_equal(run_shell(0, "lookup_host \"$ROBUSTNESS\"/stored/version1.o lookup 3"), printed);
}

static void stored_executables_compute_in_double(void **state) {
    (void)state;
    static const char printed[] = "1.000000000003\nresult 48\n";
    assert_string_equal(run_shell(0, "lookup_host \"$ROBUSTNESS\"/stored/version2.bin ratio 3"), printed);
    assert_string_equal(run_shell(0, "lookup_host \"$ROBUSTNESS\"/stored/version3.bin ratio 3"), printed);
}

static void executables_run_on_a_shape_without_double_and_with_no_compiler(void **state) {
    (void)state;
    run_shell(0, "weft compile \"$ROBUSTNESS\"/stored/ratio.cl -o new.bin && cp "
                 "\"$ROBUSTNESS\"/stored/version[23].bin .");
    const char *output =
        run_shell(0, "mkdir cache && weft exec --shape small env WEFT_CACHE_DIR=\"$PWD/cache\" sh -ec "
                     "'for file in *.bin; do lookup_host $file ratio 3 | grep result; done'");
    assert_contains(output, "result 48\nresult 48\nresult 48\n");
    /* A build would have left its result there. */
    assert_string_equal(run_shell(0, "ls cache"), "");
}

static void a_stored_image_runs_within_its_stored_budget(void **state) {
    (void)state;
    run_shell(0, UNPACK);
    const char *output = run_shell(
        0, "weft exec --budget \"$ROBUSTNESS\"/stored/version1.csv lookup_host old.img 'lookup:{right}' 0 6");
    assert_contains(output, "result 30\nresult 70\n");
    assert_contains(output, "%  ok");
}

static struct weft_device_image *parse(const char *path) {
    struct weft_writer file = file_contents(path);
    const char *problem = NULL;
    struct weft_device_image *image = weft_device_image_parse(file.data, file.bytes, &problem);
    assert_non_null(image);
    free(file.data);
    return image;
}

static void check_streams_image(const char *path) {
    char command[256];
    /* 240 beats fill both queues, so a link that forgot their depths would deadlock. */
    snprintf(command, sizeof command, "lookup_host %s relay 3 240 && lookup_host %s tally 3 1", path, path);
    assert_string_equal(run_shell(0, command), "result 6\nresult 57366\nresult 11\nresult 27\n");
    struct weft_device_image *image = parse(path);
    assert_string_equal(image->binary->kernels[0].name, "tally");
    for (uint32_t i = 0; i < image->binary->kernel_count; i++)
        assert_int_equal(image->kernels[i].is_pipeline, i == 0);
    assert_int_equal(image->kernels[1].address_bits, 32);
    assert_int_equal(image->kernels[2].address_bits, 64);
    weft_device_image_free(image);
}

static void stored_streams_atomics_and_pipelines_run(void **state) {
    (void)state;
    run_shell(0, UNPACK_AS_OLD("version1-streams.img"));
    check_streams_image("old.img");
    assert_shell_says(0, "WEFT_DEVICES=sim:old.img weft choose", "");
    run_shell(0, "weft link -o new.img old.img && weft link -o newer.img new.img && cmp new.img newer.img");
    check_streams_image("new.img");
}

static void a_stored_binary_of_pipelines_runs(void **state) {
    (void)state;
    run_shell(0, UNPACK_AS_OLD("version1-pipeline.bin"));
    assert_string_equal(run_shell(0, "lookup_host old.img tally 3 1"), "result 11\nresult 27\n");
}

static struct weft_writer read_old_image(void) {
    run_shell(0, UNPACK);
    return file_contents("old.img");
}

static void assert_refused(struct weft_writer *file, const char *text) {
    assert_true(weft_write_file("other.img", file->data, file->bytes, NULL));
    free(file->data);
    assert_shell_says(1, "lookup_host other.img lookup 0", text);
    assert_shell_says(1, "WEFT_DEVICES=sim:other.img weft choose", text);
}

static void an_image_of_a_later_version_is_refused(void **state) {
    (void)state;
    for (int word = 0; word < VERSION_WORDS; word++) {
        struct weft_writer file = read_old_image();
        file.data[MAGIC_BYTES + word * WEFT_WORD_BYTES + 1] += 1;
        file.bytes -= sizeof(struct weft_digest);
        weft_seal(&file);
        assert_refused(&file, "from a later version of Weft");
    }
}

static void save(const struct weft_device_image *image, const char *path) {
    struct weft_writer file = {0};
    weft_device_image_serialize(image, &file);
    assert_true(weft_write_file(path, file.data, file.bytes, NULL));
    free(file.data);
}

static void a_model_that_does_not_fit_is_built_again(void **state) {
    (void)state;
    run_shell(0, UNPACK " && weft link -o new.img old.img");
    struct weft_device_image *image = parse("new.img");
    /* The library's header is not aligned. */
    memcpy((char *)image->model + offsetof(Elf64_Ehdr, e_machine), &(Elf64_Half){EM_S390},
           sizeof(Elf64_Half));
    save(image, "other-processor.img");
    image->model_version++;
    save(image, "other-region.img");
    assert_string_equal(run_shell(0, "lookup_host other-processor.img lookup 2"), "result 70\n");
    assert_string_equal(run_shell(0, "lookup_host other-region.img lookup 2"), "result 70\n");

    image->kernels[0].module = "absent";
    save(image, "spoilt.img");
    assert_shell_says(1, "lookup_host spoilt.img lookup 2",
                      "must be linked again for this version of Weft and this machine, which failed: kernel "
                      "lookup: none of the sources defines its module");
    assert_shell_says(1, "weft link -o out.img old.img lookup.v", "can only be linked again by itself");
    weft_device_image_free(image);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_KERNEL(a_stored_executable_and_a_stored_object_run),
        WITH_KERNEL(stored_executables_compute_in_double),
        WITH_KERNEL(executables_run_on_a_shape_without_double_and_with_no_compiler),
        WITH_KERNEL(a_stored_image_runs_within_its_stored_budget),
        WITH_KERNEL(stored_streams_atomics_and_pipelines_run),
        WITH_KERNEL(a_stored_binary_of_pipelines_runs),
        WITH_KERNEL(an_image_of_a_later_version_is_refused),
        WITH_KERNEL(a_model_that_does_not_fit_is_built_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
