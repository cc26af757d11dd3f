/* Cuts Clang's debug information down to each instruction's file and line, under the user's file names. */
#include "compiler/opencl/lines.h"

#include "compiler/opencl/headers.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

struct location {
    LLVMValueRef value; /* a function, or an instruction of the function before it */
    const char *file;
    unsigned line;
};

typedef WEFT_VECTOR(struct location) location_list;

static void record_location(location_list *locations, LLVMValueRef value, struct list folders) {
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(value, &length);
    if (length)
        file = with_user_paths(format_text("%.*s", (int)length, file), folders);
    else
        file = locations->count ? locations->items[locations->count - 1].file : "";
    *APPEND(*locations) = (struct location){value, file, LLVMGetDebugLocLine(value)};
}

static LLVMMetadataRef describe_file(LLVMDIBuilderRef builder, const char *name) {
    return LLVMDIBuilderCreateFile(builder, name, strlen(name), "", 0);
}

static void attach_location(LLVMDIBuilderRef builder, const struct location *location) {
    LLVMMetadataRef file = describe_file(builder, location->file);
    if (LLVMIsAFunction(location->value)) {
        const char *name = ir_name(location->value);
        LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
        LLVMSetSubprogram(location->value, LLVMDIBuilderCreateFunction(
                                               builder, file, name, strlen(name), "", 0, file, location->line,
                                               type, false, true, location->line, LLVMDIFlagZero, true));
        return;
    }
    LLVMMetadataRef scope = LLVMGetSubprogram(ir_function_of(location->value));
    if (LLVMDIScopeGetFile(scope) != file)
        scope = LLVMDIBuilderCreateLexicalBlockFile(builder, scope, file, 0);
    LLVMInstructionSetDebugLoc(location->value, LLVMDIBuilderCreateDebugLocation(
                                                    LLVMGetGlobalContext(), location->line, 0, scope, NULL));
}

void keep_only_lines(LLVMModuleRef module, struct list folders) {
    location_list locations = {0};
    EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function))
            record_location(&locations, function, folders);
        EACH_INSTRUCTION (instruction, function)
            if (!LLVMIsADbgInfoIntrinsic(instruction) &&
                (LLVMInstructionGetDebugLoc(instruction) || LLVMIsACallInst(instruction)))
                record_location(&locations, instruction, folders);
    }
    LLVMStripModuleDebugInfo(module);

    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageOpenCL, describe_file(builder, "program"),
                                   "", 0, true, "", 0, 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false,
                                   false, "", 0, "", 0);
    WEFT_EACH (location, locations)
        attach_location(builder, location);
    LLVMDIBuilderFinalize(builder);
}
