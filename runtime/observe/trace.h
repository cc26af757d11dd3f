/* WEFT_TRACE: each device is a process, with a track for each engine and for each queue. */
#ifndef WEFT_TRACE_H
#define WEFT_TRACE_H

#include "runtime/core/graph/command.h"

/* Without the setting, this succeeds and the trace stays off. */
bool weft_trace_open(struct weft_message *error);
bool weft_trace_is_on(void);

/* Draws a job on its engines' tracks, and a command that has ended on its queue's. */
void weft_trace_job(const struct weft_submission *submission);
void weft_trace_command(const struct weft_command *command);

#endif
