/* Puts into words how a kernel's ports stood when its call failed. */
#ifndef WEFT_PORT_STATES_H
#define WEFT_PORT_STATES_H

#include "base/bytes.h"
#include "runtime/core/graph/command.h"
#include "sim/region/report.h"

/* What the simulator kept of that slot's fault during the submission's call, or NULL. */
const struct weft_slot_report *weft_slot_report_of(const struct weft_submission *submission, uint32_t slot);

/* These need such a report of the call's own slot. The first returns 0 if the call had no transfer. */
uint64_t weft_last_transfer(const struct weft_submission *submission);
/* Adds a line for each port, of which those that something waits at come first. */
void weft_describe_ports(const struct weft_submission *submission, bool with_control,
                         struct weft_writer *out);

#endif
