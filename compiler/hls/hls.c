/* Takes each kernel through translation, scheduling and writing, and chooses how many lanes it has. */
#include "compiler/hls/hls.h"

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

/* The order of the files. */
enum {
    REPORT,
    DESCRIPTION,
    LIBRARY,
    FIRST_MODULE,
};

enum {
    MOST_DEFAULT_LANES = 8,
    LUT_BUDGET = 24000,
    MOST_PRIVATE_BYTES = 8 << 20,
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

/* Lanes move in lockstep, so one that spins on a lock would hold up its neighbour who has it. */
static bool may_spin(const struct pipeline *pipeline) {
    EACH (struct port, port, pipeline->ports)
        EACH (struct node, node, port->accesses)
            if (node->hyperblock->loop && node->access.ordered && (node->in_table || node->in_register))
                return true;
    return false;
}

static unsigned requested_lanes(LLVMValueRef function, struct location location) {
    struct list operands = ir_function_metadata(function, LANES_METADATA);
    uint64_t lanes = operands.count ? LLVMConstIntGetZExtValue(operands.items[0]) : 0;
    if (lanes > MOST_LANES || (lanes & (lanes - 1)))
        refuse(location, "num_simd_work_items must be 1, 2, 4, 8 or 16");
    return lanes;
}

static void check_arguments(const struct weft_kernel_info *kernel, struct location location) {
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        if (kernel->arguments[i].kind > WEFT_ARGUMENT_LOCAL)
            refuse(location, "the argument '%s' is an image or a sampler", kernel->arguments[i].name);
        if (!kernel->arguments[i].bytes)
            refuse(location, "the argument '%s' is an empty struct; remove it, or give it a member",
                   kernel->arguments[i].name);
    }
}

static bool is_within_budget(const struct pipeline *pipeline) {
    return estimate_luts(pipeline) <= LUT_BUDGET && private_bytes(pipeline) <= MOST_PRIVATE_BYTES;
}

static struct pipeline build_pipeline(const struct program *program, const struct weft_kernel_info *kernel) {
    LLVMValueRef function = kernel_function(program, kernel);
    struct pipeline blank = {
        .kernel = kernel, .function = function, .has_barrier = calls(function, "__weft_barrier")};
    blank.is_task = !blank.has_barrier && !calls(function, "__weft_global_id") &&
                    !calls(function, "__weft_local_id") && !calls(function, "__weft_group_id");
    struct location location = location_of_kernel(function);
    check_arguments(kernel, location);
    unsigned lanes = requested_lanes(function, location);
    find_memories(&blank);
    struct pipeline best = build_with(blank, lanes && !blank.is_task ? lanes : 1);
    while (!lanes && !best.is_task && !may_spin(&best) && best.lanes < MOST_DEFAULT_LANES &&
           is_within_budget(&best)) {
        struct pipeline wider = build_with(blank, 2 * best.lanes);
        if (!is_within_budget(&wider))
            break;
        best = wider;
    }
    if (!best.is_task && private_bytes(&best) > MOST_PRIVATE_BYTES)
        refuse(location, "the private arrays of the work-items in flight take over %d MB; %s",
               MOST_PRIVATE_BYTES >> 20,
               best.has_barrier ? "set a small reqd_work_group_size"
                                : "use fewer lanes, or pass the arrays in global buffers");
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

static struct weft_build_file file_of(const char *name, struct weft_writer contents) {
    return (struct weft_build_file){name, need_memory(contents.failed ? NULL : contents.data),
                                    contents.bytes};
}

/* Returns FIRST_MODULE files, and then a module for each kernel. */
static struct weft_build_file *make_files(struct program *program) {
    check_kernels(program);
    prepare_kernels(program);
    struct pipeline *pipelines = allocate(program->kernel_count, sizeof *pipelines);
    struct weft_build_file *files = allocate(FIRST_MODULE + program->kernel_count, sizeof *files);
    struct weft_writer verilog = {0}, library = {0}, description = {0}, report = {0};
    for (uint32_t i = 0; i < program->kernel_count; i++) {
        pipelines[i] = build_pipeline(program, &program->kernels[i]);
        struct weft_writer module = {0};
        write_verilog(&module, &pipelines[i]);
        files[FIRST_MODULE + i] = file_of(format_text("%s.sv", module_name(&program->kernels[i])), module);
        append_text(&verilog, "%s", (const char *)module.data);
        append_text(&report, "%s", i ? "\n" : "");
        write_report(&report, &pipelines[i]);
    }
    write_description(&description, pipelines, program->kernel_count);
    write_library(&library, (const char *)verilog.data);
    files[REPORT] = file_of("report.txt", report);
    files[DESCRIPTION] = file_of("kernel.xml", description);
    files[LIBRARY] = file_of("0_library.sv", library);
    return files;
}

struct weft_writer write_pipelines(struct program *program) {
    const struct weft_build_file *files = make_files(program);
    struct weft_writer result = {0};
    weft_put_word(&result, FIRST_MODULE + program->kernel_count);
    for (size_t i = 0; i < FIRST_MODULE + program->kernel_count; i++) {
        weft_put_string(&result, files[i].name);
        weft_put_blob(&result, files[i].data, files[i].bytes);
    }
    return result;
}

struct weft_writer link_pipelines(struct program *program, const char *scratch) {
    const struct weft_build_file *files = make_files(program);
    fputs(files[REPORT].data, stderr);
    /* A device image keeps its sources' paths as they were given. */
    if (chdir(scratch))
        fail("cannot enter %s: %s", scratch, strerror(errno));
    struct list names = {0};
    for (size_t i = DESCRIPTION; i < FIRST_MODULE + program->kernel_count; i++) {
        write_file(files[i].name, files[i].data, files[i].bytes);
        list_add(&names, files[i].name);
    }

    /* The client keeps the result, and holds the whole build to its deadline. */
    setenv("TMPDIR", scratch, true);
    setenv("WEFT_CACHE_MB", "0", true);
    setenv("WEFT_COMPILE_SECONDS", "86400", true);
    struct weft_link_request request = {
        .inputs = (const char **)names.items, .input_count = names.count, .quick = true};
    struct weft_writer image = {0}, log = {0};
    if (!weft_link(&request, &image, &log))
        fail("cannot link the pipelines:\n%s", log.data ? (const char *)log.data : "");
    return image;
}
