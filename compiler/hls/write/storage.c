/* Declares, writes and reads the registers, delay lines and tables that the plan gives a value. */
#include "compiler/hls/write/storage.h"

#include <inttypes.h>

enum {
    PORTS_A_COPY = 2
};

static unsigned delay_bits(const struct node *node) {
    return bits_for(node->longest_delay);
}

/* Yosys takes exponential time in the read ports of a memory. Each port is a copy in the end anyway. */
static size_t copies_for(struct list readers) {
    return (readers.count + PORTS_A_COPY - 1) / PORTS_A_COPY;
}

static size_t copy_for(struct list readers, const struct node *value, const struct node *user) {
    size_t port = read_port_of(readers, value, user);
    assert(port < readers.count);
    return port / PORTS_A_COPY;
}

static const char *table_entry(const struct pipeline *pipeline, const struct node *value, size_t copy,
                               const char *token) {
    unsigned bits = table_bits(pipeline, value);
    return format_text(bits < pipeline->token_bits ? "%s_table%zu[%s[%u:0]]" : "%s_table%zu[%s]",
                       node_name(value), copy, token, bits - 1);
}

const char *read_with(const struct pipeline *pipeline, const struct node *value, const struct node *user,
                      const char *token) {
    if (!value)
        return "32'h0";
    if (value->op == OP_CONSTANT)
        return format_text("%u'h%" PRIx64, value->width, value->number);
    if (value->op == OP_ARGUMENT)
        return value->text;
    switch (storage_for(pipeline, value, user)) {
    case STORAGE_NONE:
        return node_name(value);
    case STORAGE_REGISTER:
        return format_text("%s_q", node_name(value));
    case STORAGE_DELAY_LINE:
        return format_text("%s_delay%zu[%u'(now - %u)]", node_name(value),
                           copy_for(value->delay_readers, value, user), delay_bits(value),
                           issue_stage(user) - value->time.stage);
    default:
        return table_entry(pipeline, value, copy_for(value->table_readers, value, user), token);
    }
}

void declare_copies(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node,
                    const char *type) {
    const char *name = node_name(node);
    if (node->in_register)
        append_text(out, "    %s %s_q;\n", type, name);
    for (size_t copy = 0; copy < copies_for(node->delay_readers); copy++)
        append_text(out, "    %s %s_delay%zu[%u];\n", type, name, copy, 1U << delay_bits(node));
    for (size_t copy = 0; copy < copies_for(node->table_readers); copy++)
        append_text(out, "    %s %s_table%zu[%u];\n", type, name, copy, 1U << table_bits(pipeline, node));
}

void store_value(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node,
                 const char *value, const char *token) {
    const char *name = node_name(node);
    if (node->op == OP_KEEP && node->number)
        append_text(out, "      %1$s_ring[%1$s_write] <= %2$s;\n", name, value);
    if (node->in_register)
        append_text(out, "      %s_q <= %s;\n", name, value);
    for (size_t copy = 0; copy < copies_for(node->delay_readers); copy++)
        append_text(out, "      %s_delay%zu[%u'(now)] <= %s;\n", name, copy, delay_bits(node), value);
    for (size_t copy = 0; copy < copies_for(node->table_readers); copy++)
        append_text(out, "      %s <= %s;\n", table_entry(pipeline, node, copy, token), value);
}
