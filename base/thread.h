/* Weft's own threads. Each starts when it is first needed, and again in the child of a fork. */
#ifndef WEFT_THREAD_H
#define WEFT_THREAD_H

#include <stdbool.h>

/* Is never 0, and changes in the child of a fork, where the parent's other threads do not exist. */
unsigned weft_process_epoch(void);

struct weft_thread {
    void *(*main)(void *);
    unsigned epoch;
};

/* Starts the thread, which takes no signals, unless it already runs in this process. */
bool weft_thread_ensure(struct weft_thread *thread);

#endif
