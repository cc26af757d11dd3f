/* Names and snippets of Verilog that all sections of a module use. */
#ifndef WEFT_COMPILER_HLS_WRITE_TEXT_H
#define WEFT_COMPILER_HLS_WRITE_TEXT_H

#include "compiler/hls/schedule/plan.h"
#include "compiler/hls/schedule/ports.h"

struct module {
    const struct pipeline *pipeline;
    struct weft_writer signals, body;
};

/* Adds a line to the module's declarations. */
PRINTF_LIKE(2) void declare(struct module *module, const char *format, ...);
/* Adds an instance of a library module, which has a clock and a reset. The text is its type and name, and
   then each other connection after a ';'. */
PRINTF_LIKE(3) void put_instance(struct weft_writer *out, int indent, const char *format, ...);
/* With all but letters, digits and '_' replaced. */
const char *identifier(const char *text);
const char *module_name(const struct weft_kernel_info *kernel);
/* Vitis writes a pin's ending, and a port's name in kernel.xml, in capitals. */
const char *spelled(const struct pipeline *pipeline, const char *name);
/* Whether a stream's end is a port of the module. */
bool is_port(const struct memory *end);
const char *node_name(const struct node *node);
const char *request_name(const struct request *request);
const char *circuit_name(const struct pipeline *kernel, const struct pipeline *circuit);
/* Of the fork that starts the process, and the process's bit in one of that fork's signals. */
const char *fork_name(const struct process *process);
const char *process_bit(const struct process *process, const char *signal);
/* The ports of a RAM have their slots in one array, which is named after the first. */
const struct port *slots_owner(const struct port *port);
unsigned first_slot(const struct port *port);
/* The master's ports of that kind, up to `end`, which may be NULL. */
unsigned count_clients(const struct pipeline *pipeline, const char *master, enum port_kind kind,
                       const struct port *end);
/* A name_t, for a message. */
const char *name_literal(const char *name);
/* The arguments of a message for "(%0d, %0d, %0d)": the global id of a token's work-item in a lane. The
   token is NULL in the cycle in which it is dispatched. */
const char *work_item_of(const struct pipeline *pipeline, const char *token, const char *lane);

#endif
