/* Turns control flow into predicates. Every token passes every block in one order, and goes round a loop
   while any of its lanes wants to; a lane that has left keeps its results until the others have too. */
#include "compiler/hls/graph/carried.h"
#include "compiler/hls/translate/accesses.h"
#include "compiler/hls/translate/translate.h"
#include "compiler/ir/loops.h"

#include <string.h>

struct control {
    struct translation translation;
    struct flow flow;
    /* By position in the flow's order. */
    struct node **predicates, **conditions;
    const struct loop **loop_at_header,
        **innermost_loop;      /* the loop that a block starts, and the innermost around it */
    struct list *predecessors; /* blocks that branch to it, each once */
};

static size_t position_of(const struct control *control, LLVMBasicBlockRef block) {
    return map_get(&control->flow.positions, block) - 1;
}

static LLVMValueRef branch_at(const struct control *control, size_t position) {
    return LLVMGetBasicBlockTerminator(control->flow.order.items[position]);
}

static void start_hyperblock(struct pipeline *pipeline, enum entrance entrance, struct pipeline_loop *loop) {
    cursor.hyperblock = allocate(1, sizeof *cursor.hyperblock);
    *cursor.hyperblock = (struct hyperblock){.entrance = entrance, .location = cursor.location, .loop = loop};
    list_add(&pipeline->hyperblocks, cursor.hyperblock);
}

/* The lanes that take the edge. One that leaves a loop is worked out inside it. */
static struct node *edge(struct control *control, size_t from, size_t to) {
    LLVMValueRef branch = branch_at(control, from);
    bool is_second = position_of(control, LLVMGetSuccessor(branch, 0)) != to;
    return value_after_loops(control->translation.pipeline, control->conditions[2 * from + is_second]);
}

static void note_edges(struct control *control, size_t position) {
    LLVMValueRef branch = branch_at(control, position);
    assert(LLVMGetNumSuccessors(branch) <= 2); /* switches have been lowered */
    struct node *predicate = control->predicates[position], *condition = constant(1, 1);
    if (LLVMGetNumSuccessors(branch) == 2 && LLVMGetSuccessor(branch, 0) != LLVMGetSuccessor(branch, 1))
        condition = value_of(&control->translation, LLVMGetCondition(branch));
    control->conditions[2 * position] = binary(OP_AND, predicate, condition);
    control->conditions[2 * position + 1] = binary(OP_AND, predicate, invert(condition));
}

/* Over the edges that come from before the block, or else over those that come back to it. */
static struct node *any_edge(struct control *control, size_t position, bool backward) {
    struct node *any = constant(1, 0);
    EACH (void, source, control->predecessors[position])
        if ((position_of(control, source) >= position) == backward)
            any = binary(OP_OR, any, edge(control, position_of(control, source), position));
    return any;
}

static struct node *merge(struct control *control, LLVMValueRef phi, size_t position, bool backward) {
    struct node *merged = NULL;
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        size_t from = position_of(control, LLVMGetIncomingBlock(phi, i));
        if (from == SIZE_MAX || (from >= position) != backward)
            continue;
        struct node *value = value_of(&control->translation, LLVMGetIncomingValue(phi, i));
        merged = merged ? choose(edge(control, from, position), value, merged) : value;
    }
    return merged;
}

/* Whether a lane in the block at `from` stays between `floor` and `to`. */
static bool stays_within(const struct control *control, size_t from, size_t floor, size_t to) {
    LLVMValueRef branch = branch_at(control, from);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++) {
        size_t target = position_of(control, LLVMGetSuccessor(branch, i));
        if (target > to || target <= floor)
            return false;
    }
    return LLVMGetNumSuccessors(branch) > 0;
}

/* Where branches reconverge, the predicate is the one before them, and does not wait for their conditions. */
static struct node *predicate_of(struct control *control, size_t position, const struct loop *enclosing) {
    size_t floor = enclosing ? enclosing->first : 0, lowest_predecessor = position;
    for (size_t start = position; start-- > floor && stays_within(control, start, floor, position);) {
        EACH (void, source, control->predecessors[start + 1])
            if (position_of(control, source) < lowest_predecessor)
                lowest_predecessor = position_of(control, source);
        if (lowest_predecessor >= start && control->innermost_loop[start] == enclosing)
            return control->predicates[start];
    }
    return any_edge(control, position, false);
}

static void define(struct translation *translation, LLVMValueRef value, struct node *node) {
    map_set(&translation->nodes, value, (size_t)node);
    if (!node->variable)
        node->variable = variable_name(value);
}

static bool is_annotation(const char *callee) {
    static const char *const prefixes[] = {"llvm.dbg.",      "llvm.lifetime.",  "llvm.assume",
                                           "llvm.prefetch.", "llvm.invariant.", "llvm.experimental.noalias."};
    for (size_t i = 0; i < WEFT_COUNT(prefixes); i++)
        if (starts_with(callee, prefixes[i]))
            return true;
    return false;
}

static void translate_instruction(struct translation *translation, LLVMValueRef instruction) {
    const char *callee = ir_callee_name(instruction);
    struct node *node = NULL;
    if (!strcmp(callee, "__weft_barrier"))
        start_hyperblock(translation->pipeline, FROM_BARRIER, cursor.hyperblock->loop);
    else if (!strcmp(callee, "__weft_fence") || LLVMIsAFenceInst(instruction))
        translation->fences++;
    else if (!strcmp(callee, "llvm.trap") || LLVMIsAUnreachableInst(instruction))
        append((struct node){.op = OP_TRAP, .operands = {translation->predicate}});
    else if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction) ||
             LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
        node = access_memory(translation, instruction);
    else if (!is_annotation(callee) && !LLVMIsAPHINode(instruction) && !LLVMIsABranchInst(instruction) &&
             !LLVMIsAReturnInst(instruction))
        node = compute(translation, instruction);
    if (node)
        define(translation, instruction, node);
}

static void translate_block(struct control *control, size_t position, struct node *predicate) {
    control->predicates[position] = control->translation.predicate = predicate;
    EACH_IN_BLOCK (instruction, control->flow.order.items[position]) {
        cursor.location = location_of(instruction, cursor.location);
        translate_instruction(&control->translation, instruction);
    }
    note_edges(control, position);
}

static bool has_barrier(const struct control *control, const struct loop *loop) {
    for (size_t i = loop->first; i < loop->first + loop->count; i++)
        EACH_IN_BLOCK (instruction, control->flow.order.items[i])
            if (!strcmp(ir_callee_name(instruction), "__weft_barrier"))
                return true;
    return false;
}

static void translate_blocks(struct control *control, size_t first, size_t end, const struct loop *enclosing);

static void translate_loop(struct control *control, const struct loop *blocks, struct node *entering) {
    struct pipeline *pipeline = control->translation.pipeline;
    struct map *nodes = &control->translation.nodes;
    LLVMBasicBlockRef header = control->flow.order.items[blocks->first];
    struct pipeline_loop *loop = allocate(1, sizeof *loop);
    cursor.location = location_of(branch_at(control, blocks->first + blocks->count - 1), cursor.location);
    *loop = (struct pipeline_loop){.id = pipeline->loops.count,
                                   .location = cursor.location,
                                   .parent = cursor.hyperblock->loop,
                                   .has_barrier = has_barrier(control, blocks)};
    list_add(&pipeline->loops, loop);
    start_hyperblock(pipeline, INTO_LOOP, loop);
    loop->first = cursor.hyperblock;

    loop->active = lanes_diverge(pipeline, loop) ? carried(loop, entering) : entering;
    EACH_IN_BLOCK (phi, header)
        if (LLVMIsAPHINode(phi))
            define(&control->translation, phi, carried(loop, (struct node *)map_get(nodes, phi)));
    translate_block(control, blocks->first, loop->active);
    translate_blocks(control, blocks->first + 1, blocks->first + blocks->count, blocks);

    cursor.location = loop->location;
    EACH_IN_BLOCK (phi, header)
        if (LLVMIsAPHINode(phi))
            keep(merge(control, phi, blocks->first, true), ((struct node *)map_get(nodes, phi))->operands[2]);
    struct node *again = any_edge(control, blocks->first, true);
    if (lanes_diverge(pipeline, loop))
        keep(again, loop->active->operands[2]);
    loop->again = append((struct node){.op = OP_AGAIN, .operands = {again}, .number = loop->id});
    loop->last = cursor.hyperblock;
    loop->closed = true;
    start_hyperblock(pipeline, OUT_OF_LOOP, loop->parent);
}

static void translate_blocks(struct control *control, size_t first, size_t end,
                             const struct loop *enclosing) {
    for (size_t position = first; position < end;) {
        struct node *predicate = predicate_of(control, position, enclosing);
        EACH_IN_BLOCK (phi, control->flow.order.items[position])
            if (LLVMIsAPHINode(phi))
                define(&control->translation, phi, merge(control, phi, position, false));
        const struct loop *loop = control->loop_at_header[position];
        if (loop)
            translate_loop(control, loop, predicate);
        else
            translate_block(control, position, predicate);
        position += loop ? loop->count : 1;
    }
}

static void index_blocks(struct control *control) {
    size_t count = control->flow.order.count;
    control->predicates = allocate(count, sizeof(struct node *));
    control->conditions = allocate(2 * count, sizeof(struct node *));
    control->loop_at_header = allocate(count, sizeof(struct loop *));
    control->innermost_loop = allocate(count, sizeof(struct loop *));
    control->predecessors = allocate(count, sizeof *control->predecessors);
    EACH (struct loop, loop, control->flow.loops) {
        control->loop_at_header[loop->first] = loop;
        for (size_t i = loop->first; i < loop->first + loop->count; i++)
            control->innermost_loop[i] = control->innermost_loop[i] ? control->innermost_loop[i] : loop;
    }
    for (size_t i = 0; i < count; i++) {
        LLVMValueRef branch = branch_at(control, i);
        for (unsigned j = 0; j < LLVMGetNumSuccessors(branch); j++)
            if (!j || LLVMGetSuccessor(branch, j) != LLVMGetSuccessor(branch, 0))
                list_add(&control->predecessors[position_of(control, LLVMGetSuccessor(branch, j))],
                         control->flow.order.items[i]);
    }
}

void translate(struct pipeline *pipeline) {
    struct control control = {.translation = {.pipeline = pipeline, .layout = ir_layout(pipeline->function)},
                              .flow = analyze_flow(pipeline->function)};
    index_blocks(&control);
    cursor = (struct cursor){.location = location_of_kernel(pipeline->function)};
    start_hyperblock(pipeline, FROM_DISPATCHER, NULL);
    translate_block(&control, 0,
                    pipeline->lanes > 1 ? make(OP_INPUT, 1, "active[l]", NULL, NULL, NULL) : constant(1, 1));
    translate_blocks(&control, 1, control.flow.order.count, NULL);
}
