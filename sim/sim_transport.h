/* The transport to a device in Verilator. */
#ifndef WEFT_SIM_TRANSPORT_H
#define WEFT_SIM_TRANSPORT_H

#include "transport/transport.h"

struct weft_transport *weft_sim_open(struct weft_message *error);

/* For test benches, which watch the pins. */
struct weft_machine *weft_sim_machine(struct weft_transport *transport);

/* Lets the kernels of all loaded images finish, and runs their `final` blocks, as a process ends. */
void weft_sim_finish_images(void);

#endif
