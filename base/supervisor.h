/* What `weft exec` and the processes of its program tell each other, through a page that they share. Outside
   `weft exec` there is no such page, and nothing is told. Any thread may call these at any time. */
#ifndef WEFT_SUPERVISOR_H
#define WEFT_SUPERVISOR_H

#include <stdatomic.h>
#include <stdbool.h>

/* System V shared memory, which no limit on files touches. WEFT_SUPERVISOR has its id. */
struct weft_supervisor_page {
    atomic_uint faults;     /* of kernels and devices, in all processes */
    atomic_uint interrupts; /* how often the user has pressed Ctrl-C */
};

bool weft_is_supervised(void);
void weft_supervisor_count_fault(void);

unsigned weft_supervisor_interrupts(void);
/* Whether there have been more than `seen`. Never in a process that ignores SIGINT. */
bool weft_supervisor_interrupted(unsigned seen);

#endif
