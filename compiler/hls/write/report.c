/* Writes the report: each kernel's style, area, operators, loops, processes and ports, and then the hints. */
#include "compiler/hls/schedule/area.h"
#include "compiler/hls/schedule/pace.h"
#include "compiler/hls/write/write.h"

static const char *operator_name(const struct node *node) {
    static const char *const names[][2] = {{"FmaMadd", "float multiply-add"},
                                           {"FmaMul", "float multiply"},
                                           {"Fma", "float add"},
                                           {"Mul", "integer multiply"},
                                           {"DivFloat", "float divide"},
                                           {"DivSqrt", "square root"},
                                           {"FloatM", "float min or max"},
                                           {"Float", "float conversion"},
                                           {"DoubleDivide", "double divide"},
                                           {"DoubleSqrt", "double square root"},
                                           {"DoubleFrom", "double conversion"},
                                           {"DoubleTo", "double conversion"},
                                           {"Double", "double multiply-add"},
                                           {"", "integer divide"}};
    if (node->callee)
        return source_name(ir_name(node->callee->function));
    if (class_of(node) != CLASS_OPERATOR)
        return class_of(node) == CLASS_LOGIC && op_infos[node->op].delay && node->op != OP_PREVIOUS
                   ? op_infos[node->op].name
                   : NULL;
    for (size_t i = 0; node->text && i < WEFT_COUNT(names); i++)
        if (starts_with(node->text, names[i][0]))
            return names[i][1];
    return "64-bit divide";
}

static void write_operators(struct weft_writer *out, const struct pipeline *pipeline) {
    struct list names = {0};
    struct map counts = {0}, interned = {0};
    size_t on_units = 0;
    EACH_NODE(node, pipeline) {
        const char *name = node->callee ? (const char *)map_get(&interned, node->callee) : NULL;
        name = name ? name : operator_name(node);
        if (node->callee)
            map_set(&interned, node->callee, (size_t)name);
        if (name && !map_get(&counts, name))
            list_add(&names, name);
        if (name)
            map_set(&counts, name, map_get(&counts, name) + 1);
        on_units += node->unit != NULL;
    }
    append_text(out, "  Operations in each lane\n");
    EACH (char, name, names)
        append_text(out, "    %4zu %s\n", map_get(&counts, name), name);
    if (on_units > pipeline->units.count)
        append_text(out, "    The %zu that take several cycles share %zu operator%s.\n", on_units,
                    pipeline->units.count, pipeline->units.count > 1 ? "s" : "");
}

static void write_loops(struct weft_writer *out, const struct pipeline *pipeline) {
    const struct pace *paces = find_paces(pipeline);
    append_text(out, "  Loops\n");
    EACH (struct pipeline_loop, loop, pipeline->loops) {
        const struct pace *pace = &paces[loop->id];
        append_text(out, "    line %u: depth %u, ", loop->location.line, pace->depth);
        if (pace->interval)
            append_text(out, "initiation interval %u%s, limited by %s\n", pace->interval,
                        pipeline->is_task ? "" : " between warps", pace->limit);
        else
            append_text(out, "not pipelined: the initiation interval is a whole iteration, limited by %s\n",
                        pace->limit);
        if (loop->needs_distinct_buffers)
            append_text(out, "      iterations run one at a time in a launch where a written buffer overlaps "
                             "another argument's\n");
    }
}

static void write_processes(struct weft_writer *out, const struct pipeline *pipeline) {
    append_text(out, "  Processes\n");
    EACH (struct process, process, pipeline->processes) {
        append_text(out, "    %s, on line %u: starts %s", process->name, process->location.line,
                    process->awaited.count ? "after" : "at once");
        EACH (struct process, earlier, process->awaited)
            append_text(out, "%s %s", earlier == first_of(process->awaited) ? "" : ",", earlier->name);
        EACH (struct process, earlier, process->awaited_if_buffers_alias)
            append_text(out, "; after %s if buffers overlap", earlier->name);
        append_text(out, "%s", process->is_stage ? "; is a stage, with double buffers" : "");
        append_text(out, "%s", process->is_endless ? "; repeats for ever" : "");
        EACH (struct feed, feed, process->feeds)
            append_text(out, "; follows %s through %s", feed->producer->name, feed->memory->name);
        append_text(out, "\n");
    }
}

static void write_port(struct weft_writer *out, const struct pipeline *pipeline, const struct port *port) {
    static const char *const uses[] = {"loads from", "stores to", "atomics on"};
    static const char *const kinds[] = {
        [MEMORY_LOCAL] = "local", [MEMORY_PRIVATE] = "private", [MEMORY_STATE] = "state"};
    const struct memory *memory = port->memory;
    if (port->kind == PORT_RAM)
        append_text(out, "    %s: %s %s, %u bytes x %u, in %u bank%s, on line", port->name,
                    kinds[memory->kind], memory->name, memory->bytes,
                    copies_of(pipeline, memory) * (memory->kind == MEMORY_PRIVATE ? pipeline->lanes : 1),
                    memory->groups * memory->banks, memory->groups * memory->banks > 1 ? "s" : "");
    else
        append_text(out, "    %s: %s global memory%s, on line", port->name, uses[port->kind],
                    port->master && pipeline->masters.count > 1 ? format_text(" by m_axi_%s", port->master)
                                                                : "");
    void *lines = NULL;
    EACH (struct request, request, port->requests)
        EACH (struct node, node, request->accesses)
            if (add_name(&lines, format_text("%u", node->location.line)))
                append_text(out, " %u", node->location.line);
    append_text(out, "\n");
}

static void write_memories(struct weft_writer *out, const struct pipeline *pipeline) {
    append_text(out, "  Memory ports\n");
    EACH (struct port, port, pipeline->ports)
        if (!is_stream_end(port->memory))
            write_port(out, pipeline, port);
    EACH (struct memory, memory, pipeline->memories)
        if (memory->used && memory->kind == MEMORY_CONSTANT)
            append_text(out, "    table: constant %s, %u bytes\n", memory->name, memory->bytes);
    append_text(out, "%s", pipeline->streams.count ? "  Channels\n" : "");
    EACH (struct memory, end, pipeline->streams)
        append_text(out, "    %s: items of %u bytes, %s %s\n", end->name, end->bytes,
                    end->kind == MEMORY_SENDER ? "to" : "from",
                    end->peer               ? end->peer->owner->kernel->name
                    : argument_of(end) >= 0 ? "its port"
                                            : "no kernel");
}

static void write_kernel(struct weft_writer *out, const struct pipeline *pipeline) {
    unsigned depth = 0;
    EACH (struct hyperblock, hyperblock, pipeline->hyperblocks)
        depth += depth_of(hyperblock);
    append_text(out, "Kernel %s\n", pipeline->kernel->name);
    if (pipeline->is_task)
        append_text(out, "  Style: single work-item%s\n",
                    pipeline->is_autorun ? ", which runs by itself" : "");
    else
        append_text(out, "  Style: range, in warps of %u work-items; up to %u warps in flight\n",
                    pipeline->lanes, 1U << pipeline->token_bits);
    append_text(out, "  Depth: %u stages, without waits for memory\n  Estimated area: %u LUTs\n", depth,
                estimate_luts(pipeline));
    if (pipeline->sacrifice)
        append_text(out, "  Given up to fit the budget: %s\n", pipeline->sacrifice);
    write_operators(out, pipeline);
    if (pipeline->loops.count)
        write_loops(out, pipeline);
    if (pipeline->processes.count && (!pipeline->is_autorun || pipeline->interface))
        write_processes(out, pipeline);
    write_memories(out, pipeline);
    append_text(out, "\n");
}

void write_report(struct weft_writer *out, const struct fitted *fitted, struct list hints) {
    EACH (struct pipeline, pipeline, fitted->pipelines)
        write_kernel(out, pipeline);
    if (hints.count) {
        append_text(out, "Hints\n");
        write_verdicts(out, hints, fitted->pipelines);
        append_text(out, "\n");
    }
    for (size_t i = 0; i < fitted->images.count; i++) {
        const struct list *image = fitted->images.items[i];
        unsigned luts = 0;
        EACH (struct pipeline, pipeline, *image)
            luts += estimate_luts(pipeline);
        if (fitted->images.count > 1)
            append_text(out, "Image %zu, of %zu kernels: ", i + 1, image->count);
        append_text(out, fitted->budget == NO_BUDGET ? "%s %u LUTs\n" : "%s %u LUTs, of a budget of %u\n",
                    fitted->images.count > 1 ? "about" : "In all: about", luts, fitted->budget);
    }
}
