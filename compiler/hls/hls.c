/* Takes each kernel through translation, scheduling and writing, and chooses how many lanes it has. */
#include "compiler/hls/hls.h"

#include "compiler/hls/graph/graph.h"
#include "compiler/hls/schedule/plan.h"
#include "compiler/hls/translate/translate.h"
#include "compiler/hls/write/text.h"
#include "compiler/hls/write/write.h"
#include "linker/link.h"
#include "protocol/protocol.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REPORT_FILE "report.txt"

enum {
    MOST_DEFAULT_LANES = 8,
    LUT_BUDGET = 24000,
};

static bool calls(LLVMValueRef function, const char *prefix) {
    EACH_INSTRUCTION (instruction, function)
        if (starts_with(ir_callee_name(instruction), prefix))
            return true;
    return false;
}

static struct pipeline build_with(struct pipeline pipeline, unsigned lanes) {
    pipeline.lanes = lanes;
    translate(&pipeline);
    schedule(&pipeline);
    plan(&pipeline);
    return pipeline;
}

/* Lanes move in step, so one that spins on a lock would hold up its neighbour who has it. */
static bool may_spin(const struct pipeline *pipeline) {
    EACH (struct port, port, pipeline->ports)
        EACH (struct node, node, port->accesses)
            if (node->stretch->loop && node->access.ordered && (node->in_table || node->in_register))
                return true;
    return false;
}

static unsigned requested_lanes(LLVMValueRef function, struct place place) {
    struct list operands = ir_function_metadata(function, LANES_METADATA);
    uint64_t lanes = operands.count ? LLVMConstIntGetZExtValue(operands.items[0]) : 0;
    if (lanes > MOST_LANES || (lanes & (lanes - 1)))
        refuse(place, "num_simd_work_items must be 1, 2, 4, 8 or 16");
    return lanes;
}

static void check_arguments(const struct weft_kernel_info *kernel, struct place place) {
    for (unsigned i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind > WEFT_ARGUMENT_LOCAL)
            refuse(place, "the argument '%s' is an image or a sampler", kernel->arguments[i].name);
}

static struct pipeline build_pipeline(const struct program *program, const struct weft_kernel_info *kernel) {
    LLVMValueRef function = kernel_function(program, kernel);
    struct pipeline blank = {
        .kernel = kernel, .function = function, .has_barrier = calls(function, "__weft_barrier")};
    blank.is_task = !blank.has_barrier && !calls(function, "__weft_global_id") &&
                    !calls(function, "__weft_local_id") && !calls(function, "__weft_group_id");
    cursor.place = place_of_kernel(function);
    check_arguments(kernel, cursor.place);
    unsigned lanes = requested_lanes(function, cursor.place);
    find_memories(&blank);
    struct pipeline best = build_with(blank, lanes && !blank.is_task ? lanes : 1);
    while (!lanes && !best.is_task && !may_spin(&best) && best.lanes < MOST_DEFAULT_LANES) {
        struct pipeline wider = build_with(blank, 2 * best.lanes);
        if (estimate_luts(&wider) > LUT_BUDGET)
            break;
        best = wider;
    }
    return best;
}

static void check_kernels(const struct program *program) {
    if (!program->kernel_count)
        fail("the program has no kernel to make a pipeline of");
    if (program->kernel_count > WEFT_LIMIT_SLOTS)
        fail("the program has %u kernels, but a device holds at most %d pipelines; split it into several "
             "programs",
             program->kernel_count, WEFT_LIMIT_SLOTS);
    const struct weft_kernel_info *kernels = program->kernels;
    for (uint32_t i = 0; i < program->kernel_count; i++)
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (!strcmp(module_name(&kernels[earlier]), module_name(&kernels[i])))
                fail("the kernels '%s' and '%s' would both become the Verilog module %s; rename one",
                     kernels[earlier].name, kernels[i].name, module_name(&kernels[i]));
}

static void put_file(struct weft_writer *files, const char *name, const struct weft_writer *contents) {
    weft_put_string(files, name);
    weft_put_blob(files, contents->data, contents->bytes);
}

struct weft_writer write_pipelines(struct program *program) {
    check_kernels(program);
    prepare_kernels(program);
    struct weft_writer modules = {0}, verilog = {0}, library = {0}, description = {0}, report = {0},
                       files = {0};
    append_text(&description,
                "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root versionMajor=\"1\" versionMinor=\"6\">\n");
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        struct pipeline pipeline = build_pipeline(program, &program->kernels[i]);
        struct weft_writer module = {0};
        write_verilog(&module, &pipeline);
        put_file(&modules, format_text("%s.sv", module_name(pipeline.kernel)), &module);
        weft_put_raw(&verilog, module.data, module.bytes);
        write_description(&description, &pipeline);
        if (i)
            append_text(&report, "\n");
        write_report(&report, &pipeline);
    }
    append_text(&description, "</root>\n");
    write_library(&library, (char *)verilog.data);

    weft_put_word(&files, program->kernel_count + 3);
    put_file(&files, REPORT_FILE, &report);
    put_file(&files, "kernel.xml", &description);
    put_file(&files, "0_library.sv", &library);
    weft_put_raw(&files, modules.data, modules.bytes);
    return files;
}

struct weft_writer link_pipelines(struct program *program, const char *scratch) {
    struct weft_writer files = write_pipelines(program), image = {0}, log = {0};
    struct weft_reader reader = {files.data, files.bytes, files.failed};
    struct list names = {0};
    /* An image keeps its sources' paths as they were given. */
    if (chdir(scratch))
        fail("cannot enter %s: %s", scratch, strerror(errno));
    for (uint32_t left = weft_get_count(&reader); left; left--) {
        const char *name = weft_get_string(&reader);
        size_t bytes = 0;
        const char *contents = weft_get_blob(&reader, &bytes);
        if (!strcmp(name, REPORT_FILE)) {
            fputs(contents, stderr);
            continue;
        }
        write_file(name, contents, bytes);
        list_add(&names, name);
    }

    /* The client keeps the result, and holds the whole build to its deadline. */
    setenv("TMPDIR", scratch, true);
    setenv("WEFT_CACHE_MB", "0", true);
    setenv("WEFT_COMPILE_SECONDS", "86400", true);
    struct weft_link_request request = {
        .inputs = (const char **)names.items, .input_count = names.count, .quick = true};
    if (!weft_link(&request, &image, &log))
        fail("cannot link the pipelines:\n%s", log.data ? (const char *)log.data : "");
    return image;
}
