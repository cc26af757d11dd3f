/* Names and snippets of Verilog that all sections of a module use. */
#ifndef WEFT_COMPILER_HLS_WRITE_TEXT_H
#define WEFT_COMPILER_HLS_WRITE_TEXT_H

#include "compiler/hls/schedule/plan.h"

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
const char *node_name(const struct node *node);
/* The arguments of a message for "(%0d, %0d, %0d)": the global id of a token's work-item in a lane. The
   token is NULL in the cycle in which it is dispatched. */
const char *work_item_of(const struct pipeline *pipeline, const char *token, const char *lane);

#endif
