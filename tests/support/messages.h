/* Keeps what contexts say, which they do on a thread of the runtime. */
#ifndef WEFT_TEST_MESSAGES_H
#define WEFT_TEST_MESSAGES_H

#include <CL/cl.h>

/* For clCreateContext. */
void CL_CALLBACK keep_message(const char *text, const void *details, size_t bytes, void *user_data);

/* These return all that was said since the last call of either. The first waits a while for something. */
const char *take_messages(void);
const char *take_any_messages(void);

#endif
