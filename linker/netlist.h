/* Reads a module's pins from Verilator's netlist. An older Verilator writes that as XML and a newer one as
   JSON, so the build takes one of netlist_xml.c and netlist_json.c. */
#ifndef WEFT_LINKER_NETLIST_H
#define WEFT_LINKER_NETLIST_H

#include "linker/design.h"

typedef LINK_LIST(struct link_pin) link_pins;

/* Adds the options that make Verilator write the netlist to `path`, and then stop. */
void link_ask_for_netlist(struct link_job *job, link_words *command, const char *path);
/* The top module's pins, in order. One that is not packed has 0 bits. */
link_pins link_read_netlist(struct link_job *job, const char *path);

#endif
