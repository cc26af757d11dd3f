/* Loads a device's image, and makes programs of its kernels. */
#include "runtime/core/programs/built_in.h"

#include "base/bytes.h"
#include "runtime/core/programs/names.h"
#include "runtime/core/programs/slot_code.h"

#include <errno.h>
#include <stdlib.h>

static struct weft_device_image *read_image(const char *path, struct weft_message *error) {
    struct weft_writer file = {0};
    const char *problem = NULL;
    errno = 0;
    bool readable = weft_put_file(&file, path);
    if (!readable)
        weft_fail(error, "cannot read the image: %s", errno ? strerror(errno) : "it is not a regular file");
    struct weft_device_image *image =
        readable ? weft_device_image_parse(file.data, file.bytes, &problem) : NULL;
    if (readable && !image)
        weft_fail(error, "%s", problem ? problem : "out of memory");
    free(file.data);
    return image;
}

bool weft_built_in_open_driver(struct weft_hardware *hardware, const char *spec, struct weft_message *error) {
    const char *path = weft_device_name_image_path(spec);
    if (!path)
        return (hardware->driver = weft_driver_open(spec, error));
    hardware->built_in = read_image(path, error);
    weft_slot_code_finish_at_exit();
    hardware->driver = hardware->built_in ? weft_driver_open(spec, error) : NULL;
    if (hardware->driver && weft_driver_load_image(hardware->driver, hardware->built_in, error))
        return true;
    if (hardware->driver)
        weft_driver_close(hardware->driver);
    weft_device_image_free(hardware->built_in);
    return false;
}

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
