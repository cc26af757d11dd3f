/* Runs the HLS back end's steps, and chooses how wide each pipeline is. */
#include "compiler/hls/hls.h"

#include "compiler/hls/translate/values.h"
#include "compiler/hls/write/verilog.h"
#include "protocol/protocol.h"

#include <string.h>

#define MARK "weft.hls"
/* Clang keeps this attribute, which means much the same. */
#define LANES_ATTRIBUTE "intel_reqd_sub_group_size"

enum {
    MOST_DEFAULT_LANES = 8,
    LUT_BUDGET = 24000,
};

void adapt_options_for_hls(struct options *options) {
    static const char *const channel_functions[] = {"read_channel", "write_channel", "read_channel_nb",
                                                    "write_channel_nb"};
    append_text(&options->macros,
                "#define __WEFT_HLS__ 1\n#define num_simd_work_items(n) " LANES_ATTRIBUTE "(n)\n");
    for (size_t i = 0; i < 2 * WEFT_COUNT(channel_functions); i++)
        append_text(&options->macros,
                    "#define %s_%s(...) _Pragma(\"GCC error \\\"pipelines have no vendor channels\\\"\") 0\n",
                    channel_functions[i / 2], i % 2 ? "altera" : "intel");
}

void mark_for_hls(LLVMModuleRef object) {
    LLVMGetOrInsertNamedMetadata(object, MARK, strlen(MARK));
}

bool is_marked_for_hls(LLVMModuleRef object) {
    return LLVMGetNamedMetadata(object, MARK, strlen(MARK));
}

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
    struct list operands = ir_function_metadata(function, LANES_ATTRIBUTE);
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
