/* Draws a port's bursts as slices of the trace, and its bandwidth, stalls and fill as counters. */
#ifndef WEFT_PORT_TRACE_H
#define WEFT_PORT_TRACE_H

#include "runtime/core/objects/device.h"
#include "sim/region/report.h"

void weft_trace_port(const struct weft_hardware *hardware, const char *title, struct weft_port_report *port);

#endif
