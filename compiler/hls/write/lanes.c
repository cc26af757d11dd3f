/* Writes the data path: what one lane computes in each stage, and where its values wait. */
#include "compiler/hls/write/sections.h"

#include <inttypes.h>
#include <string.h>

static const char *type_of(unsigned width) {
    return width == 1 ? "logic" : format_text("logic [%u:0]", width - 1);
}

static unsigned delay_bits(const struct node *node) {
    return bits_for(node->longest_delay);
}

static const char *token_at(const struct node *node, unsigned stage) {
    return format_text("segment%u_token[%u]", node->hyperblock->segments[node->time.segment].id, stage);
}

static const char *table_entry(const struct pipeline *pipeline, const struct node *value, const char *token) {
    unsigned bits = table_bits(pipeline, value);
    return format_text(bits < pipeline->token_bits ? "%s_table[%s[%u:0]]" : "%s_table[%s]", node_name(value),
                       token, bits - 1);
}

static const char *read_with(const struct pipeline *pipeline, const struct node *value,
                             const struct node *user, const char *token) {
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
        return format_text("%s_delay[%u'(now - %u)]", node_name(value), delay_bits(value),
                           issue_stage(user) - value->time.stage);
    default:
        return table_entry(pipeline, value, token);
    }
}

static const char *operand(const struct pipeline *pipeline, const struct node *node, int index) {
    return read_with(pipeline, node->operands[index], node, token_at(node, issue_stage(node)));
}

static const char *expression(const struct pipeline *pipeline, const struct node *node) {
    if (node->op == OP_PREVIOUS)
        return read_with(pipeline, node->partner, node, token_at(node, node->time.stage));
    struct weft_writer text = {0};
    for (const char *next = op_infos[node->op].verilog; *next; next++) {
        char letter = *next == '$' ? *++next : 0;
        if (letter >= '0' && letter <= '3')
            append_text(&text, "%s", operand(pipeline, node, letter - '0'));
        else if (letter == 't')
            append_text(&text, "%s", node->text);
        else if (letter && letter != '$')
            append_text(&text, "%" PRIu64,
                        letter == 'w' ? node->width : node->number + (letter == 'h' ? node->width - 1 : 0));
        else
            append_text(&text, "%c", *next);
    }
    return (char *)text.data;
}

static void declare_storage(struct weft_writer *out, const struct pipeline *pipeline,
                            const struct node *node) {
    const char *type = type_of(node->width), *name = node_name(node);
    if (class_of(node) == CLASS_OPERATOR)
        append_text(out, "    %s %s;\n", type, name);
    if (node->in_register)
        append_text(out, "    %s %s_q;\n", type, name);
    if (node->longest_delay)
        append_text(out, "    %s %s_delay[%u];\n", type, name, 1U << delay_bits(node));
    if (node->in_table)
        append_text(out, "    %s %s_table[%u];\n", type, name, 1U << table_bits(pipeline, node));
}

static void store_value(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node,
                        const char *value, const char *token) {
    const char *name = node_name(node);
    if (node->in_register)
        append_text(out, "      %s_q <= %s;\n", name, value);
    if (node->longest_delay)
        append_text(out, "      %s_delay[%u'(now)] <= %s;\n", name, delay_bits(node), value);
    if (node->in_table)
        append_text(out, "      %s <= %s;\n", table_entry(pipeline, node, token), value);
}

static void write_operator(struct weft_writer *out, const struct pipeline *pipeline,
                           const struct node *node) {
    const char *name = node_name(node), *extra = "";
    if (node->op == OP_DIVIDE) {
        append_text(out, "    logic %s_unused_valid, %s_unused_tag;\n", name, name);
        extra = format_text("op_i(%s);tag_i(1'b0);valid_o(%s_unused_valid);tag_o(%s_unused_tag);", node->text,
                            name, name);
    } else if (node->text) {
        extra = format_text("op_i(%s);", node->text);
    }
    if (node->operands[2])
        extra = format_text("%s%s(%s);", extra, node->op == OP_FMA ? "c_i" : "rounding_i",
                            operand(pipeline, node, 2));
    if (node->op == OP_MUL)
        extra = format_text("%sc_i('0);", extra);
    put_instance(out, 4, "%s %s_unit;valid_i(segment%u_valid[%u]);%sa_i(%s);b_i(%s);result_o(%s)",
                 op_infos[node->op].verilog, name, node->hyperblock->segments[node->time.segment].id,
                 issue_stage(node), extra, operand(pipeline, node, 0), operand(pipeline, node, 1), name);
}

static void write_trap(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node) {
    bool is_first = node->hyperblock->entrance == FROM_DISPATCHER && !node->time.segment && !node->time.stage;
    append_text(
        out,
        "      assert (reset || !%s)\n"
        "      else $error(\"reached unreachable code (work-item (%%0d, %%0d, %%0d), line %u)\", %s);\n",
        operand(pipeline, node, 0), node->location.line,
        work_item_of(pipeline, is_first ? NULL : token_at(node, node->time.stage), "l"));
}

static void write_effect(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node) {
    if (node->op == OP_AGAIN)
        append_text(out, "      loop%" PRIu64 "_again[l] <= %s;\n", node->number, operand(pipeline, node, 0));
    else if (node->op == OP_TRAP)
        write_trap(out, pipeline, node);
    else
        store_value(out, pipeline, node, node->op == OP_KEEP ? operand(pipeline, node, 0) : node_name(node),
                    token_at(node, node->time.stage));
}

/* A block, not a task: Yosys takes an array for a memory only if the process itself writes it. */
static void write_stage(struct weft_writer *out, const struct pipeline *pipeline, const struct list *nodes) {
    struct weft_writer text = {0};
    unsigned line = 0;
    EACH (struct node, node, *nodes) {
        if (class_of(node) != CLASS_LOGIC)
            continue;
        append_text(&text, "      automatic %s %s = %s;%s\n", type_of(node->width), node_name(node),
                    expression(pipeline, node),
                    node->location.line == line ? "" : format_text("  // line %u", node->location.line));
        line = node->location.line;
    }
    EACH (struct node, node, *nodes)
        write_effect(&text, pipeline, node);
    if (!text.bytes)
        return;
    const struct node *first = nodes->items[0];
    unsigned segment = first->hyperblock->segments[first->time.segment].id, stage = first->time.stage;
    append_text(
        out,
        "    always_ff @(posedge ap_clk) if (segment%u_valid[%u]) begin : segment%u_stage%u\n%s    end\n",
        segment, stage, segment, stage, (char *)text.data);
}

static void write_segment(struct weft_writer *out, const struct pipeline *pipeline,
                          const struct segment *segment, const struct list *nodes) {
    struct list *stages = allocate(segment->stages, sizeof *stages);
    struct weft_writer work = {0};
    EACH (struct node, node, *nodes) {
        list_add(&stages[node->time.stage], node);
        if (class_of(node) == CLASS_OPERATOR)
            write_operator(&work, pipeline, node);
    }
    for (unsigned stage = 0; stage < segment->stages; stage++)
        write_stage(&work, pipeline, &stages[stage]);
    if (work.bytes)
        append_text(out, "\n    // Segment %u.\n%s", segment->id, (char *)work.data);
}

static void write_hyperblock(struct weft_writer *out, const struct pipeline *pipeline,
                             const struct hyperblock *hyperblock) {
    struct list *nodes = allocate(hyperblock->segment_count, sizeof *nodes);
    EACH (struct node, node, hyperblock->nodes)
        if (class_of(node) != CLASS_ACCESS)
            list_add(&nodes[node->time.segment], node);
    for (unsigned i = 0; i < hyperblock->segment_count; i++)
        write_segment(out, pipeline, &hyperblock->segments[i], &nodes[i]);
}

static void write_request(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node) {
    const struct access *access = &node->access;
    const char *port = access->port->name, *token = format_text("%s_token", port);
    const char *address = read_with(pipeline, node->operands[ADDRESS], node, token);
    const char *data = read_with(pipeline, node->operands[DATA], node, token);
    append_text(
        out,
        "      if (%s_chooses && %s_choice == %u) begin  // line %u\n"
        "        %s_accesses[l] <= '{wanted: %s_lanes[l], kind: %s, op: %s, size: 2'd%u, expected: %s,\n"
        "            data: %s, address: %s};\n      end\n",
        port, port, access->index, node->location.line, port, node_name(node),
        node->op == OP_LOAD && access->ordered ? "VolatileLoad" : op_infos[node->op].verilog,
        node->text ? node->text : "AtomicSwap", bits_for(access->bytes),
        read_with(pipeline, node->operands[EXPECTED], node, token),
        node->operands[DATA] && access->bytes < 4 ? format_text("32'(%s)", data) : data,
        access->offset ? format_text("%s + 32'h%x", address, access->offset) : address);
    const char *target = node->in_table ? table_entry(pipeline, node, format_text("%s_answered_token", port))
                                        : format_text("%s_q", node_name(node));
    if (node->in_register || node->in_table)
        append_text(out, "      if (%s_done && %s_answered == %u) %s <= %s_results[l][%u:0];\n", port, port,
                    access->index, target, port, node->width - 1);
}

static void write_port(struct weft_writer *out, const struct pipeline *pipeline, const struct port *port) {
    append_text(out, "\n    // What %s is asked, and what it answers.\n", port->name);
    EACH (struct node, node, port->accesses)
        append_text(
            out, "    assign %s_lanes[l] = %s;\n", node_name(node),
            read_with(pipeline, node->operands[WANTED], node, format_text("%s_token", node_name(node))));
    append_text(out, "    always_ff @(posedge ap_clk) begin\n");
    EACH (struct node, node, port->accesses)
        write_request(out, pipeline, node);
    append_text(out, "    end\n");
}

static void write_table(struct module *module, const struct memory *memory) {
    unsigned words = 1U << index_bits_of(memory);
    append_text(&module->signals, "  localparam logic [31:0] Table%x[%u] = '{  // `%s`", memory->base, words,
                identifier(memory->name));
    for (unsigned i = 0; i < words; i++) {
        uint32_t word = 0;
        memcpy(&word, memory->contents + (size_t)4 * i, sizeof word);
        append_text(&module->signals, "%s32'h%08x%s", i % 6 ? " " : "\n      ", word,
                    i + 1 < words ? "," : "\n  };\n");
    }
}

void write_lanes(struct module *module) {
    const struct pipeline *pipeline = module->pipeline;
    struct weft_writer *out = &module->body;
    EACH (struct memory, memory, pipeline->memories)
        if (memory->used && memory->contents)
            write_table(module, memory);
    declare(module, "logic [31:0] now;");
    append_text(
        out,
        "\n  always_ff @(posedge ap_clk) now <= reset ? '0 : now + 1;\n\n"
        "  // A value waits one stage in a register (_q), longer in a delay line (_delay), and for a later\n"
        "  // segment in a table (_table).\n"
        "  for (genvar l = 0; l < Lanes; l++) begin : gen_lane\n");
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        EACH (struct node, node, hyperblock->nodes)
            declare_storage(out, pipeline, node);
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        write_hyperblock(out, pipeline, hyperblock);
    EACH (struct port, port, pipeline->ports)
        write_port(out, pipeline, port);
    append_text(out, "  end\n");
}
