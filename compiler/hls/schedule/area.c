/* Counts a pipeline's parts, and adds up their costs. */
#include "compiler/hls/schedule/area.h"

#include "compiler/hls/graph/addresses.h"
#include "compiler/hls/schedule/ports.h"

#include <string.h>
#include <sys/param.h>

enum part {
#define PART(name, luts) PART_##name,
#include "compiler/hls/schedule/area.def"
#undef PART
    PARTS
};

static const double part_luts[] = {
#define PART(name, luts) luts,
#include "compiler/hls/schedule/area.def"
#undef PART
};

enum {
    CELL_DEPTH_BITS = 6,
    MOST_NARROW_BITS = 4,
};

static void count_lane(double *counts, const struct pipeline *pipeline, double copies);

/* Synthesis drops the bits that are always zero. */
static unsigned live_bits(struct node *node) {
    unsigned top = node->op == OP_KEEP ? node->width : significant_bits(node), bottom = low_zeros(node);
    return top > bottom ? top - bottom : 0;
}

/* A cell of LUT RAM is 64 words of 7 bits, or 32 of 14. */
static double ram_cells(unsigned bits, unsigned depth_bits) {
    unsigned across = depth_bits >= CELL_DEPTH_BITS ? (bits + 6) / 7 : (bits + 13) / 14;
    return (double)(across << (MAX(depth_bits, CELL_DEPTH_BITS) - CELL_DEPTH_BITS));
}

static enum part part_of_unit(const struct unit *unit) {
    static const enum part parts[] = {[OP_MUL] = PART_MULTIPLIER,
                                      [OP_FMA] = PART_MULTIPLY_ADD,
                                      [OP_FLOAT] = PART_CONVERTER,
                                      [OP_DIVIDE] = PART_DIVIDER,
                                      [OP_DIVIDE64] = PART_WIDE_DIVIDER,
                                      [OP_DOUBLE] = PART_DOUBLE,
                                      [OP_DOUBLE_DIVIDE] = PART_DOUBLE_DIVIDER};
    const struct node *first = first_of(unit->users);
    if (first->op != OP_FMA || unit->users.count > 1 || !strcmp(first->text, "FmaMadd"))
        return parts[first->op];
    return strcmp(first->text, "FmaMul") ? PART_FLOAT_ADD : PART_FLOAT_MULTIPLY;
}

static void count_unit(double *counts, const struct unit *unit, double copies) {
    const struct node *first = first_of(unit->users);
    if (first->callee)
        count_lane(counts, first->callee, copies);
    else
        counts[part_of_unit(unit)] += copies;
    EACH (struct node, user, unit->users)
        for (int i = 0; i < MOST_OPERANDS && user->operands[i]; i++)
            if (user->operands[i] != first->operands[i] && user->operands[i]->op != OP_CONSTANT)
                counts[PART_SHARED_BITS] += copies * user->operands[i]->width;
}

static void count_logic(double *counts, struct node *node, double copies) {
    bool has_constant = node->operands[1] && node->operands[1]->op == OP_CONSTANT;
    if (node->op == OP_ADD || node->op == OP_SUB)
        counts[PART_SUM_BITS] += copies * (has_constant ? 2 : live_bits(node));
    else if (node->op >= OP_AND && node->op <= OP_XOR)
        counts[PART_GATE_BITS] += has_constant ? 0 : copies * live_bits(node);
    else if ((node->op >= OP_SHL && node->op <= OP_SAR) || node->op == OP_ZEROS)
        counts[PART_SHIFT_BITS] += copies * node->operands[0]->width;
    else if ((node->op >= OP_EQUAL && node->op <= OP_LESS) || node->op == OP_ORDER)
        counts[PART_COMPARISON_BITS] +=
            copies * live_bits(node->operands[0]) * (node->op == OP_ORDER ? 2 : 1) / (has_constant ? 2 : 1);
    else if (node->op == OP_SELECT)
        counts[PART_CHOICE_BITS] += copies * live_bits(node);
    else if (node->op == OP_LOOKUP)
        counts[PART_LOOKUP_WORDS] +=
            copies * MAX(node->access.memory->bytes / 4 >> MIN(low_zeros(node->operands[0]), 31), 32);
}

/* A deep table goes to block RAM, if what is read goes straight into a port's register. */
static bool is_in_block_ram(const struct pipeline *pipeline, struct node *value, const struct node *reader) {
    const struct request *request = reader->access.request;
    return table_bits(pipeline, value) > CELL_DEPTH_BITS && live_bits(value) > MOST_NARROW_BITS && request &&
           request->port->requests.count == 1 &&
           (value != reader->operands[ADDRESS] || (!reader->access.offset && request->accesses.count == 1));
}

/* Each read port takes a copy of a table or a delay line. */
static void count_storage(double *counts, const struct pipeline *pipeline, struct node *node, double copies) {
    EACH (struct node, reader, node->table_readers)
        if (!is_in_block_ram(pipeline, node, reader)) {
            counts[PART_TABLE_CELLS] += copies * ram_cells(live_bits(node), table_bits(pipeline, node));
            counts[PART_TABLE_OUTPUT_BITS] +=
                table_bits(pipeline, node) > CELL_DEPTH_BITS ? copies * live_bits(node) : 0;
        }
    if (node->longest_delay)
        counts[PART_DELAY_CELLS] += copies * (double)node->delay_readers.count *
                                    ram_cells(live_bits(node), bits_for(node->longest_delay));
    if (node->op == OP_KEEP && node->number)
        counts[PART_TABLE_CELLS] +=
            copies * ram_cells(node->width, MIN(bits_for(node->number), CELL_DEPTH_BITS + 1));
}

static void count_lane(double *counts, const struct pipeline *pipeline, double copies) {
    EACH_NODE(node, pipeline) {
        count_logic(counts, node, copies);
        count_storage(counts, pipeline, node, copies);
    }
    EACH (struct unit, unit, pipeline->units)
        count_unit(counts, unit, copies);
}

static void count_ram(double *counts, const struct pipeline *pipeline, const struct port *port) {
    const struct memory *memory = port->memory;
    double slots = (double)lane_width(port) * pipeline->lanes;
    counts[PART_RAM_SLOT] += slots;
    counts[PART_CROSSING] += slots * (memory->banks - 1);
    if (port != first_of(memory->ports))
        return;
    double arrays = memory->kind == MEMORY_PRIVATE ? pipeline->lanes : 1,
           banks = arrays * memory->groups * memory->banks;
    counts[PART_BANK] += banks;
    counts[PART_ATOMIC_BANK] += has_atomics(memory) ? banks : 0;
    counts[PART_MARK_BITS] +=
        arrays * copies_of(pipeline, memory) * memory->bytes / 4 * (port->slots > 1 ? 2 : 1);
}

static void count_port(double *counts, const struct pipeline *pipeline, const struct port *port) {
    double slots = (double)lane_width(port) * pipeline->lanes;
    if (port->kind == PORT_RAM) {
        count_ram(counts, pipeline, port);
    } else if (port->kind == PORT_READER || port->kind == PORT_WRITER) {
        counts[port->kind == PORT_READER ? PART_READER : PART_WRITER]++;
        counts[port->kind == PORT_READER ? PART_READER_SLOT : PART_WRITER_SLOT] += slots;
    } else if (is_stream_end(port->memory)) {
        counts[PART_STREAM_BITS] += 32 * slots;
    }
    EACH (struct request, request, port->requests)
        EACH (struct node, node, request->accesses)
            for (int i = ADDRESS; port->requests.count > 1 && i < MOST_OPERANDS && node->operands[i]; i++) {
                unsigned bits = i == ADDRESS && port->kind == PORT_RAM ? port->memory->window_bits
                                                                       : node->operands[i]->width;
                counts[PART_REQUEST_BITS] +=
                    node->operands[i]->op == OP_CONSTANT ? 0 : (double)pipeline->lanes * bits;
            }
}

unsigned estimate_luts(const struct pipeline *pipeline) {
    double counts[PARTS] = {[PART_KERNEL] = 1, [PART_LANE] = pipeline->lanes}, luts = 0;
    for (unsigned i = 0; i < pipeline->kernel->argument_count; i++)
        counts[PART_ARGUMENT_WORD] += align_up(pipeline->kernel->arguments[i].bytes, 4) / 4.0;
    count_lane(counts, pipeline, pipeline->lanes);
    EACH (struct port, port, pipeline->ports)
        count_port(counts, pipeline, port);
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks) {
        counts[PART_BARRIER] += hyperblock->entrance == FROM_BARRIER ||
                                (hyperblock->entrance == INTO_LOOP && hyperblock->loop->has_barrier);
        for (unsigned i = 0; i < hyperblock->segment_count; i++)
            counts[PART_QUEUE] += (double)(1 + hyperblock->segments[i].requests.count);
    }
    counts[PART_QUEUE_CELLS] = counts[PART_QUEUE] * ram_cells(pipeline->token_bits, pipeline->token_bits);
    for (size_t i = 0; i < PARTS; i++)
        luts += counts[i] * part_luts[i];
    return luts < UINT32_MAX ? (unsigned)luts : UINT32_MAX;
}
