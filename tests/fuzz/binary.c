/* A program binary is refused with a cause, or else can be written and read again without change. */
#include "formats/binary.h"
#include "protocol/protocol.h"
#include "tests/fuzz/fuzz.h"

static struct weft_writer written(const struct weft_binary *binary) {
    struct weft_writer file = {0};
    file.data = weft_binary_serialize(binary, &file.bytes);
    return file;
}

static void check_kernel(const struct weft_kernel_info *kernel) {
    REQUIRE(kernel->parameter_words <= WEFT_LIMIT_PARAMETER_WORDS);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        const struct weft_argument *argument = &kernel->arguments[i];
        REQUIRE(argument->word >= WEFT_PARAM_ARGUMENTS);
        if (argument->kind == WEFT_ARGUMENT_VALUE)
            REQUIRE(4ULL * argument->word + argument->bytes <= 4ULL * kernel->parameter_words);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    const char *problem = NULL;
    struct weft_writer file = sealed(data, bytes);
    struct weft_binary *binary = weft_binary_parse(file.data, file.bytes, &problem);
    free(file.data);
    REQUIRE(binary || problem);
    if (!binary)
        return 0;
    for (uint32_t i = 0; binary->kind == WEFT_BINARY_EXECUTABLE && i < binary->kernel_count; i++)
        check_kernel(&binary->kernels[i]);
    for (uint32_t i = 0; binary->software_build && i < binary->software_build->kernel_count; i++)
        check_kernel(&binary->software_build->kernels[i]);
    REQUIRE(weft_binary_build_for(binary, 0) || binary->bitcode_bytes);

    struct weft_writer first = written(binary);
    struct weft_binary *again = weft_binary_parse(first.data, first.bytes, &problem);
    REQUIRE(again);
    struct weft_writer second = written(again);
    REQUIRE(first.bytes == second.bytes && !memcmp(first.data, second.data, first.bytes));
    weft_binary_free(binary);
    weft_binary_free(again);
    free(first.data);
    free(second.data);
    return 0;
}
