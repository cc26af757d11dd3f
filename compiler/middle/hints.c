/* A hint is a node of metadata: TAG, its kind, spelling, word and file, its line and its values. The module
   lists all under TAG, and each owner its own. A process names its hint's place in an attribute, since passes
   that remake a call keep only those. */
#include "compiler/middle/hints.h"

#include "compiler/ir/aggregates.h"

#include <string.h>

#define TAG "weft.hint"
#define PROCESS "weft-process"

enum {
    FIRST_NUMBER = 5,
    OPERANDS = FIRST_NUMBER + 4,
};

static const char *const kind_names[] = {
#define KIND(name, text) text,
#include "compiler/middle/hints.def"
#undef KIND
};

static LLVMValueRef as_value(LLVMMetadataRef node) {
    return LLVMMetadataAsValue(LLVMGetGlobalContext(), node);
}

LLVMMetadataRef hint_node(const struct hint *hint) {
    const char *texts[FIRST_NUMBER] = {TAG, kind_names[hint->kind], hint->spelling, hint->word, hint->file};
    LLVMMetadataRef operands[OPERANDS];
    for (int i = 0; i < OPERANDS; i++)
        operands[i] = i < FIRST_NUMBER
                          ? LLVMMDStringInContext2(LLVMGetGlobalContext(), texts[i], strlen(texts[i]))
                          : LLVMValueAsMetadata(
                                ir_word(i == FIRST_NUMBER ? hint->line : hint->values[i - FIRST_NUMBER - 1]));
    return LLVMMDNodeInContext2(LLVMGetGlobalContext(), operands, OPERANDS);
}

static const char *text_in(LLVMValueRef node, unsigned index) {
    unsigned length = 0;
    LLVMValueRef operand = LLVMGetOperand(node, index);
    const char *text = operand ? LLVMGetMDString(operand, &length) : NULL;
    return format_text("%.*s", (int)length, text ? text : "");
}

/* NULL if the node is no hint. */
static struct hint *hint_in(LLVMValueRef node) {
    static struct map known;
    if (map_get(&known, node) || LLVMGetNumOperands(node) != OPERANDS || strcmp(text_in(node, 0), TAG) != 0)
        return (struct hint *)map_get(&known, node);
    struct hint *hint = allocate(1, sizeof *hint);
    *hint = (struct hint){.spelling = text_in(node, 2), .word = text_in(node, 3), .file = text_in(node, 4)};
    while (strcmp(kind_names[hint->kind], text_in(node, 1)) != 0)
        if (++hint->kind == WEFT_COUNT(kind_names))
            fail("the hint %s is from a later version of Weft; compile its source again", hint->spelling);
    hint->line = LLVMConstIntGetZExtValue(LLVMGetOperand(node, FIRST_NUMBER));
    for (unsigned i = 0; i < WEFT_COUNT(hint->values); i++)
        hint->values[i] = LLVMConstIntGetZExtValue(LLVMGetOperand(node, FIRST_NUMBER + 1 + i));
    map_set(&known, node, (size_t)hint);
    return hint;
}

static struct list hints_in(struct list nodes) {
    struct list hints = {0};
    struct map seen = {0};
    EACH (void, node, nodes) {
        if (hint_in(node) && !map_get(&seen, node))
            list_add(&hints, hint_in(node));
        map_set(&seen, node, 1);
    }
    return hints;
}

struct list hints_of(LLVMValueRef owner) {
    return hints_in(ir_metadata(owner, TAG));
}

struct list hints_of_loop(const struct flow *flow, const struct loop *loop) {
    return hints_in(loop_properties(flow, loop));
}

struct list all_hints(LLVMModuleRef module) {
    unsigned count = LLVMGetNamedMetadataNumOperands(module, TAG);
    struct list nodes = {allocate(count + 1, sizeof(LLVMValueRef)), count, count};
    LLVMGetNamedMetadataOperands(module, TAG, (LLVMValueRef *)nodes.items);
    return hints_in(nodes);
}

struct hint *find_hint(const struct list *hints, enum hint_kind kind) {
    EACH (struct hint, hint, *hints)
        if (hint->kind == kind)
            return hint;
    return NULL;
}

LLVMMetadataRef add_hint(LLVMModuleRef module, LLVMValueRef owner, const struct hint *hint) {
    LLVMMetadataRef node = hint_node(hint);
    LLVMAddNamedMetadataOperand(module, TAG, as_value(node));
    if (!owner)
        return node;
    struct list nodes = {0}, others = hints_of(owner);
    EACH (struct hint, other, others)
        list_add(&nodes, hint_node(other));
    list_add(&nodes, node);
    LLVMMetadataRef all =
        LLVMMDNodeInContext2(LLVMGetGlobalContext(), (LLVMMetadataRef *)nodes.items, nodes.count);
    if (LLVMIsAInstruction(owner))
        LLVMSetMetadata(owner, ir_metadata_kind(TAG), as_value(all));
    else
        LLVMGlobalSetMetadata(owner, ir_metadata_kind(TAG), all);
    return node;
}

static const char *place_of(const struct hint *hint) {
    return format_text("%s:%u", hint->file, hint->line);
}

void mark_process(LLVMValueRef call, const struct hint *dataflow) {
    ir_set_text(call, FUNCTION_ITSELF, PROCESS, place_of(dataflow));
    ir_add_attribute(call, FUNCTION_ITSELF, "noinline");
}

void unmark_process(LLVMValueRef call) {
    ir_remove_attribute(call, FUNCTION_ITSELF, PROCESS);
    ir_remove_attribute(call, FUNCTION_ITSELF, "noinline");
}

static bool holds_arrays(LLVMTypeRef type) {
    return is_array(type) && is_array(member_type(type, 0));
}

void partition_array(struct hint *hint, LLVMTargetDataRef layout, LLVMTypeRef type,
                     struct partition partition) {
    if (!is_array(type) ||
        (partition.factor == UINT32_MAX && (!partition.dimension || !holds_arrays(type)))) {
        hint->kind = HINT_REGISTERS;
        return;
    }
    for (uint32_t i = 1; holds_arrays(type) && i < partition.dimension; i++)
        type = member_type(type, 0);
    uint32_t length = member_count(type), element_bytes = LLVMABISizeOfType(layout, member_type(type, 0));
    uint32_t factor = partition.factor < length ? partition.factor : length;
    if (!factor || !element_bytes) {
        hint->kind = HINT_IGNORED;
        hint->word = "it asks for no bank";
        return;
    }
    hint->kind = HINT_BANKS;
    hint->values[BANK_COUNT] = factor;
    hint->values[BANK_BYTES] = (partition.is_block ? (length + factor - 1) / factor : 1) * element_bytes;
}

struct hint *dataflow_of(LLVMValueRef call) {
    const char *place = LLVMIsACallInst(call) ? ir_text(call, FUNCTION_ITSELF, PROCESS) : NULL;
    if (!place)
        return NULL;
    struct list hints = all_hints(LLVMGetGlobalParent(ir_function_of(call)));
    EACH (struct hint, hint, hints)
        if (hint->kind == HINT_DATAFLOW && !strcmp(place_of(hint), place))
            return hint;
    return NULL;
}

void drop_hints(LLVMModuleRef module) {
    struct list hints = all_hints(module);
    if (!hints.count)
        return;
    const struct hint *first = hints.items[0];
    note("%s: %s, like any hint for an FPGA's compiler, has no effect on the SIMT unit; -weft-hls builds "
         "pipelines",
         place_of(first), first->spelling);
    EACH_FUNCTION (function, module)
        EACH_INSTRUCTION (call, function)
            if (dataflow_of(call))
                ir_remove_attribute(call, FUNCTION_ITSELF, "noinline");
}
