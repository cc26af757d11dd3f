/* A context whose messages are kept, and buffers with known contents. */
#ifndef WEFT_TEST_ISOLATION_RIG_H
#define WEFT_TEST_ISOLATION_RIG_H

#include "tests/support/messages.h"
#include "tests/support/opencl.h"

void open_listening(struct fixture *fixture);
/* For cmocka, with fixture_teardown. */
int listening_setup(void **state);

cl_mem buffer_of(const struct fixture *fixture, size_t bytes, cl_uchar value);
cl_mem part_of(cl_mem parent, size_t offset, size_t bytes);
/* Fails the test unless each of those bytes has the value. */
void assert_bytes(const struct fixture *fixture, cl_mem buffer, size_t offset, size_t bytes, cl_uchar value);

/* Runs a kernel of the program, and returns its event's status. */
cl_int status_of(const struct fixture *fixture, cl_program program, const char *name, struct range range,
                 const struct argument *arguments);

#endif
