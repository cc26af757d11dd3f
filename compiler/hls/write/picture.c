/* Draws the pipelines in Graphviz's language: segments in their order, within boxes for loops and processes,
   and the memories and streams that each uses. */
#include "compiler/hls/schedule/pace.h"
#include "compiler/hls/write/text.h"
#include "compiler/hls/write/write.h"

struct picture {
    struct weft_writer *out;
    struct weft_writer edges; /* which come last, as a node belongs to the box that first names it */
    void *drawn;              /* the edges and the streams so far */
    const struct pipeline *pipeline;
    size_t kernel;
};

/* Graphviz reads entities in a label, too. */
static const char *label(const char *text) {
    return replace_all(replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "&", "&amp;"),
                       "\n", "\\n");
}

static void add_once(struct picture *picture, const char *statement) {
    if (add_name(&picture->drawn, statement))
        append_text(&picture->edges, "  %s;\n", statement);
}

static const char *segment_node(const struct picture *picture, const struct segment *segment) {
    return format_text("k%zu_segment%u", picture->kernel, segment->id);
}

static const char *last_node(const struct picture *picture, const struct hyperblock *hyperblock) {
    return segment_node(picture, &hyperblock->segments[hyperblock->segment_count - 1]);
}

static const char *memory_node(struct picture *picture, const struct access *access) {
    const struct memory *memory = access->memory;
    if (is_stream_end(memory)) {
        const char *name = format_text("\"channel %s\"", label(memory->name));
        add_once(picture,
                 format_text("%s [shape=cds, fillcolor=palegreen, label=\"%s\"]", name, label(memory->name)));
        return name;
    }
    if (memory->kind != MEMORY_GLOBAL)
        return format_text("k%zu_memory%x", picture->kernel, memory->base);
    const struct weft_kernel_info *kernel = picture->pipeline->kernel;
    unsigned argument = __builtin_ctzll(access->buffers);
    bool is_known = __builtin_popcountll(access->buffers) == 1 && argument < kernel->argument_count;
    const char *name =
        format_text("k%zu_buffer%u", picture->kernel, is_known ? argument : kernel->argument_count);
    add_once(picture, format_text("%s [shape=cylinder, fillcolor=lightblue, label=\"%s\"]", name,
                                  label(is_known ? kernel->arguments[argument].name : memory->name)));
    return name;
}

static void draw_access(struct picture *picture, const char *segment, const struct access *access,
                        bool reads) {
    const char *memory = memory_node(picture, access);
    add_once(picture, format_text("%s -> %s [color=%s]", reads ? memory : segment, reads ? segment : memory,
                                  is_stream_end(access->memory) ? "darkgreen, penwidth=2" : "steelblue"));
}

static void draw_segments(struct picture *picture, const struct hyperblock *hyperblock) {
    unsigned *operators = allocate(hyperblock->segment_count, sizeof *operators);
    EACH (struct node, node, hyperblock->nodes)
        operators[node->time.segment] += class_of(node) == CLASS_OPERATOR;
    for (unsigned i = 0; i < hyperblock->segment_count; i++) {
        const struct segment *segment = &hyperblock->segments[i];
        const char *name = segment_node(picture, segment);
        append_text(picture->out, "    %s [label=\"%s%u stage%s%s\"];\n", name,
                    !i && hyperblock->entrance == FROM_BARRIER
                        ? format_text("barrier, line %u\\n", hyperblock->location.line)
                        : "",
                    segment->stages, segment->stages > 1 ? "s" : "",
                    operators[i] ? format_text("\\n%u on operators", operators[i]) : "");
        if (i)
            add_once(picture, format_text("%s -> %s [weight=8]", segment_node(picture, segment - 1), name));
        EACH (struct node, node, segment->accesses) {
            bool reads = node->op == OP_LOAD && node->access.memory->kind != MEMORY_SENDER;
            draw_access(picture, segment_node(picture, segment + reads), &node->access, reads);
        }
    }
}

static void draw_loop(struct picture *picture, const struct pipeline_loop *loop, struct pace pace) {
    const char *head = segment_node(picture, loop->first->segments);
    append_text(picture->out,
                "  subgraph cluster_k%zu_loop%u {\n    label=\"loop, line %u\\n%s\"; style=rounded;\n",
                picture->kernel, loop->id, loop->location.line,
                pace.interval ? format_text("interval %u", pace.interval) : "not pipelined");
    add_once(picture,
             format_text("%s -> %s [style=dashed, constraint=false]", last_node(picture, loop->last), head));
    EACH (struct head, taken, loop->heads)
        draw_access(picture, head, &(struct access){.memory = taken->stream}, true);
}

static void draw_flow(struct picture *picture) {
    const struct pace *paces = find_paces(picture->pipeline);
    const struct hyperblock *before = NULL;
    struct map sources = {0}, ends = {0}; /* of a fork, by its list of processes; and of each process */
    EACH (struct hyperblock, hyperblock, picture->pipeline->hyperblocks) {
        const struct process *process = hyperblock->process;
        const char *name = segment_node(picture, hyperblock->segments),
                   *source = before ? last_node(picture, before) : NULL;
        bool starts_fork = hyperblock->entrance == INTO_PROCESS && process == first_of(*process->siblings);
        if (hyperblock->entrance >= OUT_OF_LOOP && !starts_fork)
            append_text(picture->out, "  }\n");
        if (starts_fork)
            map_set(&sources, process->siblings, (size_t)source);
        if (hyperblock->entrance == INTO_PROCESS) {
            append_text(picture->out,
                        "  subgraph cluster_k%zu_process%u {\n    label=\"%s\"; style=dashed;\n",
                        picture->kernel, process->id, label(process->name));
            source = (const char *)map_get(&sources, process->siblings);
        } else if (hyperblock->entrance == INTO_LOOP) {
            draw_loop(picture, hyperblock->loop, paces[hyperblock->loop->id]);
        } else if (hyperblock->entrance == OUT_OF_FORK) {
            assert(before && before->process);
            EACH (struct process, ended, *before->process->siblings)
                add_once(picture,
                         format_text("%s -> %s [weight=8]", (const char *)map_get(&ends, ended), name));
        }
        if (source)
            add_once(picture, format_text("%s -> %s [weight=8]", source, name));
        draw_segments(picture, hyperblock);
        if (process)
            map_set(&ends, process, (size_t)last_node(picture, hyperblock));
        before = hyperblock;
    }
}

static void draw_kernel(struct picture *picture) {
    const struct pipeline *pipeline = picture->pipeline;
    append_text(picture->out, "  subgraph cluster_k%zu {\n    label=\"kernel %s%s\";\n", picture->kernel,
                label(pipeline->kernel->name),
                pipeline->lanes > 1 ? format_text(", %u lanes", pipeline->lanes) : "");
    EACH (struct memory, memory, pipeline->memories)
        if (is_ram(memory) && memory->ports.count)
            append_text(picture->out,
                        "    k%zu_memory%x [shape=box3d, fillcolor=khaki, label=\"%s\\n%u bytes\"];\n",
                        picture->kernel, memory->base, label(memory->name), memory->declared_bytes);
    draw_flow(picture);
    append_text(picture->out, "  }\n");
}

void write_picture(struct weft_writer *out, struct list pipelines) {
    struct picture picture = {.out = out};
    append_text(out, "// The pipelines in this folder, for Graphviz.\ndigraph weft_pipelines {\n  graph "
                     "[fontname=sans, labeljust=l];\n"
                     "  node [fontname=sans, shape=box, style=filled, fillcolor=white];\n");
    for (; picture.kernel < pipelines.count; picture.kernel++) {
        picture.pipeline = pipelines.items[picture.kernel];
        draw_kernel(&picture);
    }
    append_text(out, "%s}\n", picture.edges.data ? (const char *)picture.edges.data : "");
}
