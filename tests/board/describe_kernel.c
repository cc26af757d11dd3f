/* Reads a program binary with one kernel from standard input, and prints what a launch needs as JSON. */
#include <stdio.h>

#include "formats/binary.h"

static void print_kernel(const struct weft_binary *binary) {
    const struct weft_kernel_info *kernel = binary->kernels;
    printf(
        "{\"entry\": %u, \"parameter_words\": %u, \"local_bytes\": %u, \"private_bytes\": %u, \"words\": {",
        kernel->entry, kernel->parameter_words, kernel->local_bytes, kernel->private_bytes);
    for (uint32_t i = 0; i < kernel->argument_count; i++)
        printf("%s\"%s\": %u", i ? ", " : "", kernel->arguments[i].name, kernel->arguments[i].word);
    printf("}, \"image\": \"");
    for (uint32_t i = 0; i < binary->text_bytes; i++)
        printf("%02x", binary->text[i]);
    puts("\"}");
}

int main(void) {
    static char data[1 << 20];
    const char *problem = NULL;
    struct weft_binary *binary = weft_binary_parse(data, fread(data, 1, sizeof data, stdin), &problem);
    bool usable = binary && binary->kernel_count == 1;
    if (usable)
        print_kernel(binary);
    else
        fprintf(stderr, "describe_kernel: %s\n", problem ? problem : "not a binary with one kernel");
    weft_binary_free(binary);
    return usable ? 0 : 1;
}
