/* Counts a port's traffic for the profile and the trace, from its monitor's notes on each cycle. */
#ifndef WEFT_SIM_REGION_TRAFFIC_H
#define WEFT_SIM_REGION_TRAFFIC_H

#include "sim/region/report.h"

/* Makes room for the samples and the spans of a trace. Returns false if memory ran out. */
bool weft_traffic_keep_history(struct weft_port_report *port);
/* The monitor has the levels of this cycle. */
void weft_traffic_count(struct weft_port_report *port, uint64_t cycle);
/* After its kernel's reset, no burst is open. */
void weft_traffic_restart(struct weft_port_report *port);

#endif
