/* Files that earlier versions wrote go on working. Add to stored/ when a format gains a version, and never
   make its files again: those of version 1 are from Weft 0.1.0 with LLVM 15 and Verilator 5.006. */
#include "linker/image/image.h"
#include "runtime/support/files.h"
#include "tests/abuse/common.h"
#include "tests/support/files.h"

#include <elf.h>

#define UNPACK "xz -dc \"$ABUSE\"/stored/version1.img.xz > old.img"

enum {
    MAGIC_BYTES = 8,
    VERSION_WORDS = 3, /* of an image: its format's, the instruction set's and the region's */
};

static void a_stored_executable_and_a_stored_object_run(void **state) {
    (void)state;
    static const char printed[] = "entry 3 of four\nresult 110\n";
    assert_string_equal(run_shell(0, "lookup_host \"$ABUSE\"/stored/version1.bin lookup 3"), printed);
    assert_string_equal(run_shell(0, "lookup_host \"$ABUSE\"/stored/version1.o lookup 3"), printed);
}

static void a_stored_image_runs_within_its_stored_budget(void **state) {
    (void)state;
    run_shell(0, UNPACK);
    const char *output = run_shell(
        0, "weft exec --budget \"$ABUSE\"/stored/version1.csv lookup_host old.img 'lookup:{right}' 0 6");
    assert_contains(output, "result 30\nresult 70\n");
    assert_contains(output, "%  ok");
}

static struct weft_writer read_old_image(void) {
    run_shell(0, UNPACK);
    return file_contents("old.img");
}

static void assert_refused(struct weft_writer *file, const char *text) {
    assert_true(weft_replace_file("other.img", file->data, file->bytes));
    free(file->data);
    assert_shell_says(1, "lookup_host other.img lookup 0", text);
    assert_shell_says(1, "WEFT_DEVICES=sim:other.img weft choose", text);
}

static void an_image_of_a_later_version_is_to_be_linked_again(void **state) {
    (void)state;
    for (int word = 0; word < VERSION_WORDS; word++) {
        struct weft_writer file = read_old_image();
        file.data[MAGIC_BYTES + word * WEFT_WORD_BYTES + 1] += 1;
        file.bytes -= sizeof(struct weft_digest);
        weft_seal(&file);
        assert_refused(&file, "from another version of Weft; link it again");
    }
}

static void an_image_for_another_processor_is_to_be_linked_again(void **state) {
    (void)state;
    struct weft_writer file = read_old_image(), changed = {0};
    const char *problem = NULL;
    struct weft_image *image = weft_image_parse(file.data, file.bytes, &problem);
    assert_non_null(image);
    ((Elf64_Ehdr *)memcpy(file.data, image->model, image->model_bytes))->e_machine = EM_RISCV;
    image->model = file.data;
    weft_image_serialize(image, &changed);
    assert_refused(&changed, "link the image again on this machine");
    weft_image_free(image);
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_KERNEL(a_stored_executable_and_a_stored_object_run),
        WITH_KERNEL(a_stored_image_runs_within_its_stored_budget),
        WITH_KERNEL(an_image_of_a_later_version_is_to_be_linked_again),
        WITH_KERNEL(an_image_for_another_processor_is_to_be_linked_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
