/* Sets LLVM up for the device, and has it read, link, optimise and verify whole modules. */
#include "compiler/ir/ir.h"
#include "compiler/ir/vectors.h"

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
