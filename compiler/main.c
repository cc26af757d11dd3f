/* weft-compiler: serves one build request from the client, as client/message.h describes. */
#include "base/files.h"
#include "compiler/hls/hls.h"
#include "compiler/middle/middle.h"
#include "compiler/opencl/source.h"
#include "compiler/simt/simt.h"

#include <llvm-c/BitWriter.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static struct weft_build_request read_request(bool *for_checker) {
    struct weft_writer message = {0};
    weft_read_descriptor(STDIN_FILENO, WEFT_MOST_FILE_MB, &message);
    struct weft_build_request request;
    if (!weft_get_request(&(struct weft_reader){message.data, message.bytes, message.failed}, &request,
                          for_checker))
        fail("the compiler does not understand the request; is it from another version of Weft?");
    return request;
}

static struct weft_binary wrap_object(LLVMModuleRef object, enum weft_binary_kind kind) {
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(object);
    return (struct weft_binary){.kind = kind,
                                .text = (const uint8_t *)LLVMGetBufferStart(bitcode),
                                .text_bytes = LLVMGetBufferSize(bitcode)};
}

static struct weft_writer serialize(struct weft_binary binary) {
    struct weft_writer result = {0};
    result.data = weft_binary_serialize(&binary, &result.bytes);
    return result;
}

static struct weft_writer make_result(LLVMModuleRef object, const struct weft_build_request *request,
                                      const struct options *options, bool for_checker, const char *scratch) {
    struct weft_binary wrapped =
        wrap_object(object, options->create_library ? WEFT_BINARY_LIBRARY : WEFT_BINARY_OBJECT);
    if (request->step == WEFT_STEP_COMPILE || options->create_library)
        return serialize(wrapped);
    bool wants_pipelines = LLVMGetNamedMetadata(object, MARK_HLS, strlen(MARK_HLS));
    struct program program = prepare_program(object, for_checker && !wants_pipelines);
    if (options->hls_sources)
        return write_pipelines(&program);
    if (wants_pipelines && program.kernel_count)
        return link_pipelines(&program, scratch);

    uint32_t features = request->features;
    struct weft_binary executable = build_for_simt(&program, for_checker, &features, scratch);
    assert(!(features & ~request->features));
    executable.features = features;
    executable.bitcode = wrapped.text;
    executable.bitcode_bytes = wrapped.text_bytes;
    return serialize(executable);
}

int main(int argc, char **argv) {
    if (argc != 2 || argv[1][0] != '/') {
        fputs("weft-compiler is started by the OpenCL runtime; to compile a file, use `weft compile`\n",
              stderr);
        return 2;
    }
    const char *scratch = argv[1];
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    bool for_checker = false;
    struct weft_build_request request = read_request(&for_checker);
    struct options options = parse_options(request.options, request.step);
    struct weft_reply reply = {.status = WEFT_BUILD_OK, .cacheable = true};
    ir_initialize();
    LLVMModuleRef object = request.step == WEFT_STEP_LINK
                               ? link_objects(request.inputs, request.input_count)
                               : compile_source(&request, &options, scratch, &reply);
    if (options.hls)
        LLVMGetOrInsertNamedMetadata(object, MARK_HLS, strlen(MARK_HLS));
    struct weft_writer result = make_result(object, &request, &options, for_checker, scratch);
    reply.binary = need_memory(result.failed ? NULL : result.data);
    reply.binary_bytes = result.bytes;
    finish(&reply);
}
