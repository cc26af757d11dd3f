/* Makes an object of a source, by way of PoCL, and passes on PoCL's messages. */
#include "compiler/opencl/source.h"

#include "base/text.h"
#include "compiler/ir/lines.h"
#include "compiler/middle/program.h"
#include "compiler/opencl/dialects.h"
#include "compiler/opencl/headers.h"
#include "compiler/opencl/marks.h"
#include "compiler/opencl/pocl.h"
#include "compiler/opencl/prelude.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Where a macro was spelled is a path in the scratch folder. */
static void drop_spellings(char *log) {
    for (char *start = log, *end; (start = strstr(start, " <Spelling=")) && (end = strstr(start, ">: "));)
        memmove(start, end + 1, strlen(end + 1) + 1);
}

/* A PoCL that was built without images does not even declare their functions. */
static bool misses_images(const char *log) {
    return strstr(log, "identifier 'read_image") || strstr(log, "identifier 'write_image") ||
           strstr(log, "identifier 'get_image_");
}

static void print_log(char *log, struct list folders) {
    drop_spellings(log);
    bool wants_images = misses_images(log);
    log = with_user_paths(log, &folders);
    void *printed = NULL; /* PoCL runs the preprocessor twice, and keeps the messages of both runs */
    for (const char *line; (line = strsep(&log, "\n"));)
        if (*line && !(starts_with(line, "Device ") && strstr(line, "failed to build")) &&
            add_name(&printed, line))
            fprintf(stderr, "%s\n", line);
    if (wants_images)
        note("the device does not support images");
}

/* Code that was copied from a web page has them, and Clang's message says nothing of what cannot be seen. */
static void note_no_break_space(const struct weft_build_file *file) {
    const char *text = file->data, *found = strstr(text, "\u00a0");
    unsigned line = 1;
    for (; found && text < found; text++)
        line += *text == '\n';
    if (found)
        note("%s:%u has a no-break space; outside comments and strings, only plain spaces are allowed",
             *file->name ? file->name : "<source>", line);
}

/* The option permits flushing and does not require it. Only constants flush at no cost. */
static void flush_denormal_constants(LLVMValueRef function) {
    EACH_INSTRUCTION (instruction, function)
        for (int i = 0; LLVMIsABinaryOperator(instruction) && i < 2; i++) {
            LLVMValueRef operand = LLVMGetOperand(instruction, i);
            if (!LLVMIsAConstantFP(operand) || !ir_is_kind(operand, LLVMFloatTypeKind))
                continue;
            float value = (float)LLVMConstRealGetDouble(operand, &(LLVMBool){false});
            if (fpclassify(value) == FP_SUBNORMAL)
                LLVMSetOperand(instruction, i, LLVMConstReal(LLVMFloatType(), value < 0 ? -0.0 : 0.0));
        }
}

static void apply_options(LLVMModuleRef object, const struct options *options) {
    EACH_FUNCTION (function, object) {
        if (LLVMIsDeclaration(function))
            continue;
        if (options->unoptimized)
            ir_add_attribute(function, FUNCTION_ITSELF, MARK_UNOPTIMIZED);
        if (options->denormals_are_zero)
            flush_denormal_constants(function);
        if (options->argument_info)
            ir_add_attribute(function, FUNCTION_ITSELF, MARK_ARGUMENT_INFO);
        if (ir_attribute(function, FUNCTION_ITSELF, "hot") && LLVMGetLinkage(function) == LLVMExternalLinkage)
            LLVMSetLinkage(function, LLVMWeakODRLinkage);
    }
}

/* Clears `*repeatable` if the source asks for the time, or whether a file exists. */
static LLVMModuleRef make_object(const struct weft_build_request *request, const struct options *options,
                                 const struct includes *includes, const char *scratch, bool *repeatable) {
    struct pocl_request for_pocl = {.guard = *repeatable ? guard_repeatability() : "",
                                    .text = text_for_pocl(request, options, includes->is_rewritten),
                                    .standard = options->standard,
                                    .switches = (const char *)options->for_pocl.data,
                                    .include_options = present_headers(request, includes, scratch),
                                    .source_bytes = includes->text_bytes,
                                    .scratch = scratch};
    char *log = NULL;
    LLVMModuleRef object = run_pocl(&for_pocl, &log);
    if (*repeatable && strstr(log, "poisoned identifier")) {
        *repeatable = false;
        for_pocl.guard = "";
        object = run_pocl(&for_pocl, &log);
    }
    print_log(log, includes->folders);
    if (!object) {
        note_no_break_space(request->inputs);
        for (size_t i = 0; i < request->header_count; i++)
            note_no_break_space(&request->headers[i]);
        WEFT_EACH (file, includes->files)
            note_no_break_space(file);
        finish(&(struct weft_reply){.status = WEFT_BUILD_FAILED});
    }
    LLVMSetSourceFileName(object, "", 0);
    (includes->is_rewritten ? read_marks : keep_only_lines)(object, with_user_paths, &includes->folders);
    apply_options(object, options);
    return object;
}

static struct weft_build_file *decode_files(const struct weft_build_file *files, size_t count) {
    struct weft_build_file *decoded = allocate(count, sizeof *decoded);
    for (size_t i = 0; i < count; i++) {
        struct weft_text text;
        if (!weft_text_decode(&text, files[i].data, files[i].bytes) && errno == EILSEQ)
            fail("%s starts as %s, but has a broken character; save it again, as UTF-8",
                 *files[i].name ? files[i].name : "the source", text.wide_encoding);
        need_memory(text.data);
        weft_text_normalize(&text);
        decoded[i] = (struct weft_build_file){files[i].name, text.data, text.bytes};
    }
    return decoded;
}

static void rewrite_dialects(struct weft_build_file *source, struct weft_build_file *headers,
                             size_t header_count, struct includes *includes) {
    struct list files = {0};
    list_add(&files, source);
    for (size_t i = 0; i < header_count; i++)
        list_add(&files, &headers[i]);
    WEFT_EACH (file, includes->files)
        list_add(&files, file);
    EACH (struct weft_build_file, file, files)
        includes->is_rewritten = includes->is_rewritten || needs_rewriting(file);
    includes->needs_copies |= includes->is_rewritten;
    EACH (struct weft_build_file, file, files)
        if (includes->is_rewritten)
            *file = rewritten(file);
}

LLVMModuleRef compile_source(const struct weft_build_request *request, const struct options *options,
                             const char *scratch, struct weft_reply *reply) {
    struct weft_build_request decoded = *request;
    struct weft_build_file *source = decode_files(request->inputs, request->input_count);
    struct weft_build_file *headers = decode_files(request->headers, request->header_count);
    decoded.inputs = source;
    decoded.headers = headers;
    struct includes includes = find_includes(&decoded, options);
    rewrite_dialects(source, headers, request->header_count, &includes);
    reply->cacheable = includes.complete;
    LLVMModuleRef object = make_object(&decoded, options, &includes, scratch, &reply->cacheable);
    reply->dependencies = includes.dependencies.data;
    reply->dependency_bytes = includes.dependencies.bytes;
    /* A header may have changed while PoCL was reading it. */
    reply->cacheable &= weft_dependencies_hold(reply->dependencies, reply->dependency_bytes);
    return object;
}
