/* What the core tells those who watch it: the trace, the checker, and the journal of `weft exec`. None of
   them lets time pass, and each costs one test when it is off. */
#ifndef WEFT_OBSERVE_H
#define WEFT_OBSERVE_H

#include "runtime/core/enqueue/launch.h"
#include "runtime/core/schedule/step.h"

/* After the devices are open. It says on stderr what it cannot do. */
void weft_observe_start(void);

/* For a launch that is fully described, and for any command that joins a queue. False if memory ran out. */
bool weft_observe_launch(struct weft_command *command, cl_kernel kernel);
bool weft_observe_enqueue(struct weft_command *command, const struct weft_enqueue_args *args);

/* The step's job has come back. If the checker objects to it, this fails the command. */
void weft_observe_step(const struct weft_step *step);
void weft_observe_end(const struct weft_command *command);
void weft_observe_free(struct weft_command *command);

/* Ends a message about a failure at `cycle` with the way to see its waves. Empty for a card. */
struct weft_message weft_wave_hint(const struct weft_hardware *hardware, uint64_t cycle);

#endif
