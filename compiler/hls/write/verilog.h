/* What the files that write Verilog and its description offer to each other. */
#ifndef WEFT_HLS_VERILOG_H
#define WEFT_HLS_VERILOG_H

#include "compiler/hls/schedule/plan.h"

struct module {
    const struct pipeline *pipeline;
    struct weft_writer signals, body;
};

/* Adds a line to the module's declarations. */
PRINTF_LIKE(2) void declare(struct module *module, const char *format, ...);
/* Adds an instance of a part, which has a clock and a reset. The text is its type and name, and then each
   other connection after a ';'. */
PRINTF_LIKE(3) void put_part(struct weft_writer *out, int indent, const char *format, ...);
/* With all but letters, digits and '_' replaced. */
const char *identifier(const char *text);
const char *module_name(const struct weft_kernel_info *kernel);
const char *node_name(const struct node *node);

/* The way of the tokens, from the dispatcher and back to it. */
void write_flow(struct module *module);
void write_ports(struct module *module);
/* The assertions on the ports' accesses. */
void write_checks(struct module *module);
/* The arguments of a message for "(%0d, %0d, %0d)": the global id of a token's work-item in a lane. The
   token is NULL in the cycle in which it is dispatched. */
const char *work_item_of(const struct pipeline *pipeline, const char *token, const char *lane);
void write_lanes(struct module *module);

/* The values of the range, which come first among the argument registers. */
enum {
    FIRST_ARGUMENT_OFFSET = 0x10,
    RANGE_WORDS = 10,
};

extern const char *const range_names[RANGE_WORDS];
/* Counts from the first argument register; `index` may be one past the last argument. */
unsigned argument_word(const struct weft_kernel_info *kernel, unsigned index);

/* After the arguments come a word that says whether WEFT_CHECK is set, and the size of each pointer argument.
   A kernel that has no room for them all has none. `index` may be one past the last argument. */
bool has_size_words(const struct weft_kernel_info *kernel);
unsigned checking_word(const struct weft_kernel_info *kernel);
unsigned size_word(const struct weft_kernel_info *kernel, unsigned index);

#endif
