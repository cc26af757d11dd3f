/* Conveniences over LLVM's C API, all in its global context. */
#ifndef WEFT_COMPILER_IR_IR_H
#define WEFT_COMPILER_IR_IR_H

#include "compiler/support/containers.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>

/* The body of each loop may erase the current item. */
#define IR_EACH(type, item, first, next)                                                                     \
    for (type item = (first), item##_next = NULL; (item) && (item##_next = next(item), true);                \
         (item) = item##_next)
#define EACH_FUNCTION(item, module)                                                                          \
    IR_EACH(LLVMValueRef, item, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define EACH_GLOBAL(item, module) IR_EACH(LLVMValueRef, item, LLVMGetFirstGlobal(module), LLVMGetNextGlobal)
#define EACH_BLOCK(item, function)                                                                           \
    IR_EACH(LLVMBasicBlockRef, item, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define EACH_INSTRUCTION(item, function)                                                                     \
    IR_EACH(LLVMValueRef, item, ir_first_instruction(function), ir_next_instruction)
#define EACH_IN_BLOCK(item, block)                                                                           \
    IR_EACH(LLVMValueRef, item, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define EACH_USE(item, value) IR_EACH(LLVMUseRef, item, LLVMGetFirstUse(value), LLVMGetNextUse)

#define FUNCTION_ITSELF ((LLVMAttributeIndex)LLVMAttributeFunctionIndex)

LLVMValueRef ir_first_instruction(LLVMValueRef function);
LLVMValueRef ir_next_instruction(LLVMValueRef instruction);

/* Calls `pass` on each function that has a body. */
void ir_for_each_function(LLVMModuleRef module, void (*pass)(LLVMValueRef function));

const char *ir_name(LLVMValueRef value);
void ir_rename(LLVMValueRef value, const char *name);
LLVMValueRef ir_word(uint32_t value);
LLVMValueRef ir_long(uint64_t value);
LLVMTypeRef ir_pointer_type(void);
bool ir_is_kind(LLVMValueRef value, LLVMTypeKind kind);
bool ir_is_integer(LLVMValueRef value, unsigned bits);
/* The name of the function that `value` calls; empty for anything else. */
const char *ir_callee_name(LLVMValueRef value);
LLVMValueRef ir_function_of(LLVMValueRef instruction);
LLVMTargetDataRef ir_layout(LLVMValueRef function);
unsigned ir_parameter_index(LLVMValueRef parameter);
/* What a load or a store moves; NULL for any other instruction. */
LLVMTypeRef ir_accessed_type(LLVMValueRef instruction);
/* The alignment that is known at `offset` bytes from the address of a load or a store. */
unsigned ir_alignment_at(LLVMValueRef access, uint64_t offset);
/* The source file of an instruction or a function; empty if the IR does not say. */
const char *ir_file_of(LLVMValueRef value);
/* Once for each use. */
struct list ir_users(LLVMValueRef value);
LLVMValueRef ir_after_phis(LLVMBasicBlockRef block);
/* It keeps its name and its line. */
void ir_move_before(LLVMValueRef instruction, LLVMValueRef next);
unsigned ir_metadata_kind(const char *name);
/* The operands of the node attached to a function, a variable or an instruction; none if there is no such
 * node. */
struct list ir_metadata(LLVMValueRef owner, const char *name);

/* These take a function or a call. A name that LLVM does not know is a string attribute. */
LLVMAttributeRef ir_attribute(LLVMValueRef owner, LLVMAttributeIndex index, const char *name);
void ir_remove_attribute(LLVMValueRef owner, LLVMAttributeIndex index, const char *name);
void ir_put_attribute(LLVMValueRef owner, LLVMAttributeIndex index, LLVMAttributeRef attribute);
void ir_add_attribute(LLVMValueRef owner, LLVMAttributeIndex index, const char *name);
/* The value of a string attribute; NULL if there is none. */
char *ir_text(LLVMValueRef owner, LLVMAttributeIndex index, const char *name);
void ir_set_text(LLVMValueRef owner, LLVMAttributeIndex index, const char *name, const char *text);
void ir_mark_pure(LLVMValueRef owner);
void ir_force_inlining(LLVMValueRef function);

/* These return the one shared builder. With no block it can only fold constants. */
LLVMBuilderRef ir_before(LLVMValueRef instruction);
/* Takes a parameter too. */
LLVMBuilderRef ir_after(LLVMValueRef value);
LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block);
/* Declares the function if need be. */
LLVMValueRef ir_call(LLVMBuilderRef builder, const char *name, LLVMTypeRef result, LLVMValueRef *arguments,
                     unsigned count);
LLVMValueRef ir_byte_offset(LLVMBuilderRef builder, LLVMValueRef pointer, LLVMValueRef offset);
/* Erases `instruction`. */
void ir_replace(LLVMValueRef instruction, LLVMValueRef replacement);
/* A rewrite returns what replaces the instruction, or NULL to leave it. Returns whether any was replaced. */
bool ir_rewrite_each(LLVMValueRef function, LLVMValueRef (*rewrite)(LLVMBuilderRef, LLVMValueRef));

/* Returns a constant expression among the operands, at any depth, that is wanted; or NULL. */
LLVMValueRef ir_find_constant(LLVMValueRef user, bool (*is_wanted)(LLVMValueRef expression));
/* Marks, with 1, every function and global that uses `value`, directly or by way of others. */
void ir_mark_users(LLVMValueRef value, struct map *marks);

#endif
