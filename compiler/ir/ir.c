/* Walks, inspects and builds IR, and sets attributes by name. */
#include "compiler/ir/ir.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

void ir_for_each_function(LLVMModuleRef module, void (*pass)(LLVMValueRef function)) {
    EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            pass(function);
}

static LLVMValueRef first_from(LLVMBasicBlockRef block) {
    return block ? LLVMGetFirstInstruction(block) : NULL;
}

LLVMValueRef ir_first_instruction(LLVMValueRef function) {
    return first_from(LLVMGetFirstBasicBlock(function));
}

LLVMValueRef ir_next_instruction(LLVMValueRef instruction) {
    LLVMValueRef next = LLVMGetNextInstruction(instruction);
    return next ? next : first_from(LLVMGetNextBasicBlock(LLVMGetInstructionParent(instruction)));
}

const char *ir_name(LLVMValueRef value) {
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

void ir_rename(LLVMValueRef value, const char *name) {
    LLVMSetValueName2(value, name, strlen(name));
}

LLVMValueRef ir_word(uint32_t value) {
    return LLVMConstInt(LLVMInt32Type(), value, false);
}

LLVMValueRef ir_long(uint64_t value) {
    return LLVMConstInt(LLVMInt64Type(), value, false);
}

LLVMTypeRef ir_pointer_type(void) {
    return LLVMPointerTypeInContext(LLVMGetGlobalContext(), 0);
}

bool ir_is_kind(LLVMValueRef value, LLVMTypeKind kind) {
    return LLVMGetTypeKind(LLVMTypeOf(value)) == kind;
}

bool ir_is_integer(LLVMValueRef value, unsigned bits) {
    return LLVMTypeOf(value) == LLVMIntType(bits);
}

const char *ir_callee_name(LLVMValueRef value) {
    return LLVMIsACallInst(value) && LLVMIsAFunction(LLVMGetCalledValue(value))
               ? ir_name(LLVMGetCalledValue(value))
               : "";
}

LLVMValueRef ir_function_of(LLVMValueRef instruction) {
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMTargetDataRef ir_layout(LLVMValueRef function) {
    return LLVMGetModuleDataLayout(LLVMGetGlobalParent(function));
}

unsigned ir_parameter_index(LLVMValueRef parameter) {
    unsigned index = 0;
    while ((parameter = LLVMGetPreviousParam(parameter)))
        index++;
    return index;
}

LLVMTypeRef ir_accessed_type(LLVMValueRef instruction) {
    if (LLVMIsAStoreInst(instruction))
        return LLVMTypeOf(LLVMGetOperand(instruction, 0));
    return LLVMIsALoadInst(instruction) ? LLVMTypeOf(instruction) : NULL;
}

unsigned ir_alignment_at(LLVMValueRef access, uint64_t offset) {
    return 1u << __builtin_ctzll(LLVMGetAlignment(access) | offset);
}

const char *ir_file_of(LLVMValueRef value) {
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(value, &length);
    return length ? format_text("%.*s", (int)length, file) : "";
}

struct list ir_users(LLVMValueRef value) {
    struct list users = {0};
    EACH_USE (use, value)
        list_add(&users, LLVMGetUser(use));
    return users;
}

LLVMValueRef ir_after_phis(LLVMBasicBlockRef block) {
    LLVMValueRef instruction = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(instruction))
        instruction = LLVMGetNextInstruction(instruction);
    return instruction;
}

void ir_move_before(LLVMValueRef instruction, LLVMValueRef next) {
    LLVMBuilderRef builder = ir_before(next);
    LLVMSetCurrentDebugLocation2(builder, LLVMInstructionGetDebugLoc(instruction));
    const char *name = format_text("%s", ir_name(instruction));
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilderWithName(builder, instruction, name);
}

unsigned ir_metadata_kind(const char *name) {
    return LLVMGetMDKindID(name, strlen(name));
}

struct list ir_metadata(LLVMValueRef owner, const char *name) {
    struct list operands = {0};
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMIsAInstruction(owner)
                                          ? LLVMInstructionGetAllMetadataOtherThanDebugLoc(owner, &count)
                                          : LLVMGlobalCopyAllMetadata(owner, &count);
    for (unsigned i = 0; i < count; i++) {
        if (LLVMValueMetadataEntriesGetKind(entries, i) != ir_metadata_kind(name))
            continue;
        LLVMValueRef node =
            LLVMMetadataAsValue(LLVMGetGlobalContext(), LLVMValueMetadataEntriesGetMetadata(entries, i));
        for (int j = 0; j < LLVMGetNumOperands(node); j++)
            list_add(&operands, LLVMGetOperand(node, j));
    }
    LLVMDisposeValueMetadataEntries(entries);
    return operands;
}

static LLVMBuilderRef shared_builder(void) {
    static LLVMBuilderRef builder;
    if (!builder)
        builder = LLVMCreateBuilder();
    return builder;
}

LLVMBuilderRef ir_before(LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(shared_builder(), instruction);
    return shared_builder();
}

LLVMBuilderRef ir_after(LLVMValueRef value) {
    LLVMValueRef next = LLVMIsAArgument(value) ? ir_first_instruction(LLVMGetParamParent(value))
                                               : LLVMGetNextInstruction(value);
    while (LLVMIsAPHINode(next))
        next = LLVMGetNextInstruction(next);
    return ir_before(next);
}

LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block) {
    LLVMBuilderRef builder = shared_builder();
    if (block)
        LLVMPositionBuilderAtEnd(builder, block);
    else
        LLVMClearInsertionPosition(builder);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    return builder;
}

LLVMValueRef ir_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                     unsigned count) {
    LLVMTypeRef parameters[count + 1];
    for (unsigned i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    LLVMTypeRef type = LLVMFunctionType(result, parameters, count, false);
    LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return LLVMBuildCall2(builder, type, function ? function : LLVMAddFunction(module, name, type), arguments,
                          count, "");
}

LLVMValueRef ir_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef offset) {
    return LLVMBuildGEP2(builder, LLVMInt8Type(), pointer, &offset, 1, "");
}

void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement) {
    if (LLVMGetFirstUse(instruction)) {
        assert(replacement && LLVMTypeOf(replacement) == LLVMTypeOf(instruction));
        LLVMReplaceAllUsesWith(instruction, replacement);
    }
    LLVMInstructionEraseFromParent(instruction);
}

bool ir_rewrite_each(LLVMValueRef function, LLVMValueRef (*rewrite)(LLVMBuilderRef, LLVMValueRef)) {
    bool changed = false;
    EACH_INSTRUCTION (instruction, function) {
        LLVMValueRef replacement = rewrite(ir_before(instruction), instruction);
        if (replacement)
            ir_replace(instruction, replacement);
        changed |= replacement != NULL;
    }
    return changed;
}

LLVMValueRef ir_find_constant(LLVMValueRef user, bool (*is_wanted)(LLVMValueRef expression)) {
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (!operand || !LLVMIsAConstant(operand) || LLVMIsAGlobalValue(operand))
            continue;
        LLVMValueRef found = LLVMIsAConstantExpr(operand) && is_wanted(operand)
                                 ? operand
                                 : ir_find_constant(operand, is_wanted);
        if (found)
            return found;
    }
    return NULL;
}

void ir_mark_users(LLVMValueRef value, struct map *marks) {
    if (!value)
        return;
    EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user))
            user = ir_function_of(user);
        if (!map_get(marks, user)) {
            map_set(marks, user, 1);
            ir_mark_users(user, marks);
        }
    }
}

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef ir_attribute(LLVMValueRef owner, LLVMAttributeIndex index, const char *name) {
    bool on_call = LLVMIsACallInst(owner);
    unsigned kind = attribute_kind(name);
    if (kind)
        return (on_call ? LLVMGetCallSiteEnumAttribute : LLVMGetEnumAttributeAtIndex)(owner, index, kind);
    return (on_call ? LLVMGetCallSiteStringAttribute : LLVMGetStringAttributeAtIndex)(owner, index, name,
                                                                                      strlen(name));
}

void ir_remove_attribute(LLVMValueRef owner, LLVMAttributeIndex index, const char *name) {
    bool on_call = LLVMIsACallInst(owner);
    unsigned kind = attribute_kind(name);
    if (kind)
        (on_call ? LLVMRemoveCallSiteEnumAttribute : LLVMRemoveEnumAttributeAtIndex)(owner, index, kind);
    else
        (on_call ? LLVMRemoveCallSiteStringAttribute : LLVMRemoveStringAttributeAtIndex)(owner, index, name,
                                                                                         strlen(name));
}

void ir_put_attribute(LLVMValueRef owner, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
    (LLVMIsACallInst(owner) ? LLVMAddCallSiteAttribute : LLVMAddAttributeAtIndex)(owner, index, attribute);
}

void ir_add_attribute(LLVMValueRef owner, LLVMAttributeIndex index, const char *name) {
    LLVMContextRef context = LLVMGetGlobalContext();
    unsigned kind = attribute_kind(name);
    ir_put_attribute(owner, index,
                     kind ? LLVMCreateEnumAttribute(context, kind, 0)
                          : LLVMCreateStringAttribute(context, name, strlen(name), "", 0));
}

char *ir_text(LLVMValueRef owner, LLVMAttributeIndex index, const char *name) {
    LLVMAttributeRef attribute = ir_attribute(owner, index, name);
    unsigned length = 0;
    const char *text = attribute ? LLVMGetStringAttributeValue(attribute, &length) : NULL;
    return attribute ? format_text("%.*s", (int)length, text ? text : "") : NULL;
}

void ir_set_text(LLVMValueRef owner, LLVMAttributeIndex index, const char *name, const char *text) {
    ir_put_attribute(
        owner, index,
        LLVMCreateStringAttribute(LLVMGetGlobalContext(), name, strlen(name), text, strlen(text)));
}

void ir_mark_pure(LLVMValueRef owner) {
    /* From LLVM 16 on, `memory` with the value 0 says what `readnone` did. */
    ir_add_attribute(owner, FUNCTION_ITSELF, attribute_kind("memory") ? "memory" : "readnone");
    ir_add_attribute(owner, FUNCTION_ITSELF, "willreturn");
}

void ir_force_inlining(LLVMValueRef function) {
    ir_remove_attribute(function, FUNCTION_ITSELF, "noinline");
    ir_add_attribute(function, FUNCTION_ITSELF, "alwaysinline");
}
