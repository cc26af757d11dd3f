/* Rewrites types, addresses and constants that hold pointers in terms of bytes, as the host lays them out. */
#include "compiler/ir/aggregates.h"
#include "compiler/middle/pointers/flow.h"
#include "compiler/middle/pointers/pointers.h"

static LLVMTypeRef as_bytes(LLVMTargetDataRef layout, LLVMTypeRef type) {
    assert(LLVMABISizeOfType(layout, type) <= UINT32_MAX);
    return LLVMArrayType(LLVMInt8Type(), LLVMABISizeOfType(layout, type));
}

static LLVMValueRef byte_address(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef address) {
    return ir_byte_offset(builder, LLVMGetOperand(address, 0), address_offset(builder, layout, address));
}

static bool is_unpinned(LLVMValueRef expression) {
    return LLVMGetConstOpcode(expression) == LLVMGetElementPtr &&
           holds_pointer(LLVMGetGEPSourceElementType(expression));
}

static void pin_constant_addresses(LLVMBuilderRef builder, LLVMTargetDataRef layout, LLVMValueRef user) {
    for (LLVMValueRef address; (address = ir_find_constant(user, is_unpinned));)
        LLVMReplaceAllUsesWith(address, byte_address(builder, layout, address));
}

static void pin_passed_types(LLVMTargetDataRef layout, LLVMValueRef owner, unsigned count) {
    static const char *const names[] = {"byval", "sret"};
    for (unsigned index = 1; index <= count; index++) {
        for (size_t i = 0; i < WEFT_COUNT(names); i++) {
            LLVMAttributeRef old = ir_attribute(owner, index, names[i]);
            if (old && holds_pointer(LLVMGetTypeAttributeValue(old)))
                ir_put_attribute(owner, index,
                                 LLVMCreateTypeAttribute(LLVMGetGlobalContext(),
                                                         LLVMGetEnumAttributeKind(old),
                                                         as_bytes(layout, LLVMGetTypeAttributeValue(old))));
        }
    }
}

static void pin_instruction(LLVMTargetDataRef layout, LLVMValueRef instruction) {
    LLVMBuilderRef builder = ir_before(instruction);
    pin_constant_addresses(builder, layout, instruction);
    if (LLVMIsAGetElementPtrInst(instruction) && holds_pointer(LLVMGetGEPSourceElementType(instruction))) {
        ir_replace(instruction, byte_address(builder, layout, instruction));
    } else if (LLVMIsAAllocaInst(instruction) && holds_pointer(LLVMGetAllocatedType(instruction))) {
        LLVMValueRef bytes =
            LLVMBuildAlloca(builder, as_bytes(layout, LLVMGetAllocatedType(instruction)), "");
        LLVMSetAlignment(bytes, LLVMGetAlignment(instruction));
        ir_replace(instruction, bytes);
    } else if (LLVMIsACallInst(instruction)) {
        pin_passed_types(layout, instruction, LLVMGetNumArgOperands(instruction));
    }
}

static LLVMValueRef padding(uint64_t bytes) {
    return LLVMConstNull(LLVMArrayType(LLVMInt8Type(), bytes));
}

static bool is_wide_address(LLVMValueRef expression) {
    return LLVMGetConstOpcode(expression) == LLVMPtrToInt && ir_is_integer(expression, 64);
}

static bool holds_wide_address(LLVMValueRef value) {
    return (LLVMIsAConstantArray(value) || LLVMIsAConstantStruct(value)) &&
           ir_find_constant(value, is_wide_address);
}

/* Returns a packed constant whose size and offsets on the device are those of `value` on the host. */
static LLVMValueRef pin_constant(LLVMTargetDataRef layout, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    if (LLVMIsAConstantExpr(value) && is_wide_address(value))
        return pin_constant(layout, LLVMGetOperand(value, 0));
    if (!holds_pointer(type) && !holds_wide_address(value))
        return value;
    if (LLVMIsUndef(value))
        return LLVMGetUndef(as_bytes(layout, type));
    if (LLVMIsNull(value))
        return padding(LLVMABISizeOfType(layout, type));
    if (type == ir_pointer_type())
        return is_foreign_constant(value) && LLVMIsAConstantInt(wide_constant(layout, value))
                   ? LLVMConstStruct((LLVMValueRef[]){wide_constant(layout, value)}, 1, true)
                   : LLVMConstStruct((LLVMValueRef[]){value, ir_word(0)}, 2, true);
    struct list parts = {0};
    uint64_t end = 0;
    for (unsigned i = 0; i < member_count(type); i++) {
        list_add(&parts, padding(member_offset(layout, type, i) - end));
        list_add(&parts, pin_constant(layout, LLVMGetAggregateElement(value, i)));
        end = member_offset(layout, type, i) + LLVMABISizeOfType(layout, member_type(type, i));
    }
    list_add(&parts, padding(LLVMABISizeOfType(layout, type) - end));
    return LLVMConstStruct((LLVMValueRef *)parts.items, parts.count, true);
}

static void pin_global(LLVMModuleRef module, LLVMValueRef global) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    LLVMValueRef old = LLVMGetInitializer(global), value = old ? pin_constant(layout, old) : NULL;
    if (value == old)
        return;
    LLVMValueRef pinned = LLVMAddGlobal(module, LLVMTypeOf(value), "");
    LLVMSetInitializer(pinned, value);
    LLVMSetGlobalConstant(pinned, LLVMIsGlobalConstant(global));
    LLVMSetLinkage(pinned, LLVMGetLinkage(global));
    LLVMSetAlignment(pinned, LLVMPreferredAlignmentOfGlobal(layout, global));
    const char *name = format_text("%s", ir_name(global));
    LLVMReplaceAllUsesWith(global, pinned);
    LLVMDeleteGlobal(global);
    ir_rename(pinned, name);
}

void freeze_pointer_layouts(LLVMModuleRef module) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(module);
    assert(LLVMPointerSize(layout) == sizeof(uint64_t));
    EACH_FUNCTION (function, module) {
        pin_passed_types(layout, function, LLVMCountParams(function));
        EACH_INSTRUCTION (instruction, function)
            pin_instruction(layout, instruction);
    }
    struct list globals = {0};
    EACH_GLOBAL (global, module)
        list_add(&globals, global);
    EACH (void, global, globals) {
        pin_constant_addresses(ir_at_end(NULL), layout, global);
        pin_global(module, global);
    }
}
