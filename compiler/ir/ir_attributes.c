/* Attributes by name, on a function or a call alike. */
#include "compiler/ir/ir.h"

#include <string.h>

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef ir_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
    bool on_call = LLVMIsACallInst(holder);
    unsigned kind = attribute_kind(name);
    if (kind)
        return (on_call ? LLVMGetCallSiteEnumAttribute : LLVMGetEnumAttributeAtIndex)(holder, index, kind);
    return (on_call ? LLVMGetCallSiteStringAttribute : LLVMGetStringAttributeAtIndex)(holder, index, name,
                                                                                      strlen(name));
}

void ir_remove_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
    bool on_call = LLVMIsACallInst(holder);
    unsigned kind = attribute_kind(name);
    if (kind)
        (on_call ? LLVMRemoveCallSiteEnumAttribute : LLVMRemoveEnumAttributeAtIndex)(holder, index, kind);
    else
        (on_call ? LLVMRemoveCallSiteStringAttribute : LLVMRemoveStringAttributeAtIndex)(holder, index, name,
                                                                                         strlen(name));
}

void ir_put_attribute(LLVMValueRef holder, LLVMAttributeIndex index, LLVMAttributeRef attribute) {
    (LLVMIsACallInst(holder) ? LLVMAddCallSiteAttribute : LLVMAddAttributeAtIndex)(holder, index, attribute);
}

void ir_add_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
    LLVMContextRef context = LLVMGetGlobalContext();
    unsigned kind = attribute_kind(name);
    ir_put_attribute(holder, index,
                     kind ? LLVMCreateEnumAttribute(context, kind, 0)
                          : LLVMCreateStringAttribute(context, name, strlen(name), "", 0));
}

void ir_mark_pure(LLVMValueRef holder) {
    /* From LLVM 16 on, `memory` with the value 0 says what `readnone` did. */
    ir_add_attribute(holder, FUNCTION_ITSELF, attribute_kind("memory") ? "memory" : "readnone");
    ir_add_attribute(holder, FUNCTION_ITSELF, "willreturn");
}

void ir_force_inlining(LLVMValueRef function) {
    ir_remove_attribute(function, FUNCTION_ITSELF, "noinline");
    ir_add_attribute(function, FUNCTION_ITSELF, "alwaysinline");
}
