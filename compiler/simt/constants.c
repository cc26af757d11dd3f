/* Gathers float constants in one table at the start of the program. One `lui` then serves them all, where
   each would otherwise take its own. */
#include "compiler/ir/loops.h"
#include "compiler/simt/emit/link.h"
#include "compiler/simt/machine/code.h"
#include "compiler/simt/passes.h"
#include "protocol/protocol.h"

enum {
    MOST_CONSTANTS = 2048 / sizeof(float), /* as far as a load's offset reaches */
    MOST_KEPT_IN_REGISTERS = 14,
};

struct table {
    struct list values;
    struct map positions; /* plus 1 */
};

static LLVMValueRef load_constant(struct table *table, LLVMValueRef value, LLVMValueRef before) {
    if (!map_get(&table->positions, value)) {
        if (table->values.count == MOST_CONSTANTS)
            return value;
        list_add(&table->values, value);
        map_set(&table->positions, value, table->values.count);
    }
    uint32_t address = WEFT_ADDRESS_PROGRAM + sizeof(float) * (map_get(&table->positions, value) - 1);
    LLVMValueRef load = LLVMBuildLoad2(ir_before(before), LLVMFloatType(),
                                       LLVMConstIntToPtr(ir_word(address), ir_pointer_type()), "");
    LLVMSetMetadata(load, ir_metadata_kind("invariant.load"), LLVMMDNode(NULL, 0));
    return load;
}

/* A phi's or a store's constant is as cheap as it is. */
static bool wants_load(LLVMValueRef instruction, LLVMValueRef operand) {
    return LLVMIsAConstantFP(operand) && ir_is_kind(operand, LLVMFloatTypeKind) && !LLVMIsNull(operand) &&
           !LLVMIsAPHINode(instruction) && !LLVMIsAStoreInst(instruction);
}

/* Loads the block's constants at each use or, given `hoist_to`, up to a number of them before that. */
static void load_in_block(struct table *table, LLVMBasicBlockRef block, LLVMValueRef hoist_to,
                          struct map *hoisted) {
    EACH_IN_BLOCK (instruction, block)
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (!wants_load(instruction, operand) ||
                (hoist_to && hoisted->count == MOST_KEPT_IN_REGISTERS && !map_get(hoisted, operand)))
                continue;
            if (hoist_to)
                map_set(hoisted, operand, 1);
            LLVMSetOperand(instruction, i, load_constant(table, operand, hoist_to ? hoist_to : instruction));
        }
}

static void load_in_function(struct table *table, LLVMValueRef function) {
    struct flow flow = analyze_flow(function);
    EACH (struct loop, loop, flow.loops) {
        LLVMBasicBlockRef before = loop->innermost ? loop_predecessor(&flow, loop) : NULL;
        struct map hoisted = {0};
        for (size_t j = 0; before && j < loop->count; j++)
            load_in_block(table, flow.order.items[loop->first + j], LLVMGetBasicBlockTerminator(before),
                          &hoisted);
    }
    EACH_BLOCK (block, function)
        load_in_block(table, block, NULL, NULL);
}

void gather_float_constants(LLVMModuleRef module) {
    struct table table = {0};
    EACH_FUNCTION (function, module)
        load_in_function(&table, function);
    if (!table.values.count)
        return;
    LLVMValueRef values =
        LLVMConstArray(LLVMFloatType(), (LLVMValueRef *)table.values.items, table.values.count);
    LLVMValueRef global = LLVMAddGlobal(module, LLVMTypeOf(values), CONSTANTS_NAME);
    LLVMSetInitializer(global, values);
    LLVMSetGlobalConstant(global, true);
    LLVMSetSection(global, CONSTANTS_SECTION);
}
