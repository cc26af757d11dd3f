/* Drives LLVM's target machine, pass builder, linker and verifier. */
#include "compiler/ir/module.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

static const char triple[] = "riscv32-unknown-unknown-elf";
static LLVMTargetMachineRef machine;

static const char *const llvm_options[] = {
    "weft-compiler",
#define OPTION(text) text,
#include "compiler/ir/llvm_options.def"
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
    LLVMParseCommandLineOptions(WEFT_COUNT(llvm_options), llvm_options, NULL);
    LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), report_diagnostic, NULL);

    LLVMTargetRef target = NULL;
    char *problem = NULL;
    if (LLVMGetTargetFromTriple(triple, &target, &problem))
        fail("%s", problem);
    machine = LLVMCreateTargetMachine(target, triple, "generic-rv32", "+m,+a,+f,+zba,+relax",
                                      LLVMCodeGenLevelDefault, LLVMRelocStatic, LLVMCodeModelSmall);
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

static LLVMValueRef element_address(LLVMBuilderRef builder, LLVMTypeRef element, LLVMValueRef vector_address,
                                    unsigned index) {
    return index ? LLVMBuildGEP2(builder, element, vector_address, &(LLVMValueRef){ir_word(index)}, 1, "")
                 : vector_address;
}

/* Keeps what the inliner has learnt from `restrict`. */
static void copy_aliasing(LLVMValueRef part, LLVMValueRef whole) {
    const unsigned kinds[] = {ir_metadata_kind("alias.scope"), ir_metadata_kind("noalias")};
    for (size_t i = 0; i < WEFT_COUNT(kinds); i++)
        LLVMSetMetadata(part, kinds[i], LLVMGetMetadata(whole, kinds[i]));
}

static void split_access(LLVMValueRef access, LLVMTypeRef type, unsigned element_bytes) {
    bool loads = LLVMIsALoadInst(access);
    LLVMBuilderRef builder = ir_before(access);
    LLVMTypeRef element = LLVMGetElementType(type);
    LLVMValueRef vector = loads ? LLVMGetPoison(type) : LLVMGetOperand(access, 0);
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++) {
        LLVMValueRef address = element_address(builder, element, LLVMGetOperand(access, loads ? 0 : 1), i);
        LLVMValueRef part =
            loads
                ? LLVMBuildLoad2(builder, element, address, "")
                : LLVMBuildStore(builder, LLVMBuildExtractElement(builder, vector, ir_word(i), ""), address);
        LLVMSetAlignment(part, ir_alignment_at(access, (uint64_t)i * element_bytes));
        copy_aliasing(part, access);
        if (loads)
            vector = LLVMBuildInsertElement(builder, vector, part, ir_word(i), "");
    }
    ir_replace(access, vector);
}

/* LLVM 15's scalarizer must not do this. It remembers the elements' addresses by the pointer alone, so where
   one pointer serves two vector types it uses the wrong offsets, or reads past the end of its own list. */
static void split_vector_accesses(LLVMValueRef function) {
    LLVMTargetDataRef layout = ir_layout(function);
    EACH_INSTRUCTION (access, function) {
        LLVMTypeRef type = ir_accessed_type(access);
        if (!type || LLVMGetTypeKind(type) != LLVMVectorTypeKind || LLVMGetVolatile(access))
            continue;
        uint64_t element_bits = LLVMSizeOfTypeInBits(layout, LLVMGetElementType(type));
        if (element_bits == 8 * LLVMABISizeOfType(layout, LLVMGetElementType(type)))
            split_access(access, type, element_bits / 8);
    }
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

/* Passes skip a function that is marked `optnone`. */
void ir_run_passes_on(LLVMModuleRef module, const struct map *chosen, const char *pipeline) {
    EACH_FUNCTION (function, module)
        if (!LLVMIsDeclaration(function) && !map_get(chosen, function))
            ir_add_attribute(function, FUNCTION_ITSELF, "optnone");
    ir_run_passes(module, pipeline);
    EACH_FUNCTION (function, module)
        ir_remove_attribute(function, FUNCTION_ITSELF, "optnone");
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
