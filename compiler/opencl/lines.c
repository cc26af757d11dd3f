/* Cuts Clang's debug information down to each instruction's file and line, under the user's file names. */
#include "compiler/opencl/lines.h"

#include "compiler/opencl/headers.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

struct place {
    LLVMValueRef value; /* a function, or an instruction of the function before it */
    const char *file;
    unsigned line;
};

static void record_place(struct list *places, LLVMValueRef value, struct list folders) {
    unsigned length = 0;
    const char *file = LLVMGetDebugLocFilename(value, &length);
    struct place *place = allocate(1, sizeof *place),
                 *previous = places->count ? places->items[places->count - 1] : NULL;
    *place = (struct place){value, "", LLVMGetDebugLocLine(value)};
    if (length)
        place->file = with_user_paths(format_text("%.*s", (int)length, file), folders);
    else if (previous)
        place->file = previous->file;
    list_add(places, place);
}

static LLVMMetadataRef describe_file(LLVMDIBuilderRef builder, const char *name) {
    return LLVMDIBuilderCreateFile(builder, name, strlen(name), "", 0);
}

static void attach_place(LLVMDIBuilderRef builder, const struct place *place) {
    LLVMMetadataRef file = describe_file(builder, place->file);
    if (LLVMIsAFunction(place->value)) {
        const char *name = ir_name(place->value);
        LLVMMetadataRef type = LLVMDIBuilderCreateSubroutineType(builder, file, NULL, 0, LLVMDIFlagZero);
        LLVMSetSubprogram(place->value, LLVMDIBuilderCreateFunction(builder, file, name, strlen(name), "", 0,
                                                                    file, place->line, type, false, true,
                                                                    place->line, LLVMDIFlagZero, true));
        return;
    }
    LLVMMetadataRef scope = LLVMGetSubprogram(ir_function_of(place->value));
    if (LLVMDIScopeGetFile(scope) != file)
        scope = LLVMDIBuilderCreateLexicalBlockFile(builder, scope, file, 0);
    LLVMInstructionSetDebugLoc(
        place->value, LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), place->line, 0, scope, NULL));
}

void keep_only_lines(LLVMModuleRef module, struct list folders) {
    struct list places = {0};
    EACH_FUNCTION (function, module) {
        if (!LLVMIsDeclaration(function))
            record_place(&places, function, folders);
        EACH_INSTRUCTION (instruction, function)
            if (!LLVMIsADbgInfoIntrinsic(instruction) &&
                (LLVMInstructionGetDebugLoc(instruction) || LLVMIsACallInst(instruction)))
                record_place(&places, instruction, folders);
    }
    LLVMStripModuleDebugInfo(module);

    LLVMDIBuilderRef builder = LLVMCreateDIBuilder(module);
    LLVMDIBuilderCreateCompileUnit(builder, LLVMDWARFSourceLanguageOpenCL, describe_file(builder, "program"),
                                   "", 0, true, "", 0, 0, "", 0, LLVMDWARFEmissionLineTablesOnly, 0, false,
                                   false, "", 0, "", 0);
    for (size_t i = 0; i < places.count; i++)
        attach_place(builder, places.items[i]);
    LLVMDIBuilderFinalize(builder);
}
