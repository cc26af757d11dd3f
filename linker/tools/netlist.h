/* Reads a module's pins and memory files from Verilator's netlist. An older Verilator writes that as XML and
   a newer one as JSON, so the build takes one of netlist_xml.c and netlist_json.c. */
#ifndef WEFT_LINKER_NETLIST_H
#define WEFT_LINKER_NETLIST_H

#include "linker/design/design.h"
#include "linker/verilog/tokens.h"

/* Adds the options that make Verilator write the netlist to `path`, and then stop. */
void link_ask_for_netlist(struct linker *linker, link_strings *command, const char *path);
struct link_netlist {
    link_pins pins; /* of the top module, in order. One that is not packed has 0 bits. */
    link_memory_files memories;
};
struct link_netlist link_read_netlist(struct linker *linker, const char *path);

#endif
