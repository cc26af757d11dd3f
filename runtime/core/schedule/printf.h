/* Gives a launch its printf buffer, and prints what the kernel left there. */
#ifndef WEFT_CORE_PRINTF_H
#define WEFT_CORE_PRINTF_H

#include "runtime/core/graph/command.h"

/* Returns true once the buffer is ready; until then, ask again whenever a job has ended. */
bool weft_printf_prepare(struct weft_command *command);

/* Starts the transfers that end with the text on stdout. */
void weft_printf_collect(struct weft_command *command);

#endif
