/* An outlined part takes what it uses as parameters, and returns what the rest uses. */
#include "compiler/cxx/outline.h"

#include "compiler/cxx/signature.h"
#include "compiler/middle/interface.h"

#include <llvm-c/DebugInfo.h>

struct part {
    struct list blocks, inputs, outputs, variables;
    struct map holds; /* its blocks */
};

static void redirect(LLVMValueRef branch, LLVMBasicBlockRef from, LLVMBasicBlockRef to) {
    for (unsigned i = 0; i < LLVMGetNumSuccessors(branch); i++)
        if (LLVMGetSuccessor(branch, i) == from)
            LLVMSetSuccessor(branch, i, to);
}

/* Returns a new block with all before the instruction. The branch stays in the old one, which phis name. */
static LLVMBasicBlockRef split_before(LLVMValueRef instruction) {
    LLVMBasicBlockRef lower = LLVMGetInstructionParent(instruction), upper = LLVMInsertBasicBlock(lower, "");
    struct list branches = ir_users(LLVMBasicBlockAsValue(lower));
    EACH (void, branch, branches)
        redirect(branch, lower, upper);
    LLVMValueRef link = LLVMBuildBr(ir_at_end(upper), lower);
    while (LLVMGetFirstInstruction(lower) != instruction)
        ir_move_before(LLVMGetFirstInstruction(lower), link);
    return upper;
}

static bool find_blocks(struct part *part, LLVMBasicBlockRef before, LLVMBasicBlockRef after) {
    for (size_t i = 0; i < part->blocks.count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(part->blocks.items[i]);
        if (LLVMIsAReturnInst(branch) || part->blocks.items[i] == before)
            return false;
        for (unsigned j = 0; j < LLVMGetNumSuccessors(branch); j++) {
            LLVMBasicBlockRef next = LLVMGetSuccessor(branch, j);
            if (next != after && !map_get(&part->holds, next))
                list_add(&part->blocks, next);
            map_set(&part->holds, next, next != after);
        }
    }
    return true;
}

static bool is_within(const struct part *part, LLVMValueRef value) {
    return LLVMIsAInstruction(value) && map_get(&part->holds, LLVMGetInstructionParent(value));
}

static bool is_used_outside(const struct part *part, LLVMValueRef value) {
    EACH_USE (use, value)
        if (!is_within(part, LLVMGetUser(use)) &&
            !starts_with(ir_callee_name(LLVMGetUser(use)), "llvm.lifetime."))
            return true;
    return false;
}

static void find_values(struct part *part) {
    struct map seen = {0};
    EACH (void, block, part->blocks)
        EACH_IN_BLOCK (instruction, block) {
            if (is_used_outside(part, instruction))
                list_add(&part->outputs, instruction);
            for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
                LLVMValueRef value = LLVMGetOperand(instruction, i);
                if (!(LLVMIsAInstruction(value) || LLVMIsAArgument(value)) || is_within(part, value) ||
                    map_get(&seen, value))
                    continue;
                map_set(&seen, value, 1);
                list_add(LLVMIsAAllocaInst(value) && !is_used_outside(part, value) ? &part->variables
                                                                                   : &part->inputs,
                         value);
            }
        }
}

static void replace_uses(const struct part *part, bool within, LLVMValueRef old, LLVMValueRef replacement) {
    struct list users = ir_users(old);
    EACH (void, user, users)
        for (int i = 0; is_within(part, user) == within && i < LLVMGetNumOperands(user); i++)
            if (LLVMGetOperand(user, i) == old)
                LLVMSetOperand(user, i, replacement);
}

static LLVMTypeRef *types_of(struct list values) {
    LLVMTypeRef *types = allocate(values.count + 1, sizeof(LLVMTypeRef));
    for (size_t i = 0; i < values.count; i++)
        types[i] = LLVMTypeOf(values.items[i]);
    return types;
}

static LLVMValueRef declare(const struct part *part, LLVMModuleRef module, const char *name) {
    LLVMTypeRef *results = types_of(part->outputs);
    LLVMTypeRef result = part->outputs.count > 1 ? LLVMStructType(results, part->outputs.count, false)
                         : part->outputs.count   ? results[0]
                                                 : LLVMVoidType();
    LLVMValueRef function =
        LLVMAddFunction(module, symbol_for(name),
                        LLVMFunctionType(result, types_of(part->inputs), part->inputs.count, false));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    return function;
}

static void move_into(const struct part *part, LLVMValueRef function) {
    EACH (void, block, part->blocks) {
        LLVMRemoveBasicBlockFromParent(block);
        LLVMAppendExistingBasicBlock(function, block);
    }
    EACH (void, variable, part->variables) {
        struct list users = ir_users(variable);
        EACH (void, user, users)
            if (!is_within(part, user))
                ir_replace(user, NULL);
        ir_move_before(variable, ir_first_instruction(function));
    }
    for (size_t i = 0; i < part->inputs.count; i++)
        replace_uses(part, true, part->inputs.items[i], LLVMGetParam(function, i));
}

static void pass_results(const struct part *part, LLVMValueRef call, LLVMValueRef exit) {
    size_t count = part->outputs.count;
    for (size_t i = 0; i < count; i++)
        replace_uses(part, false, part->outputs.items[i],
                     count > 1 ? LLVMBuildExtractValue(ir_after(call), call, i, "") : call);
    if (count > 1)
        LLVMBuildAggregateRet(ir_before(exit), (LLVMValueRef *)part->outputs.items, count);
    else
        LLVMBuildRet(ir_before(exit), count ? part->outputs.items[0] : NULL);
    ir_replace(exit, NULL);
}

static LLVMMetadataRef first_location(const struct part *part) {
    for (size_t i = part->blocks.count > 1; i < part->blocks.count; i++)
        EACH_IN_BLOCK (instruction, part->blocks.items[i])
            if (LLVMGetDebugLocLine(instruction))
                return LLVMInstructionGetDebugLoc(instruction);
    return NULL;
}

LLVMValueRef outline(LLVMValueRef first, LLVMValueRef end, const char *name) {
    LLVMBasicBlockRef before = split_before(first), last = split_before(end),
                      after = LLVMGetInstructionParent(end);
    struct part part = {0};
    list_add(&part.blocks, LLVMGetInstructionParent(first));
    map_set(&part.holds, LLVMGetInstructionParent(first), 1);
    if (!find_blocks(&part, before, after) || !map_get(&part.holds, last))
        return NULL;
    find_values(&part);
    LLVMValueRef function = declare(&part, LLVMGetGlobalParent(ir_function_of(first)), name);
    move_into(&part, function);
    LLVMValueRef branch = LLVMGetBasicBlockTerminator(before);
    LLVMSetSuccessor(branch, 0, after);
    LLVMValueRef call = LLVMBuildCall2(ir_before(branch), LLVMGlobalGetValueType(function), function,
                                       (LLVMValueRef *)part.inputs.items, part.inputs.count, "");
    LLVMInstructionSetDebugLoc(call, first_location(&part));
    pass_results(&part, call, LLVMGetBasicBlockTerminator(last));
    return call;
}

LLVMValueRef branch_on_forever(LLVMValueRef instruction, LLVMBasicBlockRef taken,
                               LLVMBasicBlockRef never_taken) {
    LLVMValueRef old = LLVMGetBasicBlockTerminator(split_before(instruction));
    LLVMBuilderRef builder = ir_before(old);
    LLVMValueRef branch =
        LLVMBuildCondBr(builder, ir_call(builder, FOREVER, LLVMInt1Type(), NULL, 0), taken, never_taken);
    ir_replace(old, NULL);
    return branch;
}

LLVMValueRef repeat_forever(LLVMValueRef first) {
    LLVMValueRef function = ir_function_of(first), exit = NULL;
    split_before(first);
    EACH_BLOCK (block, function)
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block)))
            exit = LLVMGetBasicBlockTerminator(block);
    assert(exit);
    LLVMValueRef back =
        branch_on_forever(exit, LLVMGetInstructionParent(exit), LLVMGetInstructionParent(exit));
    LLVMSetSuccessor(back, 0, LLVMGetInstructionParent(first));
    return back;
}
