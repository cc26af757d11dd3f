/* Writes the files of a program's pipelines, and links them. */
#include "compiler/hls/hls.h"

#include "compiler/hls/fit.h"
#include "compiler/hls/write/text.h"
#include "compiler/hls/write/write.h"
#include "compiler/middle/streams.h"
#include "formats/device_image.h"
#include "linker/link.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBRARY "0_library.sv"

/* The first is the report. */
typedef WEFT_VECTOR(struct weft_build_file) files;

static const char *module_file(const struct pipeline *pipeline) {
    return format_text("%s.sv", module_name(pipeline->kernel));
}

static const char *description_file(size_t image) {
    return image ? format_text("kernel%zu.xml", image + 1) : "kernel.xml";
}

static void check_modules(struct list pipelines) {
    for (size_t i = 0; i < pipelines.count; i++)
        for (size_t earlier = 0; earlier < i; earlier++) {
            const struct pipeline *a = pipelines.items[earlier], *b = pipelines.items[i];
            if (!strcmp(module_name(a->kernel), module_name(b->kernel)))
                fail("the kernels '%s' and '%s' would both become the Verilog module %s; rename one",
                     a->kernel->name, b->kernel->name, module_name(b->kernel));
        }
}

static void add_file(files *made, const char *name, struct weft_writer contents) {
    *APPEND(*made) =
        (struct weft_build_file){name, need_memory(contents.failed ? NULL : contents.data), contents.bytes};
}

static files make_files(LLVMModuleRef object, const char *source, const struct fitted *fitted) {
    check_modules(fitted->pipelines);
    files made = {0};
    struct weft_writer report = {0}, verilog = {0}, library = {0}, picture = {0};
    write_report(&report, fitted, all_hints(object));
    add_file(&made, "report.txt", report);
    write_picture(&picture, fitted->pipelines);
    add_file(&made, "report.dot", picture);
    for (size_t i = 0; i < fitted->images.count; i++) {
        struct weft_writer description = {0};
        write_description(&description, *(struct list *)fitted->images.items[i]);
        add_file(&made, description_file(i), description);
    }
    EACH (struct pipeline, pipeline, fitted->pipelines) {
        struct weft_writer module = {0};
        write_verilog(&module, pipeline, source);
        add_file(&made, module_file(pipeline), module);
        append_text(&verilog, "%s", (const char *)module.data);
    }
    write_library(&library, (const char *)verilog.data);
    add_file(&made, LIBRARY, library);
    return made;
}

static void make_ordinary(LLVMValueRef kernel) {
    LLVMSetFunctionCallConv(kernel, LLVMCCallConv);
    EACH_USE (use, kernel)
        if (LLVMIsACallInst(LLVMGetUser(use)))
            LLVMSetInstructionCallConv(LLVMGetUser(use), LLVMCCallConv);
}

/* The others stay if the program has channels, since a port's connection names the port at the other end. */
static void drop_other_kernels(LLVMModuleRef object, const char *kernel) {
    const char *names = NULL;
    bool is_found = false, has_streams = false;
    EACH_GLOBAL (variable, object)
        has_streams |= is_stream(variable);
    EACH_FUNCTION (function, object) {
        if (!is_kernel(function))
            continue;
        names = format_text("%s%s%s", names ? names : "", names ? ", " : "", ir_name(function));
        if (!strcmp(ir_name(function), kernel))
            is_found = true;
        else if (!has_streams)
            make_ordinary(function);
    }
    if (!is_found)
        fail("the program has no kernel '%s'; it has %s", kernel, names ? names : "none");
}

static void keep_one_pipeline(struct fitted *fitted, const char *kernel) {
    struct list *only = allocate(1, sizeof *only);
    EACH (struct pipeline, pipeline, fitted->pipelines)
        if (!strcmp(pipeline->kernel->name, kernel))
            list_add(only, pipeline);
    fitted->pipelines = *only;
    fitted->images.count = 0;
    list_add(&fitted->images, only);
}

struct weft_writer write_pipelines(LLVMModuleRef object, const char *source, const char *kernel) {
    if (kernel)
        drop_other_kernels(object, kernel);
    struct fitted fitted = fit_program(object);
    if (kernel)
        keep_one_pipeline(&fitted, kernel);
    files made = make_files(object, source, &fitted);
    struct weft_writer result = {0};
    weft_put_word(&result, made.count);
    WEFT_EACH (file, made) {
        weft_put_string(&result, file->name);
        weft_put_blob(&result, file->data, file->bytes);
    }
    return result;
}

static struct weft_writer link_image(size_t index, struct list pipelines) {
    struct list names = {0};
    list_add(&names, description_file(index));
    list_add(&names, LIBRARY);
    EACH (struct pipeline, pipeline, pipelines)
        list_add(&names, module_file(pipeline));
    struct weft_link_request request = {
        .inputs = (const char **)names.items, .input_count = names.count, .quick = true};
    struct weft_writer image = {0}, log = {0};
    if (!weft_link(&request, &image, &log))
        fail("cannot link the pipelines:\n%s", log.data ? (const char *)log.data : "");
    return image;
}

struct weft_writer link_pipelines(LLVMModuleRef object, const char *source, const char *scratch) {
    struct fitted fitted = fit_program(object);
    files made = make_files(object, source, &fitted);
    fputs(made.items->data, stderr);
    /* A device image keeps its sources' paths as they were given. */
    if (chdir(scratch))
        fail("cannot enter %s: %s", scratch, strerror(errno));
    WEFT_EACH (file, made)
        write_file(file->name, file->data, file->bytes);

    /* The client keeps the result, and holds the whole build to its deadline. */
    setenv("TMPDIR", scratch, true);
    setenv("WEFT_CACHE_MB", "0", true);
    setenv("WEFT_COMPILE_SECONDS", "86400", true);
    struct weft_device_image *chain = NULL;
    for (size_t i = fitted.images.count; i--;) {
        struct weft_writer file = link_image(i, *(struct list *)fitted.images.items[i]);
        struct weft_device_image *image =
            need_memory(weft_device_image_parse(file.data, file.bytes, &(const char *){NULL}));
        image->next = chain;
        chain = image;
    }
    struct weft_writer result = {0};
    weft_device_image_serialize(chain, &result);
    return result;
}
