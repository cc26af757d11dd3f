/* A host program for test_card.c: card_host SOURCE OPTIONS builds the source, and prints what its kernel
   `step_up` makes of 1. Its simulator has a fixed slot region, as a card has: the image in $BITSTREAM, or
   none. */
#include "formats/device_image.h"
#include "tests/support/files.h"
#include "tests/support/opencl.h"
#include "transport/transport.h"

#include <stdio.h>
#include <stdlib.h>

struct weft_transport *__real_weft_sim_open(struct weft_message *error);

struct weft_transport *__wrap_weft_sim_open(struct weft_message *error) {
    struct weft_transport *transport = __real_weft_sim_open(error);
    assert_non_null(transport);
    const char *bitstream = getenv("BITSTREAM"), *problem = NULL;
    if (bitstream) {
        struct weft_writer file = file_contents(bitstream);
        const struct weft_device_image *image = weft_device_image_parse(file.data, file.bytes, &problem);
        assert_true(image && transport->ops->load_image(transport, image, error));
    }
    static struct weft_transport_ops fixed;
    fixed = *transport->ops;
    fixed.load_image = NULL;
    fixed.forget_image = NULL;
    transport->ops = &fixed;
    return transport;
}

int main(int argc, char **argv) {
    assert_int_equal(argc, 3);
    struct fixture cl;
    fixture_open(&cl, CL_DEVICE_TYPE_ALL);
    struct weft_writer source = file_contents(argv[1]);
    cl_program program =
        clCreateProgramWithSource(cl.context, 1, (const char **)&source.data, &source.bytes, NULL);
    cl_int status = clBuildProgram(program, 0, NULL, argv[2], NULL, NULL);
    if (status) {
        printf("build status %d\n%s", status, build_log(&cl, program));
        return EXIT_FAILURE;
    }
    cl_int values[] = {1};
    run_kernel(&cl, program_kernel(program, "step_up"), RANGE(1, 1), ARGUMENTS(ARRAY(values)));
    printf("%d\n", values[0]);
    return EXIT_SUCCESS;
}
