/* Makes one chosen request for a resource fail: memory, a mapping, a descriptor, a thread or a process. The
   linker puts it between the runtime and the C library. */
#ifndef WEFT_TEST_SHORTAGE_H
#define WEFT_TEST_SHORTAGE_H

#include <stdbool.h>

/* Counts from 1, over all threads. */
void shortage_at(long request);
/* Returns whether that request was made. None fails afterwards. */
bool shortage_end(void);

#endif
