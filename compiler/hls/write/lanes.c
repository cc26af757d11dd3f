/* Writes the data path: what one lane computes in each stage. */
#include "compiler/hls/write/sections.h"
#include "compiler/hls/write/storage.h"

#include <inttypes.h>
#include <string.h>

static const char *type_of(unsigned width) {
    return width == 1 ? "logic" : format_text("logic [%u:0]", width - 1);
}

static const char *token_at(const struct node *node, unsigned stage) {
    return format_text("segment%u_token[%u]", node->hyperblock->segments[node->time.segment].id, stage);
}

static const char *operand(const struct pipeline *pipeline, const struct node *node, int index) {
    return read_with(pipeline, node->operands[index], node, token_at(node, issue_stage(node)));
}

static unsigned ring_bits(const struct node *keep) {
    return bits_for(keep->number);
}

static const char *valid_at(const struct node *node, unsigned stage) {
    return format_text("segment%u_valid[%u]", node->hyperblock->segments[node->time.segment].id, stage);
}

/* `letter` follows a $ in operations.def. */
static const char *field(const struct pipeline *pipeline, const struct node *node, char letter) {
    if (letter >= '0' && letter <= '3')
        return operand(pipeline, node, letter - '0');
    if (letter == 'n')
        return format_text("unit%u", node->unit->id);
    return letter == 't' ? node->text
           : letter == '$'
               ? "$"
               : format_text("%" PRIu64, letter == 'w'
                                             ? node->width
                                             : node->number + (letter == 'h' ? node->width - 1 : 0));
}

/* Where the nodes of a shared operator differ, the one whose turn it is decides. */
static const char *fill_in(const struct pipeline *pipeline, const char *verilog, struct list nodes) {
    struct weft_writer text = {0};
    for (const char *next = verilog; *next; next++) {
        if (*next != '$') {
            append_text(&text, "%c", *next);
            continue;
        }
        const char *last = field(pipeline, last_of(nodes), *++next);
        for (size_t i = 0; i + 1 < nodes.count; i++) {
            const struct node *node = nodes.items[i];
            const char *own = field(pipeline, node, *next);
            if (strcmp(own, last) != 0)
                append_text(&text, "%s ? %s :\n            ", valid_at(node, issue_stage(node)), own);
        }
        append_text(&text, "%s", last);
    }
    return (char *)text.data;
}

static const char *expression(const struct pipeline *pipeline, const struct node *node) {
    if (node->op != OP_PREVIOUS)
        return fill_in(pipeline, op_infos[node->op].verilog, (struct list){(void **)&node, 1, 1});
    return node->number ? format_text("%1$s_ring[%1$s_read]", node_name(node->partner))
                        : read_with(pipeline, node->partner, node, token_at(node, node->time.stage));
}

/* Each end counts the iterations that have passed it. */
static void write_ring(struct weft_writer *out, const struct node *keep) {
    const char *name = node_name(keep);
    append_text(out,
                "    %2$s %1$s_ring[%3$u];\n    logic [%4$u:0] %1$s_read, %1$s_write;\n"
                "    always_ff @(posedge ap_clk) begin\n"
                "      %1$s_read <= reset ? '0 : %1$s_read + %5$u'(%6$s);\n"
                "      %1$s_write <= reset ? %5$u'(%8$" PRIu64 ") : %1$s_write + %5$u'(%7$s);\n    end\n",
                name, type_of(keep->width), 1U << ring_bits(keep), ring_bits(keep) - 1, ring_bits(keep),
                valid_at(keep->partner, keep->partner->time.stage), valid_at(keep, keep->time.stage),
                keep->number);
}

static void declare_storage(struct weft_writer *out, const struct pipeline *pipeline,
                            const struct node *node) {
    const char *type = type_of(node->width), *name = node_name(node);
    if (class_of(node) == CLASS_OPERATOR)
        append_text(out, "    %s %s;\n", type, name);
    if (node->op == OP_KEEP && node->number)
        write_ring(out, node);
    declare_copies(out, pipeline, node, type);
}

static void write_unit(struct weft_writer *out, const struct pipeline *pipeline, const struct unit *unit) {
    const struct node *first = first_of(unit->users);
    const char *valid = NULL;
    EACH (struct node, node, unit->users) {
        const char *own = valid_at(node, issue_stage(node));
        valid = valid ? format_text("%s || %s", valid, own) : own;
        if (node != first)
            append_text(out, "    assign %s = %s;\n", node_name(node), node_name(first));
    }
    if (first->callee)
        append_text(out,
                    "    %s unit%u (\n        .ap_clk, .reset, .valid_i(%s),\n        .a_i(%s),\n        "
                    ".result_o(%s)\n    );\n",
                    circuit_name(pipeline, first->callee), unit->id, valid,
                    fill_in(pipeline, "$0", unit->users), node_name(first));
    else
        put_instance(out, 4, "%s;valid_i(%s);result_o(%s)",
                     fill_in(pipeline, op_infos[first->op].verilog, unit->users), valid, node_name(first));
}

static void write_trap(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node) {
    bool is_first = node->hyperblock->entrance == FROM_DISPATCHER && !node->time.segment && !node->time.stage;
    append_text(out,
                "      assert (reset || !%s)\n"
                "      else $error(\"%s (work-item (%%0d, %%0d, %%0d), line %u)\", %s);\n",
                operand(pipeline, node, 0), node->text ? node->text : "reached unreachable code",
                node->location.line,
                work_item_of(pipeline, is_first ? NULL : token_at(node, node->time.stage), "l"));
}

static void write_effect(struct weft_writer *out, const struct pipeline *pipeline, const struct node *node) {
    if (node->op == OP_AGAIN)
        append_text(out, "      loop%" PRIu64 "_again[l] <= %s;\n", node->number, operand(pipeline, node, 0));
    else if (node->op == OP_TRAP)
        write_trap(out, pipeline, node);
    else if (node->op == OP_SET)
        append_text(out, "      kept%1$" PRIu64 "_q <= %2$s ? %3$s : kept%1$" PRIu64 ";\n", node->number,
                    operand(pipeline, node, 0), operand(pipeline, node, 1));
    else if (node->op == OP_RETURN)
        append_text(out, "      result_o <= %s;\n", operand(pipeline, node, 0));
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
    EACH (struct node, node, *nodes)
        list_add(&stages[node->time.stage], node);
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
    EACH_NODE(node, pipeline)
    declare_storage(out, pipeline, node);
    EACH (struct unit, unit, pipeline->units)
        write_unit(out, pipeline, unit);
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        write_hyperblock(out, pipeline, hyperblock);
    EACH (struct pipeline_loop, loop, pipeline->loops)
        if (loop->heads.count)
            append_text(out, "    assign loop%u_entered = %s;\n", loop->id,
                        read_with(pipeline, loop->entering, loop->again, NULL));
    EACH (struct port, port, pipeline->ports)
        write_requests(out, pipeline, port);
    append_text(out, "  end\n");
}
