/* Turns loads, stores and atomics into aligned accesses of up to a word, each to one memory. */
#include "compiler/hls/translate/accesses.h"

#include "compiler/hls/translate/memories.h"
#include "compiler/ir/aggregates.h"

/* What a pointer may point into. */
struct targets {
    struct map seen;
    struct list memories; /* by address, so global memory is first */
    uint64_t buffers;
    bool unknown;
};

static void add_target(struct targets *targets, struct memory *memory) {
    if (map_get(&targets->seen, memory))
        return;
    map_set(&targets->seen, memory, 1);
    list_add(&targets->memories, memory);
    struct memory **items = (struct memory **)targets->memories.items;
    for (size_t i = targets->memories.count - 1; i && items[i - 1]->base > memory->base; i--) {
        items[i] = items[i - 1];
        items[i - 1] = memory;
    }
}

static void trace_argument(const struct pipeline *pipeline, LLVMValueRef parameter, struct targets *targets) {
    unsigned i = ir_parameter_index(parameter);
    bool is_local = pipeline->kernel->arguments[i].kind == WEFT_ARGUMENT_LOCAL;
    add_target(targets, is_local ? memory_of(pipeline, parameter) : pipeline->memories.items[0]);
    targets->buffers |= is_local ? 0 : UINT64_C(1) << (i < ARGUMENT_BITS ? i : ARGUMENT_BITS - 1);
}

/* A pointer that comes from memory, or from an integer, may point anywhere. */
static void trace(const struct pipeline *pipeline, LLVMValueRef pointer, struct targets *targets) {
    if (map_get(&targets->seen, pointer) || LLVMIsUndef(pointer) || LLVMIsAConstantPointerNull(pointer))
        return;
    map_set(&targets->seen, pointer, 1);
    LLVMOpcode opcode =
        LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : LLVMGetInstructionOpcode(pointer);
    if (LLVMIsAArgument(pointer))
        trace_argument(pipeline, pointer, targets);
    else if (LLVMIsAGlobalVariable(pointer) || opcode == LLVMAlloca)
        add_target(targets, memory_of(pipeline, pointer));
    else if (opcode == LLVMGetElementPtr || opcode == LLVMFreeze || opcode == LLVMAddrSpaceCast)
        trace(pipeline, LLVMGetOperand(pointer, 0), targets);
    else if (opcode == LLVMPHI || opcode == LLVMSelect)
        for (int i = opcode == LLVMSelect; i < LLVMGetNumOperands(pointer); i++)
            trace(pipeline, LLVMGetOperand(pointer, i), targets);
    else
        targets->unknown = true;
}

static void put_constant(struct translation *translation, LLVMValueRef value, uint8_t *to) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsUndef(value) || LLVMIsNull(value))
        return;
    if (is_struct(type) || ir_is_kind(value, LLVMArrayTypeKind)) {
        for (unsigned i = 0; i < member_count(type); i++)
            put_constant(translation, LLVMGetAggregateElement(value, i),
                         to + member_offset(translation->layout, type, i));
    } else {
        struct node *bits = value_of(translation, value);
        bits = resize(bits, align_up(bits->width, 8), false);
        for (unsigned i = 0; i < bits->width / 8; i++)
            to[i] = slice(bits, 8 * i, 8)->number;
    }
}

static struct node *look_up(struct translation *translation, struct memory *memory, struct node *address,
                            unsigned width) {
    unsigned index_bits = index_bits_of(memory);
    if (!memory->contents) {
        memory->contents = allocate(4, (size_t)1 << index_bits);
        put_constant(translation, LLVMGetInitializer(memory->origin), memory->contents);
    }
    struct node *word =
        make(OP_LOOKUP, 32, format_text("Table%x", memory->base), slice(address, 2, index_bits), NULL, NULL);
    word->access.memory = memory;
    return width == 32 ? word
                       : slice(binary(OP_SHR, word, join(slice(address, 0, 2), constant(3, 0))), 0, width);
}

static struct node *is_in_window(const struct memory *memory, struct node *address) {
    struct node *window = slice(address, memory->window_bits, 32 - memory->window_bits);
    return binary(OP_EQUAL, window, like(window, memory->base >> memory->window_bits));
}

/* `model` lacks its memory and its predicate. Where there are several memories, the address decides. The
   first, which is global memory if that is among them, takes what belongs to no other: so a stray access is
   checked like any other, and a load never keeps an old result. */
static struct node *access_targets(struct translation *translation, const struct targets *targets,
                                   struct node model) {
    struct node *address = binary(OP_ADD, model.operands[ADDRESS], constant(32, model.access.offset)),
                *unclaimed = constant(1, 1), *result = NULL;
    struct list memories = {0};
    EACH (struct memory, memory, targets->memories) {
        if (memory->kind == MEMORY_CONSTANT && model.op != OP_LOAD)
            continue;
        if (memories.count)
            unclaimed = binary(OP_AND, unclaimed, invert(is_in_window(memory, address)));
        list_add(&memories, memory);
    }
    EACH (struct memory, memory, memories) {
        struct node *chosen = result ? is_in_window(memory, address) : unclaimed;
        model.operands[WANTED] = binary(OP_AND, translation->predicate, chosen);
        model.access.memory = memory;
        struct node *value = memory->kind == MEMORY_CONSTANT
                                 ? look_up(translation, memory, address, model.width)
                                 : append(model);
        result = result ? choose(chosen, value, result) : value;
    }
    if (!result)
        refuse(cursor.location, "this writes to constant memory");
    return result;
}

static const char *atomic_name(LLVMValueRef instruction) {
    static const char *const names[] = {[LLVMAtomicRMWBinOpXchg] = "AtomicSwap",
                                        [LLVMAtomicRMWBinOpAdd] = "AtomicAdd",
                                        [LLVMAtomicRMWBinOpSub] = "AtomicAdd",
                                        [LLVMAtomicRMWBinOpAnd] = "AtomicAnd",
                                        [LLVMAtomicRMWBinOpOr] = "AtomicOr",
                                        [LLVMAtomicRMWBinOpXor] = "AtomicXor",
                                        [LLVMAtomicRMWBinOpMax] = "AtomicMax",
                                        [LLVMAtomicRMWBinOpMin] = "AtomicMin",
                                        [LLVMAtomicRMWBinOpUMax] = "AtomicMaxUnsigned",
                                        [LLVMAtomicRMWBinOpUMin] = "AtomicMinUnsigned"};
    if (LLVMIsAAtomicCmpXchgInst(instruction))
        return "AtomicCompareSwap";
    LLVMAtomicRMWBinOp op = LLVMGetAtomicRMWBinOp(instruction);
    return op < WEFT_COUNT(names) ? names[op] : NULL;
}

static struct node *atomic(struct translation *translation, LLVMValueRef instruction,
                           const struct targets *targets, struct node model) {
    bool compares = LLVMIsAAtomicCmpXchgInst(instruction);
    struct node *data = value_of(translation, LLVMGetOperand(instruction, 1 + compares));
    model.op = OP_ATOMIC;
    model.text = atomic_name(instruction);
    if (!model.text || data->width != 32)
        refuse(cursor.location, "there is no hardware for this atomic operation");
    bool subtracts = !compares && LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpSub;
    model.width = 32;
    model.access.bytes = 4;
    model.access.ordered = true;
    model.operands[DATA] = negate_if(constant(1, subtracts), data);
    model.operands[EXPECTED] = compares ? value_of(translation, LLVMGetOperand(instruction, 1)) : NULL;
    struct node *old = access_targets(translation, targets, model);
    return compares ? resize(join(binary(OP_EQUAL, old, model.operands[EXPECTED]), old), 64, false) : old;
}

static struct node *transfer(struct translation *translation, LLVMValueRef instruction,
                             const struct targets *targets, struct node model) {
    bool stores = LLVMIsAStoreInst(instruction);
    LLVMTypeRef type = ir_accessed_type(instruction);
    unsigned left = LLVMStoreSizeOfType(translation->layout, type), unit = LLVMGetAlignment(instruction);
    struct node *data =
        stores ? resize(value_of(translation, LLVMGetOperand(instruction, 0)), 8 * left, false) : NULL;
    struct node *result = NULL;
    model.op = stores ? OP_STORE : OP_LOAD;
    model.access.ordered =
        LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    for (unsigned lowest = 0; left; left -= unit, lowest += 8 * unit, model.access.offset += unit) {
        while (unit > 4 || unit > left)
            unit /= 2;
        model.width = 8 * unit;
        model.access.bytes = unit;
        model.operands[DATA] = stores ? slice(data, lowest, model.width) : NULL;
        result = join(access_targets(translation, targets, model), result);
    }
    return stores ? NULL : slice(result, 0, width_of(translation, type));
}

struct node *access_memory(struct translation *translation, LLVMValueRef instruction) {
    LLVMValueRef pointer = LLVMGetOperand(instruction, LLVMIsAStoreInst(instruction) != NULL);
    struct targets targets = {0};
    trace(translation->pipeline, pointer, &targets);
    if (targets.unknown)
        targets.memories = translation->pipeline->memories;
    else if (!targets.memories.count)
        add_target(&targets, translation->pipeline->memories.items[0]);
    struct node model = {
        .access = {.buffers = targets.unknown || !targets.buffers ? UINT64_MAX : targets.buffers,
                   .epoch = translation->fences}};
    model.operands[ADDRESS] = split_offset(value_of(translation, pointer), &model.access.offset);
    return (ir_accessed_type(instruction) ? transfer : atomic)(translation, instruction, &targets, model);
}
