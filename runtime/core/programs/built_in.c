/* Makes programs of the kernels in a device's own image. */
#include "runtime/core/programs/built_in.h"

#include "runtime/core/programs/names.h"

static cl_int keep_only(struct weft_code *code, const char *names) {
    uint32_t chosen = 0;
    for (struct weft_name name; weft_next_name(&names, "; \t\r\n", &name);) {
        const struct weft_kernel_info *kernel = weft_kernel_named(code->binary, name);
        if (!kernel)
            return CL_INVALID_VALUE;
        chosen |= UINT32_C(1) << (kernel - code->binary->kernels);
    }
    struct weft_kernel_info *kept = (struct weft_kernel_info *)code->binary->kernels;
    code->binary->kernel_count = (uint32_t)__builtin_popcount(chosen);
    for (uint32_t rest = chosen; rest; rest &= rest - 1)
        *kept++ = code->slots->binary->kernels[__builtin_ctz(rest)];
    return chosen ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int weft_built_in_choose(cl_program program, const char *names) {
    cl_int status = CL_SUCCESS;
    for (cl_uint i = 0; !status && i < program->device_count; i++) {
        const struct weft_device_image *image = program->devices[i]->hardware->built_in;
        struct weft_program_build *build = &program->builds[i];
        status = image ? weft_code_load(program->context, image->file, image->file_bytes, &build->code)
                       : CL_INVALID_VALUE;
        if (!status)
            status = keep_only(build->code, names);
        build->status = CL_BUILD_SUCCESS;
    }
    return status;
}
