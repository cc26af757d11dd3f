/* Readies a device image for a program, be it a binary or a device's built-in one, and finds its kernels. */
#include "runtime/core/programs/slot_code.h"

#include "runtime/core/programs/names.h"

#include <assert.h>
#include <string.h>
#include <sys/param.h>

cl_int weft_slot_code_make_ready(cl_program program, cl_uint index) {
    struct weft_program_build *build = &program->builds[index];
    struct weft_message error;
    if (!build->code->slots)
        return CL_SUCCESS;
    if (!weft_driver_load_image(program->devices[index]->hardware->driver, build->code->slots, &error))
        return weft_context_refuse(program->context, CL_INVALID_BINARY, "cannot load an image: %s",
                                   error.text);
    program->devices[index]->hardware->loaded = program;
    build->status = CL_BUILD_SUCCESS;
    return CL_SUCCESS;
}

const struct weft_kernel_info *weft_slot_code_find_instances(const struct weft_code *code, const char *name,
                                                             uint32_t *slots) {
    const char *list = code->slots ? strstr(name, ":{") : NULL;
    const struct weft_kernel_info *found =
        list ? weft_kernel_named(code->binary, (struct weft_name){name, (size_t)(list - name)}) : NULL;
    if (!found)
        return NULL;
    struct weft_slot_place place = weft_slot_code_place(code, found);
    const struct weft_device_image *image = place.image;
    for (struct weft_name instance; weft_next_name(&list, ":{, }", &instance);) {
        uint32_t slot = 0;
        while (image->slots[slot].kernel != place.index || !weft_name_is(instance, image->slots[slot].name))
            if (++slot == image->slot_count)
                return NULL;
        *slots |= UINT32_C(1) << slot;
    }
    return found;
}

struct weft_slot_place weft_slot_code_place(const struct weft_code *code,
                                            const struct weft_kernel_info *kernel) {
    for (const struct weft_device_image *image = code->slots;; image = image->next) {
        assert(image);
        const struct weft_kernel_info *found =
            weft_kernel_named(image->binary, (struct weft_name){kernel->name, strlen(kernel->name)});
        if (found)
            return (struct weft_slot_place){image, (uint32_t)(found - image->binary->kernels)};
    }
}

const struct weft_slot_kernel *weft_slot_code_kernel(const struct weft_code *code,
                                                     const struct weft_kernel_info *kernel) {
    struct weft_slot_place place = weft_slot_code_place(code, kernel);
    return &place.image->kernels[place.index];
}

bool weft_slot_code_is_task(const struct weft_code *code, const struct weft_kernel_info *kernel) {
    return code->slots && !weft_slot_code_kernel(code, kernel)->takes_range;
}

static cl_int keep_only(struct weft_code *code, const char *names) {
    uint32_t chosen = 0;
    for (struct weft_name name; weft_next_name(&names, "; \t\r\n", &name);) {
        const struct weft_kernel_info *kernel = weft_kernel_named(code->binary, name);
        WEFT_REFUSE_IF(!kernel, CL_INVALID_VALUE, "the device has no built-in kernel \"%.*s\"; it has %s",
                       (int)MIN(name.length, 200), name.text, weft_code_list_kernels(code).text);
        chosen |= UINT32_C(1) << (kernel - code->binary->kernels);
    }
    struct weft_kernel_info *kept = (struct weft_kernel_info *)code->binary->kernels;
    code->parsed->kernel_count = (uint32_t)__builtin_popcount(chosen);
    for (uint32_t rest = chosen; rest; rest &= rest - 1)
        *kept++ = code->slots->binary->kernels[__builtin_ctz(rest)];
    return chosen ? CL_SUCCESS : WEFT_REFUSAL(CL_INVALID_VALUE, "kernel_names is empty");
}

cl_int weft_slot_code_choose_built_in(cl_program program, const char *names) {
    for (cl_uint i = 0; i < program->device_count; i++) {
        const struct weft_device_image *image = program->devices[i]->hardware->built_in;
        struct weft_program_build *build = &program->builds[i];
        WEFT_REFUSE_IF(!image, CL_INVALID_VALUE,
                       "device_list[%u] has no built-in kernels; a device that WEFT_DEVICES names as "
                       "sim:IMAGE has those of the image",
                       i);
        WEFT_TRY(weft_code_load(program->context, program->devices[i], image->file, image->file_bytes,
                                &build->code));
        WEFT_TRY(keep_only(build->code, names));
        build->status = CL_BUILD_SUCCESS;
    }
    return CL_SUCCESS;
}
