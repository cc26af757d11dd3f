/* Writes the memories, and their way to the AXI master. */
#include "compiler/hls/schedule/dependences.h"
#include "compiler/hls/write/registers.h"
#include "compiler/hls/write/sections.h"

/* Whether two global accesses may alias depends only on their buffers, and on whether they load. */
static void add_if_unlike(struct list *accesses, struct node *node) {
    EACH (struct node, old, *accesses)
        if (old->access.buffers == node->access.buffers && (old->op == OP_LOAD) == (node->op == OP_LOAD))
            return;
    list_add(accesses, node);
}

/* One of each sort. */
static void find_global_accesses(const struct pipeline *pipeline, struct list *accesses) {
    EACH (struct port, port, pipeline->ports)
        if (port->memory->kind == MEMORY_GLOBAL)
            EACH (struct node, node, port->accesses)
                add_if_unlike(accesses, node);
}

/* Sub-buffers may overlap each other, or their parent. A size of all ones, which stands for none, puts a
   buffer's end before its start, and so leaves only the first comparison. */
static const char *arguments_overlap(const struct weft_kernel_info *kernel, unsigned a, unsigned b) {
    const char *same = format_text("argument%u == argument%u", a, b);
    if (!has_size_words(kernel))
        return same;
    return format_text(
        "%s ||\n      (argument%u < argument%u + registers[%u] && argument%u < argument%u + registers[%u])",
        same, a, b, size_word(kernel, b), b, a, size_word(kernel, a));
}

static void write_buffer_check(struct module *module, const struct list *accesses) {
    uint64_t partners[ARGUMENT_BITS] = {0};
    EACH (struct node, a, *accesses)
        EACH (struct node, b, *accesses)
            if (alias_of(module->pipeline, a, b) == ALIAS_IF_BUFFERS_DO)
                for (uint64_t left = a->access.buffers; left; left &= left - 1)
                    partners[__builtin_ctzll(left)] |= b->access.buffers;
    declare(module, "logic buffers_alias;");
    append_text(&module->body, "\n  // Whether a buffer that is written overlaps another argument's.\n"
                               "  always_ff @(posedge ap_clk) if (launch) buffers_alias <= 1'b0");
    for (unsigned i = 0; i < ARGUMENT_BITS; i++)
        for (unsigned j = 0; j < i; j++)
            if (partners[i] >> j & 1)
                append_text(&module->body, " ||\n      %s",
                            arguments_overlap(module->pipeline->kernel, j, i));
    append_text(&module->body, ";\n");
}

/* A reader invalidates its cache whenever a write that may concern it has taken effect. */
static const char *when_to_invalidate(const struct pipeline *pipeline, const struct port *reader,
                                      const struct list *accesses) {
    enum alias worst = NO_ALIAS;
    EACH (struct node, load, reader->accesses)
        EACH (struct node, other, *accesses)
            if (alias_of(pipeline, load, other) > worst)
                worst = alias_of(pipeline, load, other);
    return worst == NO_ALIAS    ? "launch"
           : worst == MAY_ALIAS ? "launch || written"
                                : "launch || (written && buffers_alias)";
}

static const char *memory_module(const struct pipeline *pipeline, const struct port *port,
                                 const struct list *accesses, const char **connections) {
    const struct memory *memory = port->memory;
    unsigned index = port->index;
    const char *name = port->name, *results = format_text("results_o(%s_results)", name);
    switch (port->kind) {
    case PORT_READER:
        *connections = format_text(
            "%s;invalidate_i(%s);burst_valid_o(read_burst_valid[%u]);burst_o(read_bursts[%u]);"
            "burst_take_i(read_burst_take[%u]);line_valid_i(line_valid[%u]);line_i(m_axi_gmem_rdata)",
            results, when_to_invalidate(pipeline, port, accesses), index, index, index, index);
        return "reader #(";
    case PORT_WRITER:
        *connections =
            format_text("burst_valid_o(write_burst_valid[%u]);burst_o(write_bursts[%u]);"
                        "burst_take_i(write_burst_take[%u]);beat_valid_o(beat_valid[%u]);beat_o(beats[%u]);"
                        "beat_take_i(beat_take[%u]);acknowledged_i(acknowledged[%u])",
                        index, index, index, index, index, index, index);
        return "writer #(";
    case PORT_ATOMICS:
        *connections = format_text("%s;atomic_valid_o(atomic_req_valid);atomic_ready_i(atomic_req_ready);"
                                   "atomic_op_o(atomic_req_op);atomic_address_o(atomic_req_addr);"
                                   "atomic_operand_o(atomic_req_data);atomic_expected_o(atomic_req_compare);"
                                   "atomic_done_i(atomic_rsp_valid);atomic_old_i(atomic_rsp_data)",
                                   results);
        return "atomics #(";
    case PORT_DIVISION:
        *connections = results;
        return "division #(";
    default:
        *connections = format_text(pipeline->is_task ? "%s;invalidate_i(ended);copy_i(1'b0)"
                                   : memory->kind == MEMORY_LOCAL
                                       ? "%s;invalidate_i(ended);copy_i(slot_of[%s_tag[TokenBits-1:0]])"
                                       : "%s;invalidate_i(ended);copy_i(%s_tag[TokenBits-1:0])",
                                   results, name);
        return format_text("ram #(.Private(1'b%d), .Base(32'h%x), .Bytes(%u), .Copies(%u), ",
                           memory->kind == MEMORY_PRIVATE, memory->base, memory->bytes,
                           copies_of(pipeline, memory));
    }
}

static void write_port(struct module *module, const struct port *port, const struct list *accesses) {
    const char *name = port->name, *connections = NULL;
    size_t count = port->accesses.count;
    unsigned index_bits = count > 1 ? bits_for(count) : 1;
    declare(module, "logic %s_chooses, %s_valid, %s_ready, %s_done;", name, name, name, name);
    declare(module, "logic [%zu:0] %s_requests;", count - 1, name);
    declare(module, "logic [%u:0] %s_choice, %s_answered;", index_bits - 1, name, name);
    declare(module, "token_t %s_tokens[%zu], %s_token, %s_answered_token;", name, count, name, name);
    declare(module, "logic [TokenBits+%u:0] %s_tag;\n  access_t %s_accesses[Lanes];", index_bits - 1, name,
            name);
    if (port->kind != PORT_WRITER)
        declare(module, "logic [31:0] %s_results[Lanes];", name);
    append_text(&module->body, "\n  // A port to %s.\n",
                port->kind == PORT_RAM ? identifier(port->memory->name) : port->memory->name);
    put_instance(&module->body, 2,
                 "port #(.TokenBits(TokenBits), .Accesses(%zu)) %s_port;requests_i(%s_requests);"
                 "tokens_i(%s_tokens);chooses_o(%s_chooses);choice_o(%s_choice);token_o(%s_token);"
                 "valid_o(%s_valid);tag_o(%s_tag);ready_i(%s_ready)",
                 count, name, name, name, name, name, name, name, name, name);
    const char *type = memory_module(module->pipeline, port, accesses, &connections);
    put_instance(&module->body, 2,
                 "%s.Lanes(Lanes), .TagBits(TokenBits + %u)) %s;valid_i(%s_valid);tag_i(%s_tag);"
                 "accesses_i(%s_accesses);ready_o(%s_ready);done_o(%s_done);"
                 "tag_o({%s_answered, %s_answered_token});%s",
                 type, index_bits, name, name, name, name, name, name, name, name, connections);
}

static void write_read_bus(struct module *module, unsigned readers) {
    if (!readers) {
        append_text(&module->body,
                    "  assign {m_axi_gmem_arvalid, m_axi_gmem_araddr, m_axi_gmem_arlen} = '0;\n");
        return;
    }
    declare(module, "logic [%u:0] read_burst_valid, read_burst_take, line_valid;\n  burst_t read_bursts[%u];",
            readers - 1, readers);
    put_instance(&module->body, 2,
                 "read_bus #(.Clients(%u)) read_bus;burst_valid_i(read_burst_valid);bursts_i(read_bursts);"
                 "burst_take_o(read_burst_take);line_valid_o(line_valid);arvalid_o(m_axi_gmem_arvalid);"
                 "arready_i(m_axi_gmem_arready);araddr_o(m_axi_gmem_araddr);arlen_o(m_axi_gmem_arlen);"
                 "rvalid_i(m_axi_gmem_rvalid);rlast_i(m_axi_gmem_rlast)",
                 readers);
}

static void write_write_bus(struct module *module, unsigned writers) {
    if (!writers) {
        append_text(
            &module->body,
            "  assign {m_axi_gmem_awvalid, m_axi_gmem_awaddr, m_axi_gmem_awlen} = '0;\n"
            "  assign {m_axi_gmem_wvalid, m_axi_gmem_wdata, m_axi_gmem_wstrb, m_axi_gmem_wlast} = '0;\n");
        return;
    }
    declare(module, "logic [%u:0] write_burst_valid, write_burst_take, beat_valid, beat_take;", writers - 1);
    declare(module, "burst_t write_bursts[%u];\n  beat_t beats[%u];\n  logic [2:0] acknowledged[%u];",
            writers, writers, writers);
    put_instance(
        &module->body, 2,
        "write_bus #(.Clients(%u)) write_bus;burst_valid_i(write_burst_valid);bursts_i(write_bursts);"
        "burst_take_o(write_burst_take);beat_valid_i(beat_valid);beats_i(beats);"
        "beat_take_o(beat_take);acknowledged_o(acknowledged);awvalid_o(m_axi_gmem_awvalid);"
        "awready_i(m_axi_gmem_awready);awaddr_o(m_axi_gmem_awaddr);awlen_o(m_axi_gmem_awlen);"
        "wvalid_o(m_axi_gmem_wvalid);wready_i(m_axi_gmem_wready);wdata_o(m_axi_gmem_wdata);"
        "wstrb_o(m_axi_gmem_wstrb);wlast_o(m_axi_gmem_wlast);bvalid_i(m_axi_gmem_bvalid)",
        writers);
}

void write_ports(struct module *module) {
    const struct pipeline *pipeline = module->pipeline;
    struct list accesses = {0};
    find_global_accesses(pipeline, &accesses);
    write_buffer_check(module, &accesses);
    declare(module, "logic written;");
    append_text(&module->body, "  always_ff @(posedge ap_clk) written <= m_axi_gmem_bvalid%s;\n",
                pipeline->port_counts[PORT_ATOMICS] ? " || atomic_rsp_valid" : "");
    EACH (struct port, port, pipeline->ports)
        write_port(module, port, &accesses);
    append_text(
        &module->body,
        "\n  // The AXI master moves whole lines, and takes every answer at once.\n"
        "  assign {m_axi_gmem_arsize, m_axi_gmem_arburst, m_axi_gmem_rready} = {3'd5, 2'd1, 1'b1};\n"
        "  assign {m_axi_gmem_awsize, m_axi_gmem_awburst, m_axi_gmem_bready} = {3'd5, 2'd1, 1'b1};\n");
    write_read_bus(module, pipeline->port_counts[PORT_READER]);
    write_write_bus(module, pipeline->port_counts[PORT_WRITER]);
}
