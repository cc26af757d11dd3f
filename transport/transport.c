/* Reports the faults that belong to no job, for any transport. */
#include "transport/transport.h"

#include "base/status_line.h"
#include "base/supervisor.h"

#include <stdarg.h>
#include <stdio.h>

void weft_transport_report_fault(struct weft_transport *transport, const char *format, ...) {
    char text[2 * WEFT_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    weft_warn("%s", text);
    __atomic_add_fetch(&transport->stray_faults, 1, __ATOMIC_RELAXED);
    weft_supervisor_count_fault();
}
