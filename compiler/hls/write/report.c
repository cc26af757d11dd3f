/* Writes the report: each kernel's style, area, operators, loops and memory ports. */
#include "compiler/hls/schedule/plan.h"
#include "compiler/hls/write/write.h"

static const char *operator_name(const struct node *node) {
    static const char *const names[][2] = {
        {"FmaMadd", "float multiply-add"}, {"FmaMul", "float multiply"},  {"Fma", "float add"},
        {"Mul", "integer multiply"},       {"DivFloat", "float divide"},  {"DivSqrt", "square root"},
        {"FloatM", "float min or max"},    {"Float", "float conversion"}, {"", "integer divide"}};
    if (class_of(node) != CLASS_OPERATOR)
        return class_of(node) == CLASS_LOGIC && op_infos[node->op].luts ? op_infos[node->op].name : NULL;
    for (size_t i = 0; node->text && i < WEFT_COUNT(names); i++)
        if (starts_with(node->text, names[i][0]))
            return names[i][1];
    return "64-bit divide";
}

static void write_operators(struct weft_writer *out, const struct pipeline *pipeline) {
    struct list names = {0};
    struct map counts = {0};
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        EACH (struct node, node, hyperblock->nodes) {
            const char *name = operator_name(node);
            if (name && !map_get(&counts, name))
                list_add(&names, name);
            if (name)
                map_set(&counts, name, map_get(&counts, name) + 1);
        }
    append_text(out, "  Operators in each lane\n");
    EACH (char, name, names)
        append_text(out, "    %4zu %s\n", map_get(&counts, name), name);
}

/* Of a loop without those inside it. */
struct loop_figures {
    unsigned depth, accesses; /* the latter of the busiest port */
    const struct port *busiest;
};

static void add_hyperblock(struct loop_figures *figures, struct map *accesses,
                           const struct hyperblock *hyperblock) {
    figures->depth += depth_of(hyperblock);
    EACH (struct node, node, hyperblock->nodes) {
        if (class_of(node) != CLASS_ACCESS)
            continue;
        size_t count = map_get(accesses, node->access.port) + 1;
        map_set(accesses, node->access.port, count);
        if (count > figures->accesses) {
            figures->accesses = count;
            figures->busiest = node->access.port;
        }
    }
}

static void write_loop(struct weft_writer *out, const struct pipeline *pipeline,
                       const struct pipeline_loop *loop, const struct loop_figures *figures) {
    append_text(out, "    line %u: depth %u, ", loop->location.line, figures->depth);
    if (pipeline->is_task && !loop->pipelined) {
        append_text(out, "not pipelined: the initiation interval is a whole iteration, limited by %s\n",
                    loop->limit);
        return;
    }
    unsigned interval = loop->pipelined ? loop->interval : 1;
    const char *limit = loop->limit;
    if (figures->accesses > interval) {
        interval = figures->accesses;
        limit = format_text("the %u accesses that share %s", interval, figures->busiest->name);
    }
    append_text(out, "initiation interval %u%s, limited by %s\n", interval,
                pipeline->is_task ? "" : " between warps", interval > 1 ? limit : "nothing");
    if (loop->pipelined && loop->needs_distinct_buffers)
        append_text(out, "      iterations run one at a time in a launch where a written buffer overlaps "
                         "another argument's\n");
}

static void write_loops(struct weft_writer *out, const struct pipeline *pipeline) {
    struct loop_figures *figures = allocate(pipeline->loops.count, sizeof *figures);
    struct map *accesses = allocate(pipeline->loops.count, sizeof *accesses);
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        if (hyperblock->loop)
            add_hyperblock(&figures[hyperblock->loop->id], &accesses[hyperblock->loop->id], hyperblock);
    append_text(out, "  Loops\n");
    EACH (struct pipeline_loop, loop, pipeline->loops)
        write_loop(out, pipeline, loop, &figures[loop->id]);
}

static void write_memories(struct weft_writer *out, const struct pipeline *pipeline) {
    static const char *const uses[] = {"loads from", "stores to", "atomics on"};
    append_text(out, "  Memory ports\n");
    EACH (struct port, port, pipeline->ports) {
        const struct memory *memory = port->memory;
        if (port->kind == PORT_RAM)
            append_text(out, "    %s: %s %s, %u bytes x %u, on line", port->name,
                        memory->kind == MEMORY_LOCAL ? "local" : "private", memory->name, memory->bytes,
                        copies_of(pipeline, memory) * (memory->kind == MEMORY_LOCAL ? 1 : pipeline->lanes));
        else if (port->kind == PORT_DIVISION)
            append_text(out, "    %s: shared by the divisions on line", port->name);
        else
            append_text(out, "    %s: %s global memory, on line", port->name, uses[port->kind]);
        EACH (struct node, node, port->accesses)
            append_text(out, " %u", node->location.line);
        append_text(out, "\n");
    }
    EACH (struct memory, memory, pipeline->memories)
        if (memory->used && memory->kind == MEMORY_CONSTANT)
            append_text(out, "    table: constant %s, %u bytes\n", memory->name, memory->bytes);
}

void write_report(struct weft_writer *out, const struct pipeline *pipeline) {
    unsigned depth = 0;
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        depth += depth_of(hyperblock);
    append_text(out, "Kernel %s\n", pipeline->kernel->name);
    if (pipeline->is_task)
        append_text(out, "  Style: single work-item\n");
    else
        append_text(out, "  Style: range, in warps of %u work-items; up to %u warps in flight\n",
                    pipeline->lanes, 1U << pipeline->token_bits);
    append_text(out, "  Depth: %u stages, without waits for memory\n  Estimated area: %u LUTs\n", depth,
                estimate_luts(pipeline));
    write_operators(out, pipeline);
    if (pipeline->loops.count)
        write_loops(out, pipeline);
    write_memories(out, pipeline);
}
