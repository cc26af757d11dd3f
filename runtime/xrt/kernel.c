/* Opens kernels by name, and tells about their arguments. */
#include "runtime/xrt/kernel.h"

#include "runtime/core/programs/slot_code.h"
#include "runtime/xrt/device.h"
#include "runtime/xrt/xclbin.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void destroy(void *object) {
    struct weft_xrt_kernel *kernel = object;
    if (kernel->model)
        weft_discard(kernel->model);
    if (kernel->spare_call)
        weft_discard(kernel->spare_call);
    free(kernel->spare_arguments);
    weft_drop(kernel->xclbin);
}

static const struct weft_class kernel_class = {
    .kind = WEFT_XRT_KERNEL, .bytes = sizeof(struct weft_xrt_kernel), .destroy = destroy};

/* Takes over `model`, which is NULL if memory ran out. */
static cl_int create(struct weft_xrt_device *device, struct weft_xrt_xclbin *xclbin, cl_kernel model,
                     struct weft_xrt_kernel **kernel) {
    *kernel = model ? weft_object_create(&kernel_class) : NULL;
    if (!*kernel) {
        if (model)
            weft_discard(model);
        return WEFT_NO_MEMORY("a kernel");
    }
    (*kernel)->device = device;
    (*kernel)->xclbin = weft_hold(xclbin);
    (*kernel)->model = model;
    (*kernel)->units = weft_compute_units_of(model);
    return CL_SUCCESS;
}

static cl_int refuse_name(const struct weft_device_image *image, const char *name) {
    struct weft_message list = {""};
    for (uint32_t i = 0; i < weft_xrt_count_units(image); i++) {
        struct weft_xrt_unit_info unit = weft_xrt_describe_unit(image, i);
        size_t length = strlen(list.text);
        snprintf(list.text + length, sizeof list.text - length, "%s%s:{%s}", i ? ", " : "", unit.kernel,
                 unit.instance);
    }
    return WEFT_REFUSAL(CL_INVALID_KERNEL_NAME, "the xclbin has no kernel \"%.200s\"; it has %s", name,
                        list.text);
}

static cl_int open_kernel(void *handle, const xuid_t uuid, const char *name, bool as_ip,
                          struct weft_xrt_kernel **kernel) {
    struct weft_xrt_device *device = NULL;
    struct weft_xrt_binding *binding = NULL;
    WEFT_TRY(weft_xrt_device_of(handle, &device));
    WEFT_TRY(weft_xrt_device_bind(device, uuid, &binding));
    WEFT_REFUSE_IF(!name, CL_INVALID_VALUE, "the kernel's name is null");
    const struct weft_device_image *image = binding->xclbin->image;
    const char *found = NULL;
    uint32_t slots = 0;
    for (uint32_t i = 0; i < weft_xrt_count_units(image); i++) {
        struct weft_xrt_unit_info unit = weft_xrt_describe_unit(image, i);
        if (weft_xrt_unit_has_name(&unit, name)) {
            found = unit.kernel;
            slots |= UINT32_C(1) << weft_compute_unit_at(image, i).slot;
        }
    }
    if (!found)
        return refuse_name(image, name);
    WEFT_REFUSE_IF(as_ip && __builtin_popcount(slots) > 1, CL_INVALID_KERNEL_NAME,
                   "\"%.200s\" has %d instances; choose one as KERNEL:{INSTANCE}", name,
                   __builtin_popcount(slots));
    cl_kernel model = NULL;
    WEFT_TRY(weft_kernel_create(binding->program, found, &model));
    model->slots = slots;
    return create(device, binding->xclbin, model, kernel);
}

int weft_xrt_kernel_open(void *device, const xuid_t uuid, const char *name, bool as_ip, void **kernel) {
    WEFT_XRT_RETURN(open_kernel(device, uuid, name, as_ip, (struct weft_xrt_kernel **)kernel));
}

cl_int weft_xrt_kernel_wrap(void *handle, cl_kernel original, struct weft_xrt_kernel **kernel) {
    struct weft_xrt_device *device = NULL;
    WEFT_TRY(weft_xrt_device_of(handle, &device));
    WEFT_XRT_REQUIRE(original, WEFT_KERNEL, "cl_kernel");
    const struct weft_device_image *image = original->code->slots;
    WEFT_REFUSE_IF(!image || !weft_kernel_info_for(original, device->queue->device), CL_INVALID_KERNEL,
                   "kernel %.200s is not from an xclbin that this device has", original->info->name);
    struct weft_xrt_xclbin *xclbin = NULL;
    WEFT_TRY(weft_xrt_xclbin_create(image->file, image->file_bytes, &xclbin));
    cl_int status = create(device, xclbin, weft_kernel_clone(original), kernel);
    weft_discard(xclbin);
    return status;
}

int weft_xrt_kernel_from_opencl(void *device, void *original, void **kernel) {
    WEFT_XRT_RETURN(weft_xrt_kernel_wrap(device, original, (struct weft_xrt_kernel **)kernel));
}

struct weft_compute_unit weft_xrt_first_unit(const struct weft_xrt_kernel *kernel) {
    return weft_compute_unit_at(kernel->xclbin->image, kernel->units.indices[0]);
}

static cl_int describe(const struct weft_xrt_kernel *kernel, struct weft_xrt_kernel_info *info) {
    WEFT_XRT_REQUIRE(kernel, WEFT_XRT_KERNEL, "kernel");
    *info = (struct weft_xrt_kernel_info){kernel->xclbin, kernel->model->info->name,
                                          kernel->model->info->argument_count, kernel->units.indices[0]};
    return CL_SUCCESS;
}

int weft_xrt_kernel_query(void *kernel, struct weft_xrt_kernel_info *info) {
    WEFT_XRT_RETURN(describe(kernel, info));
}

static const struct weft_xrt_kernel *kernel_behind(void *handle) {
    return weft_is(handle, WEFT_XRT_RUN) ? ((struct weft_xrt_run *)handle)->kernel : handle;
}

static cl_int describe_argument(const struct weft_xrt_kernel *kernel, int index,
                                struct weft_xrt_argument_info *info) {
    WEFT_XRT_REQUIRE(kernel, WEFT_XRT_KERNEL, "kernel");
    return weft_xrt_describe_argument(weft_xrt_first_unit(kernel), index, info);
}

int weft_xrt_kernel_argument(void *handle, int index, struct weft_xrt_argument_info *info) {
    WEFT_XRT_RETURN(describe_argument(kernel_behind(handle), index, info));
}

static cl_int find_argument(const struct weft_xrt_kernel *kernel, const char *name, int *index) {
    WEFT_XRT_REQUIRE(kernel, WEFT_XRT_KERNEL, "kernel");
    const struct weft_kernel_info *info = kernel->model->info;
    for (*index = 0; (uint32_t)*index < info->argument_count; ++*index)
        if (!strcmp(info->arguments[*index].name, name))
            return CL_SUCCESS;
    return WEFT_REFUSAL(CL_INVALID_ARG_INDEX, "kernel %.200s has no argument \"%.200s\"", info->name, name);
}

int weft_xrt_kernel_find_argument(void *handle, const char *name, int *index) {
    WEFT_XRT_RETURN(find_argument(kernel_behind(handle), name, index));
}
