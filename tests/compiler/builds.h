/* Builds programs through the compiler's client, with no device. */
#ifndef WEFT_TEST_BUILDS_H
#define WEFT_TEST_BUILDS_H

#include "compiler/client/client.h"
#include "formats/binary.h"
#include "tests/support/opencl.h"
#include "tests/support/shell.h"

/* It lasts until the next build. */
struct outcome {
    enum weft_build_status status;
    const char *log;                  /* never NULL */
    struct weft_build_file container; /* the binary as it is stored */
    struct weft_binary *binary;
};

struct outcome run_request(const struct weft_build_request *request);
struct outcome try_step(enum weft_build_step step, const char *source, const char *options);
/* These fail the test unless the build succeeds, or fails with that text in its log. */
struct outcome build(const char *source, const char *options);
void assert_refused(const char *source, const char *options, enum weft_build_status status, const char *text);

/* The first dimension of the first kernel's reqd_work_group_size: a way to see a macro's value. */
#define SHOW(value) "kernel __attribute__((reqd_work_group_size(" value ", 1, 1))) void show(void) {}\n"
uint32_t shown_value(const char *source, const char *options);

#endif
