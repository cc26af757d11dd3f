/* Adds up the costs of a pipeline's parts. They are fitted to Yosys's counts, which `scripts/bench hls`
 * prints. */
#include "compiler/hls/schedule/area.h"

#include "compiler/hls/schedule/ports.h"

#include <sys/param.h>

enum {
    LUT_BITS = 56,
    REQUEST_LUTS = 60,
};

static const struct {
    unsigned luts, lane_luts;
} port_costs[] = {
    [PORT_READER] = {1100, 200}, [PORT_WRITER] = {700, 350}, [PORT_ATOMICS] = {100, 80},
    [PORT_RAM] = {50, 400},      [PORT_RECEIVER] = {10, 0},  [PORT_SENDER] = {10, 0},
};

static unsigned unit_luts(const struct unit *unit) {
    const struct node *model = first_of(unit->users);
    unsigned inputs = 0;
    for (int i = 0; i < MOST_OPERANDS; i++)
        inputs += model->operands[i] ? model->operands[i]->width : 0;
    return (model->callee ? estimate_luts(model->callee) : op_infos[model->op].luts) +
           (unit->users.count - 1) * inputs / 2;
}

static unsigned node_luts(const struct pipeline *pipeline, const struct node *node) {
    unsigned width = class_of(node) == CLASS_LOGIC && node->operands[1] ? node->operands[1]->width : 32;
    unsigned entries =
        (node->in_table ? 1U << table_bits(pipeline, node) : 0) + (node->longest_delay ? 32 : 0);
    return (class_of(node) == CLASS_OPERATOR ? 0 : op_infos[node->op].luts * MAX(width, node->width) / 32) +
           entries * node->width / LUT_BITS;
}

unsigned estimate_luts(const struct pipeline *pipeline) {
    unsigned lane = 0, shared = 0;
    EACH_NODE(node, pipeline)
    lane += node_luts(pipeline, node);
    EACH (struct unit, unit, pipeline->units)
        lane += unit_luts(unit);
    EACH (struct port, port, pipeline->ports) {
        shared += port_costs[port->kind].luts + port->requests.count * REQUEST_LUTS;
        lane += port_costs[port->kind].lane_luts * lane_width(port);
    }
    return shared + pipeline->lanes * lane;
}
