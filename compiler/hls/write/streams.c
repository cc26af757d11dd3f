/* Writes what drives each stream's handshake, and stands in for an end that no kernel has. */
#include "compiler/hls/write/sections.h"

static const struct head *head_at(const struct pipeline_loop *loop, const struct memory *end) {
    EACH (struct head, head, loop->heads)
        if (head->stream == end)
            return head;
    return NULL;
}

/* A loop that waits shows an empty stream that it is ready, which tells the slot why nothing moves. */
static void write_ready(struct module *module, const struct memory *end) {
    const struct port *port = end->ports.count ? first_of(end->ports) : NULL;
    const char *name = stream_port(end), *ready = port ? format_text("%s_valid", port->name) : "1'b0";
    const char *waits = port ? format_text("%1$s_valid && !%1$s_ready", port->name) : "1'b0";
    EACH (struct pipeline_loop, loop, module->pipeline->loops) {
        const struct head *head = head_at(loop, end);
        if (head)
            ready = format_text("%1$s || (loop%2$u_entered && loop%2$u_valid)", ready, loop->id);
        if (head && head->waits)
            waits = format_text("%1$s || (loop%2$u_entered && loop%2$u_due && !%3$s_tvalid)", waits, loop->id,
                                name);
    }
    declare(module, "logic %s_waits;", name);
    append_text(&module->body, "  assign %1$s_waits = %2$s;\n  assign %1$s_tready = %1$s_waits || %3$s;\n",
                name, waits, ready);
}

static void write_open_end(struct module *module, const struct memory *end) {
    const char *name = stream_port(end);
    declare(module, "logic %1$s_tvalid, %1$s_tready;\n  logic [%2$u:0] %1$s_tdata;", name,
            8 * end->bytes - 1);
    if (end->kind == MEMORY_SENDER)
        append_text(&module->body, "  assign %s_tready = 1'b1;\n", name);
    else
        append_text(&module->body,
                    "  assign {%1$s_tvalid, %1$s_tdata} = '0;\n"
                    "  always_ff @(posedge ap_clk)\n    assert (reset || !%1$s_waits)\n"
                    "    else $error(\"it waits for the channel %%0s, which no kernel writes\", %2$s);\n",
                    name, name_literal(end->name));
}

void write_streams(struct module *module) {
    const char *received = "1'b0";
    EACH (struct memory, end, module->pipeline->streams) {
        const char *name = stream_port(end);
        append_text(&module->body, "\n  // The channel %s.\n", identifier(end->name));
        if (!end->peer)
            write_open_end(module, end);
        if (end->kind == MEMORY_RECEIVER) {
            write_ready(module, end);
            received = format_text("%1$s || (%2$s_tvalid && %2$s_tready)", received, name);
        }
    }
    declare(module, "logic received;");
    append_text(&module->body, "  always_ff @(posedge ap_clk) received <= %s;\n", received);
}
