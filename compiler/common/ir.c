/* Conveniences over LLVM's C API. */
#include "compiler/common/ir.h"

#include "compiler/common/vectors.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

static const char triple[] = "riscv32-unknown-unknown-elf";
static LLVMTargetMachineRef machine;
static LLVMBuilderRef shared_builder;

static const char *const llvm_options[] = {
    "weft-compiler",
#define OPTION(text) text,
#include "compiler/common/llvm_options.def"
#undef OPTION
};

static void report_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)context;
    if (LLVMGetDiagInfoSeverity(diagnostic) == LLVMDSError)
        fail("%s", LLVMGetDiagInfoDescription(diagnostic));
}

void ir_initialize(void) {
    LLVMInitializeRISCVTargetInfo();
    LLVMInitializeRISCVTarget();
    LLVMInitializeRISCVTargetMC();
    LLVMInitializeRISCVAsmPrinter();
    LLVMInitializeRISCVAsmParser();
    LLVMParseCommandLineOptions(COUNT_OF(llvm_options), llvm_options, NULL);
    LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), report_diagnostic, NULL);

    LLVMTargetRef target = NULL;
    char *problem = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, &problem))
        fail("%s", problem);
    machine = LLVMCreateTargetMachine(target, triple, "generic-rv32", "+m,+a,+f,+zba,+relax",
                                      LLVMCodeGenLevelDefault, LLVMRelocStatic, LLVMCodeModelSmall);
    shared_builder = LLVMCreateBuilder();
}

LLVMTargetMachineRef ir_machine(void) {
    return machine;
}

void ir_set_target(LLVMModuleRef module) {
    static const char flag[] = "target-abi", abi[] = "ilp32f";
    LLVMSetTarget(module, triple);
    LLVMSetModuleDataLayout(module, LLVMCreateTargetDataLayout(machine));
    /* The machine keeps the ABI of the first module that any pass shows it. */
    LLVMAddModuleFlag(module, LLVMModuleFlagBehaviorError, flag, strlen(flag),
                      LLVMMDStringInContext2(LLVMGetGlobalContext(), abi, strlen(abi)));
}

void ir_run_passes(LLVMModuleRef module, const char *pipeline) {
    if (strstr(pipeline, "scalarizer"))
        ir_for_each_function(module, split_vector_accesses);
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetLoopVectorization(options, false);
    LLVMPassBuilderOptionsSetLoopInterleaving(options, false);
    LLVMPassBuilderOptionsSetSLPVectorization(options, false);
    bool retargeted = !strcmp(LLVMGetTarget(module), triple);
    LLVMErrorRef error = LLVMRunPasses(module, pipeline, retargeted ? machine : NULL, options);
    if (error)
        fail("internal: %s", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
}

void ir_for_each_function(LLVMModuleRef module, void (*step)(LLVMValueRef function)) {
    EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function))
            step(function);
}

void ir_verify(LLVMModuleRef module) {
    char *problem = NULL;
    if (LLVMVerifyModule(module, LLVMReturnStatusAction, &problem))
        fail("internal: the compiler made invalid IR: %.2000s", problem);
}

LLVMModuleRef ir_parse(const void *bitcode, size_t bytes) {
    LLVMModuleRef module = NULL;
    if (LLVMParseBitcode2(LLVMCreateMemoryBufferWithMemoryRangeCopy(bitcode, bytes, "program"), &module))
        fail("cannot read the program's bitcode");
    return module;
}

void ir_link(LLVMModuleRef module, LLVMModuleRef addition) {
    if (LLVMLinkModules2(module, addition))
        fail("cannot link the program");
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

LLVMTypeRef ir_accessed_type(LLVMValueRef instruction) {
    if (LLVMIsAStoreInst(instruction))
        return LLVMTypeOf(LLVMGetOperand(instruction, 0));
    return LLVMIsALoadInst(instruction) ? LLVMTypeOf(instruction) : NULL;
}

unsigned ir_alignment_at(LLVMValueRef access, uint64_t offset) {
    return 1u << __builtin_ctzll(LLVMGetAlignment(access) | offset);
}

unsigned ir_metadata_kind(const char *name) {
    return LLVMGetMDKindID(name, strlen(name));
}

struct list ir_function_metadata(LLVMValueRef function, const char *name) {
    struct list operands = {0};
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(function, &count);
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

LLVMBuilderRef ir_before(LLVMValueRef instruction) {
    LLVMPositionBuilderBefore(shared_builder, instruction);
    return shared_builder;
}

LLVMBuilderRef ir_at_end(LLVMBasicBlockRef block) {
    if (block)
        LLVMPositionBuilderAtEnd(shared_builder, block);
    else
        LLVMClearInsertionPosition(shared_builder);
    LLVMSetCurrentDebugLocation2(shared_builder, NULL);
    return shared_builder;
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
    if (LLVMGetFirstUse(instruction))
        LLVMReplaceAllUsesWith(instruction, replacement);
    LLVMInstructionEraseFromParent(instruction);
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
