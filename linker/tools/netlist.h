/* Reads a module's pins and memory files from Verilator's netlist. An older Verilator writes that as XML and
   a newer one as JSON, so the build takes one of netlist_xml.c and netlist_json.c. */
#ifndef WEFT_LINKER_NETLIST_H
#define WEFT_LINKER_NETLIST_H

#include "linker/design/design.h"

typedef LINK_LIST(struct link_pin) link_pins;

/* Adds the options that make Verilator write the netlist to `path`, and then stop. */
void link_ask_for_netlist(struct link_job *job, link_words *command, const char *path);
struct link_netlist {
    link_pins pins; /* of the top module, in order. One that is not packed has 0 bits. */
    link_memories memories;
};
struct link_netlist link_read_netlist(struct link_job *job, const char *path);

/* The text in a constant, which is written as "TEXT" or as 32'h54455854. */
const char *link_constant_text(struct link_job *job, const char *constant);

#endif
