/* An image is refused with a cause, or else names only kernels and parameters that it has. */
#include "base/files.h"
#include "formats/device_image.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);

/* Adds the stored image to the corpus, with the bulk of its model and sources left out. */
int LLVMFuzzerInitialize(int *argc, char ***argv) {
    (void)argc, (void)argv;
    struct weft_writer stored = {0}, seed = {0};
    const char *problem = NULL;
    REQUIRE(weft_read_file("stored.img", WEFT_MOST_FILE_MB, &stored, NULL));
    struct weft_device_image *image = weft_device_image_parse(stored.data, stored.bytes, &problem);
    REQUIRE(image);
    image->model_bytes = 1;
    for (uint32_t i = 0; i < image->file_count; i++)
        image->files[i].bytes = 1;
    weft_device_image_serialize(image, &seed);
    save("corpus/stored", seed.data, seed.bytes - sizeof(struct weft_digest));
    weft_device_image_free(image);
    free(stored.data);
    free(seed.data);
    return 0;
}

static void check_kernel(const struct weft_slot_kernel *kernel, const struct weft_kernel_info *declared) {
    REQUIRE((uint64_t)kernel->window_count + kernel->register_count <= WEFT_DEVICE_IMAGE_MOST_PAIRS);
    for (uint32_t i = 0; i < kernel->register_count; i++)
        if (kernel->registers[i].source == WEFT_VALUE_PARAMETER)
            REQUIRE(kernel->registers[i].operand < declared->parameter_words);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    const char *problem = NULL;
    struct weft_writer file = sealed(data, bytes), rewritten = {0};
    struct weft_device_image *image = weft_device_image_parse(file.data, file.bytes, &problem);
    free(file.data);
    REQUIRE(image || problem);
    if (!image)
        return 0;
    for (uint32_t i = 0; i < image->slot_count; i++)
        REQUIRE(image->slots[i].kernel < image->binary->kernel_count);
    for (uint32_t i = 0; i < image->binary->kernel_count; i++)
        check_kernel(&image->kernels[i], &image->binary->kernels[i]);
    for (uint32_t i = 0; i < image->stream_count; i++)
        REQUIRE(image->streams[i].sender.slot < image->slot_count);
    for (uint32_t i = 0; i < image->file_count; i++)
        REQUIRE(!strchr(image->files[i].name, '/'));
    weft_device_image_serialize(image, &rewritten);
    struct weft_device_image *again = weft_device_image_parse(rewritten.data, rewritten.bytes, &problem);
    REQUIRE(again && again->id == image->id && again->model_bytes == image->model_bytes);
    weft_device_image_free(again);
    free(rewritten.data);
    weft_device_image_free(image);
    return 0;
}
