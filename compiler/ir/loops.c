/* Finds loops as strongly connected components, and those within them by leaving out the header. That also
   copes with the loops of several entries that `goto` can make. */
#include "compiler/ir/loops.h"

#include <llvm-c/DebugInfo.h>
#include <stdlib.h>
#include <string.h>

/* Tarjan's search over one region. A component is a list that ends with the block first reached. */
struct search {
    struct map members, numbers;
    struct list stack, components;
};

enum {
    DONE = 0
};

static size_t visit(struct search *search, LLVMBasicBlockRef block) {
    size_t number = search->numbers.count + 1, lowest = number;
    map_set(&search->numbers, block, number);
    list_add(&search->stack, block);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    /* In reverse, so that a branch's first target comes first in the end. */
    for (unsigned i = LLVMGetNumSuccessors(branch); i--;) {
        LLVMBasicBlockRef next = LLVMGetSuccessor(branch, i);
        if (map_get(&search->members, next) == DONE)
            continue;
        size_t reached =
            map_get(&search->numbers, next) ? map_get(&search->numbers, next) : visit(search, next);
        lowest = reached < lowest ? reached : lowest;
    }
    if (lowest == number) {
        struct list *component = allocate(1, sizeof *component);
        do {
            list_add(component, search->stack.items[--search->stack.count]);
            map_set(&search->members, search->stack.items[search->stack.count], DONE);
        } while (search->stack.items[search->stack.count] != block);
        list_add(&search->components, component);
    }
    return lowest;
}

static bool branches_to_itself(LLVMBasicBlockRef block) {
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMGetSuccessor(branch, i) == block)
            return true;
    return false;
}

/* Appends the region's last block, which is its entry, and then all that this reaches within it. */
static void order_region(struct flow *flow, const struct list *region) {
    struct search search = {0};
    for (size_t i = 0; i + 1 < region->count; i++)
        map_set(&search.members, region->items[i], 1);
    LLVMBasicBlockRef entry = region->items[region->count - 1];
    list_add(&flow->order, entry);
    map_set(&flow->positions, entry, flow->order.count);
    if (region->count == 1)
        return;
    visit(&search, entry);
    free(search.members.entries);
    free(search.numbers.entries);

    for (size_t i = search.components.count - 1; i--;) {
        const struct list *component = search.components.items[i];
        size_t first = flow->order.count, earlier_loops = flow->loops.count;
        order_region(flow, component);
        if (component->count > 1 || branches_to_itself(component->items[0])) {
            struct loop *loop = allocate(1, sizeof *loop);
            *loop = (struct loop){first, component->count, flow->loops.count == earlier_loops};
            list_add(&flow->loops, loop);
        }
    }
}

struct flow analyze_flow(LLVMValueRef function) {
    struct flow flow = {0};
    struct list blocks = {0};
    for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
         block = LLVMGetPreviousBasicBlock(block))
        list_add(&blocks, block);
    if (blocks.count)
        order_region(&flow, &blocks);
    return flow;
}

bool loop_contains(const struct flow *flow, const struct loop *loop, LLVMBasicBlockRef block) {
    return map_get(&flow->positions, block) - 1 - loop->first < loop->count;
}

LLVMBasicBlockRef loop_predecessor(const struct flow *flow, const struct loop *loop) {
    LLVMBasicBlockRef found = NULL;
    for (size_t i = loop->first; i < loop->first + loop->count; i++)
        EACH_USE (use, LLVMBasicBlockAsValue(flow->order.items[i])) {
            LLVMBasicBlockRef from = LLVMGetInstructionParent(LLVMGetUser(use));
            if (loop_contains(flow, loop, from))
                continue;
            if ((found && found != from) || i != loop->first)
                return NULL;
            found = from;
        }
    return found;
}

struct list back_edges(const struct flow *flow, const struct loop *loop) {
    struct list branches = {0};
    EACH_USE (use, LLVMBasicBlockAsValue(flow->order.items[loop->first]))
        if (loop_contains(flow, loop, LLVMGetInstructionParent(LLVMGetUser(use))))
            list_add(&branches, LLVMGetUser(use));
    return branches;
}

LLVMMetadataRef loop_property(const char *name, LLVMMetadataRef value) {
    LLVMContextRef context = LLVMGetGlobalContext();
    return LLVMMDNodeInContext2(
        context, (LLVMMetadataRef[]){LLVMMDStringInContext2(context, name, strlen(name)), value},
        value ? 2 : 1);
}

/* A loop's node starts with itself, and may hold its places in the source too. */
struct list loop_properties(const struct flow *flow, const struct loop *loop) {
    struct list properties = {0}, branches = back_edges(flow, loop);
    struct map seen = {0};
    EACH (void, branch, branches) {
        struct list operands = ir_metadata(branch, "llvm.loop");
        for (size_t i = 1; i < operands.count; i++) {
            LLVMValueRef node = operands.items[i];
            if (node && !map_get(&seen, node) && LLVMIsAMDNode(node) &&
                LLVMGetMetadataKind(LLVMValueAsMetadata(node)) == LLVMMDTupleMetadataKind) {
                list_add(&properties, node);
                map_set(&seen, node, 1);
            }
        }
    }
    return properties;
}

void set_loop_properties(const struct list *branches, const struct list *properties) {
    LLVMContextRef context = LLVMGetGlobalContext();
    struct list operands = {0};
    list_add(&operands, LLVMTemporaryMDNode(context, NULL, 0));
    EACH (void, property, *properties)
        list_add(&operands, property);
    LLVMMetadataRef node = LLVMMDNodeInContext2(context, (LLVMMetadataRef *)operands.items, operands.count);
    LLVMMetadataReplaceAllUsesWith(operands.items[0], node);
    EACH (void, branch, *branches)
        LLVMSetMetadata(branch, ir_metadata_kind("llvm.loop"), LLVMMetadataAsValue(context, node));
}

void add_loop_property(const struct flow *flow, const struct loop *loop, LLVMMetadataRef property) {
    struct list properties = {0}, branches = back_edges(flow, loop), old = loop_properties(flow, loop);
    EACH (void, node, old)
        list_add(&properties, LLVMValueAsMetadata(node));
    list_add(&properties, property);
    set_loop_properties(&branches, &properties);
}

const struct loop *innermost_loop(const struct flow *flow, LLVMBasicBlockRef block) {
    EACH (struct loop, loop, flow->loops)
        if (loop_contains(flow, loop, block))
            return loop;
    return NULL;
}

bool has_loop_property(const struct flow *flow, const struct loop *loop, const char *prefix) {
    struct list properties = loop_properties(flow, loop);
    EACH (void, property, properties) {
        unsigned length = 0;
        const char *name =
            LLVMGetNumOperands(property) ? LLVMGetMDString(LLVMGetOperand(property, 0), &length) : NULL;
        if (name && starts_with(format_text("%.*s", (int)length, name), prefix))
            return true;
    }
    return false;
}

bool mentions_unrolling(const struct flow *flow, const struct loop *loop) {
    return has_loop_property(flow, loop, "llvm.loop.unroll.");
}

void ask_to_unroll(const struct flow *flow, const struct loop *loop, uint32_t factor) {
    add_loop_property(
        flow, loop,
        factor > 1 ? loop_property("llvm.loop.unroll.count", LLVMValueAsMetadata(ir_word(factor)))
                   : loop_property(factor ? "llvm.loop.unroll.disable" : "llvm.loop.unroll.full", NULL));
}
