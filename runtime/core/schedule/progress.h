/* Says on stderr when a kernel has run for half a minute. With WEFT_PROGRESS=1, also keeps a line there that
   shows how far a long kernel has come. */
#ifndef WEFT_PROGRESS_H
#define WEFT_PROGRESS_H

#include "runtime/core/graph/command.h"

void weft_progress_update(void);

/* Of all devices; NULL if no kernel is running. */
const struct weft_command *weft_oldest_running_kernel(void);

#endif
