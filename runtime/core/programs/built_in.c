/* Makes programs of the kernels in a device's own image. */
#include "runtime/core/programs/built_in.h"

#include "runtime/core/programs/names.h"

#include <sys/param.h>

static cl_int keep_only(struct weft_code *code, const char *names) {
    uint32_t chosen = 0;
    for (struct weft_name name; weft_next_name(&names, "; \t\r\n", &name);) {
        const struct weft_kernel_info *kernel = weft_kernel_named(code->binary, name);
        WEFT_REFUSE_IF(!kernel, CL_INVALID_VALUE, "the device has no built-in kernel \"%.*s\"; it has %s",
                       (int)MIN(name.length, 200), name.text, weft_code_list_kernels(code).text);
        chosen |= UINT32_C(1) << (kernel - code->binary->kernels);
    }
    struct weft_kernel_info *kept = (struct weft_kernel_info *)code->binary->kernels;
    code->binary->kernel_count = (uint32_t)__builtin_popcount(chosen);
    for (uint32_t rest = chosen; rest; rest &= rest - 1)
        *kept++ = code->slots->binary->kernels[__builtin_ctz(rest)];
    return chosen ? CL_SUCCESS : WEFT_REFUSAL(CL_INVALID_VALUE, "kernel_names is empty");
}

cl_int weft_built_in_choose(cl_program program, const char *names) {
    for (cl_uint i = 0; i < program->device_count; i++) {
        const struct weft_device_image *image = program->devices[i]->hardware->built_in;
        struct weft_program_build *build = &program->builds[i];
        WEFT_REFUSE_IF(!image, CL_INVALID_VALUE,
                       "device_list[%u] has no built-in kernels; a device that WEFT_DEVICES names as "
                       "sim:IMAGE has those of the image",
                       i);
        WEFT_TRY(weft_code_load(program->context, image->file, image->file_bytes, &build->code));
        WEFT_TRY(keep_only(build->code, names));
        build->status = CL_BUILD_SUCCESS;
    }
    return CL_SUCCESS;
}
