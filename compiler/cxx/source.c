/* Takes the sources of one kernel through Clang and the front end's steps. */
#include "compiler/cxx/source.h"

#include "base/paths.h"
#include "compiler/cxx/clang.h"
#include "compiler/cxx/passes.h"
#include "compiler/ir/lines.h"

#include <fnmatch.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Support.h>
#include <string.h>

#define INLINE_AND_TIDY "cgscc(devirt<4>(inline,function(sroa,early-cse,instsimplify,simplifycfg)))"

static char *same_name(char *path, const void *context) {
    (void)context;
    return path;
}

static void make_internal(LLVMValueRef value) {
    if (LLVMIsDeclaration(value) || LLVMGetLinkage(value) == LLVMAppendingLinkage)
        return;
    LLVMSetComdat(value, NULL);
    LLVMSetLinkage(value, LLVMInternalLinkage);
    LLVMSetSection(value, "");
}

static void keep_only_top(const struct design *design) {
    EACH_FUNCTION (function, design->module)
        if (function != design->top.function)
            make_internal(function);
    EACH_GLOBAL (variable, design->module) {
        make_internal(variable);
        /* The middle end would take it for `local` memory. */
        if (LLVMGetInitializer(variable) && LLVMIsUndef(LLVMGetInitializer(variable)))
            LLVMSetInitializer(variable, LLVMConstNull(LLVMGlobalGetValueType(variable)));
    }
    ir_run_passes(design->module, "globaldce");
}

/* Returns the functions that come from a library's headers. */
static struct list find_library(struct design *design) {
    const char *headers = need_memory(weft_own_path(CXX_HEADERS_PATH));
    struct list functions = {0};
    EACH_FUNCTION (function, design->module) {
        const char *file = ir_file_of(function);
        bool is_foreign = !*file || starts_with(file, headers) || starts_with(file, "/usr/");
        if (is_foreign && function != design->top.function)
            list_add(&functions, function);
        map_set(&design->is_library, function,
                is_foreign || fnmatch("_ZN*@(C[12]|D[012])[EI]*", ir_name(function), FNM_EXTMATCH) == 0);
    }
    return functions;
}

/* Once inlined, such code has the line of its call. */
static void erase_lines(LLVMValueRef function) {
    LLVMGlobalEraseMetadata(function, ir_metadata_kind("dbg"));
    EACH_INSTRUCTION (instruction, function)
        LLVMInstructionSetDebugLoc(instruction, NULL);
}

static bool passes_pointers(LLVMValueRef function) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    return takes_pointer(function) || result == ir_pointer_type() || result == LLVMVoidType();
}

/* A function of numbers is left to the middle end, as it may become a circuit that its calls share. One with
   a dataflow region waits until that has its processes. */
static void inline_functions(const struct design *design) {
    EACH_FUNCTION (function, design->module) {
        if (LLVMIsDeclaration(function))
            continue;
        ir_remove_attribute(function, FUNCTION_ITSELF, "alwaysinline");
        if (passes_pointers(function) || map_get(&design->is_library, function) ||
            map_get(&design->is_inline, function))
            ir_force_inlining(function);
        else
            ir_add_attribute(function, FUNCTION_ITSELF, "noinline");
    }
    struct list marks = region_marks(design->module);
    EACH (void, mark, marks) {
        ir_remove_attribute(ir_function_of(mark), FUNCTION_ITSELF, "alwaysinline");
        ir_add_attribute(ir_function_of(mark), FUNCTION_ITSELF, "noinline");
        LLVMSetLinkage(ir_function_of(mark), LLVMExternalLinkage);
    }
    ir_run_passes(design->module, INLINE_AND_TIDY ",globaldce");
}

/* What the front end has added has the top function's line. */
static void finish_kernel(const struct design *design, LLVMValueRef kernel) {
    LLVMSetSubprogram(kernel, LLVMGetSubprogram(design->top.function));
    LLVMMetadataRef line = LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), design->top.line, 0,
                                                            LLVMGetSubprogram(kernel), NULL);
    EACH_INSTRUCTION (instruction, kernel)
        LLVMInstructionSetDebugLoc(instruction, line);
    EACH_FUNCTION (function, design->module) {
        if (function == kernel || LLVMIsDeclaration(function))
            continue;
        LLVMSetLinkage(function, LLVMInternalLinkage);
        ir_remove_attribute(function, FUNCTION_ITSELF, "noinline");
    }
    keep_only_lines(design->module, same_name, NULL);
    ir_run_passes(design->module, "function(sroa),globaldce");
}

LLVMModuleRef compile_cxx(const struct weft_build_request *request, const struct cxx_settings *settings,
                          const char *kernel, const char *scratch) {
    LLVMParseCommandLineOptions(
        2, (const char *[]){"weft-compiler", format_text("-unroll-full-max-count=%d", MOST_UNASKED_COPIES)},
        NULL);
    struct design design = {.settings = settings};
    LLVMModuleRef module = design.module =
        run_clang(request->inputs, settings->for_clang, &design.pragmas, scratch);
    for (size_t i = 1; i < request->input_count; i++)
        ir_link(module, run_clang(&request->inputs[i], settings->for_clang, &design.pragmas, scratch));
    design.top = find_top(module, kernel);
    drop_unused_constructors(module, design.top.function);
    supply_from_prelude(module);
    keep_only_top(&design);
    replace_library_calls(module);
    ir_run_passes(module, "globaldce");
    struct list library = find_library(&design);
    name_as_in_source(module);
    keep_only_lines(module, same_name, NULL);
    EACH (void, function, library)
        erase_lines(function);

    follow_pragmas(&design);
    mark_processes(&design);
    inline_functions(&design);
    read_stream_marks(&design);
    ir_for_each_function(module, limit_unrolling);
    fold_static_initializers(module);
    ir_run_passes(module, "function(instsimplify,simplifycfg)");
    outline_processes(&design);
    finish_kernel(&design, make_kernel(&design, gather_constructors(module)));
    refuse_what_has_no_circuit(module);
    ir_verify(module);
    LLVMSetSourceFileName(module, "", 0);
    return module;
}
