/* Writes what drives each stream's handshake, and what lies at its other end: a port, a queue or nothing. */
#include "compiler/hls/schedule/network.h"
#include "compiler/hls/write/sections.h"

#include <sys/param.h>

enum {
    LEAST_DEPTH = 16,
    DEADLOCK_CYCLES = 1100, /* longer than any interval, and shorter than the simulator takes to see a hang */
};

static const struct head *head_at(const struct pipeline_loop *loop, const struct memory *end) {
    EACH (struct head, head, loop->heads)
        if (head->stream == end)
            return head;
    return NULL;
}

/* A loop that waits shows an empty stream that it is ready, which tells the slot why nothing moves. */
static void write_ready(struct module *module, const struct memory *end) {
    const struct port *port = end->ports.count ? first_of(end->ports) : NULL;
    const char *name = stream_port(end),
               *ready =
                   port ? format_text("(%1$s_valid && %1$s_accesses[0].kind != Peek)", port->name) : "1'b0";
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

static const char *const signal_names[PORT_SIGNALS] = {"TDATA", "TKEEP", "TSTRB", "TUSER",
                                                       "TLAST", "TID",   "TDEST"};

const struct pin *stream_pins(const struct memory *end) {
    const struct port_format *format = stream_format(end->owner, argument_of(end));
    bool sends = end->kind == MEMORY_SENDER;
    struct pin *pins = allocate(PORT_SIGNALS + 3, sizeof *pins), *next = pins;
    *next++ = (struct pin){"TVALID", sends, 1};
    *next++ = (struct pin){"TREADY", !sends, 1};
    for (int i = 0; i < PORT_SIGNALS; i++)
        if (format->signals[i].width)
            *next++ = (struct pin){signal_names[i], sends, format->signals[i].width};
    return pins;
}

/* An item has the layout of its type in memory, with gaps between the port's signals. */
static void write_argument_port(struct module *module, const struct memory *end) {
    const struct port_format *format = stream_format(end->owner, argument_of(end));
    const char *own = stream_port(end), *item = "'0";
    bool sends = end->kind == MEMORY_SENDER;
    append_text(&module->body,
                sends ? "  assign %1$s_TVALID = %2$s_tvalid;\n  assign %2$s_tready = %1$s_TREADY;\n"
                      : "  assign %2$s_tvalid = %1$s_TVALID;\n  assign %1$s_TREADY = %2$s_tready;\n",
                end->name, own);
    for (int i = 0; i < PORT_SIGNALS; i++) {
        unsigned lowest = format->signals[i].lowest, width = format->signals[i].width;
        if (width && sends)
            append_text(&module->body, "  assign %s_%s = %s_tdata[%u+:%u];\n", end->name, signal_names[i],
                        own, lowest, width);
        else if (width)
            item = format_text("%s | %u'(%s_%s) << %u", item, 8 * end->bytes, end->name, signal_names[i],
                               lowest);
    }
    if (!sends)
        append_text(&module->body, "  assign %s_tdata = %s;\n", own, item);
}

static void write_queue(struct module *module, const struct memory *sender) {
    put_instance(
        &module->body, 2,
        "stream #(.Width(%1$u), .Depth(%2$u)) %3$s_queue;tvalid_i(%3$s_tvalid);tready_o(%3$s_tready);"
        "tdata_i(%3$s_tdata);tvalid_o(%4$s_tvalid);tready_i(%4$s_tready);tdata_o(%4$s_tdata)",
        8 * sender->bytes, 1U << bits_for(MAX(depth_of_stream(sender), LEAST_DEPTH)), stream_port(sender),
        stream_port(sender->peer));
}

static const char *when_waiting(const struct memory *end) {
    return format_text(end->kind == MEMORY_SENDER ? "(%1$s_tvalid && !%1$s_tready)" : "%1$s_waits",
                       stream_port(end));
}

/* The slot cannot see the kernel's own streams, and would take their deadlock for a long computation. */
static void write_deadlock_check(struct module *module) {
    const struct pipeline *pipeline = module->pipeline;
    struct weft_writer lives = {0}, causes = {0};
    EACH (struct memory, end, pipeline->streams)
        if (is_inner_stream(end))
            append_text(&causes, "      if (%s) causes = {causes, \"; the stream %s is %s\"};\n",
                        when_waiting(end), end->name, end->kind == MEMORY_SENDER ? "full" : "empty");
        else
            append_text(&lives, " || %s", when_waiting(end));
    if (!causes.bytes || pipeline->is_autorun)
        return;
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        for (unsigned i = 0; i < hyperblock->segment_count; i++)
            append_text(&lives, " ||\n        segment%u_valid != '0", hyperblock->segments[i].id);
    EACH (struct port, port, pipeline->ports) {
        if (!is_stream_end(port->memory))
            append_text(&lives, " ||\n        %s_valid", port->name);
        EACH (struct request, request, port->requests)
            if (port->memory->kind == MEMORY_GLOBAL)
                append_text(&lives, " || %s_awaits", request_name(request));
    }
    append_text(&module->body,
                "\n`ifndef SYNTHESIS\n  int still_cycles = 0;\n  always @(posedge ap_clk) begin\n"
                "    still_cycles <= reset || !busy%s ? 0 : still_cycles + 1;\n"
                "    if (still_cycles == %d) begin : deadlock\n      automatic string causes = \"\";\n%s"
                "      $error(\"deadlock: every process waits%%s\", causes);\n    end\n  end\n`endif\n",
                (char *)lives.data, DEADLOCK_CYCLES, (char *)causes.data);
}

static void write_open_end(struct module *module, const struct memory *end) {
    const char *name = stream_port(end);
    if (end->kind == MEMORY_SENDER)
        append_text(&module->body, "  assign %s_tready = 1'b1;\n", name);
    else
        append_text(&module->body,
                    "  assign {%1$s_tvalid, %1$s_tdata} = '0;\n"
                    "  always_ff @(posedge ap_clk)\n    assert (reset || !%1$s_waits)\n"
                    "    else $error(\"it waits for the channel %%0s, which no kernel writes\", %2$s);\n",
                    name, name_literal(end->name));
}

static bool loads_from_buffers(const struct hyperblock *hyperblock) {
    EACH (struct node, node, hyperblock->nodes)
        if (node->op == OP_LOAD && node->access.memory->kind == MEMORY_GLOBAL)
            return true;
    return false;
}

/* Whether an item may say that another kernel has written a buffer. Vitis's circuits keep no lines, so their
   sources need no fence for that. But a stream that a loop reads beside a buffer is data, and would empty the
   cache each cycle. */
static bool may_announce_data(const struct pipeline *pipeline, const struct memory *end) {
    if (pipeline->has_fence || !pipeline->interface)
        return true;
    EACH (struct pipeline_loop, loop, pipeline->loops)
        if (head_at(loop, end) && loads_from_buffers(loop->first))
            return false;
    EACH (struct port, port, end->ports)
        EACH (struct request, request, port->requests)
            if (is_pipelined(leader_of(request)->hyperblock) &&
                loads_from_buffers(leader_of(request)->hyperblock))
                return false;
    return argument_of(end) >= 0;
}

void write_streams(struct module *module) {
    const char *received = "1'b0";
    EACH (struct memory, end, module->pipeline->streams) {
        const char *name = stream_port(end);
        append_text(&module->body, "\n  // The channel %s.\n", identifier(end->name));
        if (!is_port(end) || argument_of(end) >= 0)
            declare(module, "logic %1$s_tvalid, %1$s_tready;\n  logic [%2$u:0] %1$s_tdata;", name,
                    8 * end->bytes - 1);
        if (argument_of(end) >= 0)
            write_argument_port(module, end);
        else if (!end->peer)
            write_open_end(module, end);
        else if (is_inner_stream(end) && end->kind == MEMORY_SENDER)
            write_queue(module, end);
        if (end->kind == MEMORY_RECEIVER) {
            write_ready(module, end);
            if (may_announce_data(module->pipeline, end))
                received = format_text("%1$s || (%2$s_tvalid && %2$s_tready)", received, name);
        }
    }
    write_deadlock_check(module);
    declare(module, "logic received;");
    append_text(&module->body, "  always_ff @(posedge ap_clk) received <= %s;\n", received);
}
