/* Decides when each released command goes to its driver. It lets no time pass. */
#ifndef WEFT_SCHEDULER_H
#define WEFT_SCHEDULER_H

#include "runtime/core/graph/command.h"

/* Starts and ends all the commands that can be. */
void weft_schedule(void);

/* Takes a job that a driver has returned, and schedules what that allows. */
void weft_schedule_after(struct weft_job *job);

/* Whether scheduling, or running a device, would change anything. */
bool weft_scheduler_has_work(void);
bool weft_scheduler_has_work_for(const struct weft_hardware *hardware);

#endif
