/* Lists the kernels of a program and a device's built-in ones, and describes a kernel's argument. */
#include "runtime/opencl/kernel_names.h"

#include <stdio.h>

cl_int weft_reply_kernel_names(const struct weft_binary *binary, struct weft_query query) {
    size_t bytes = binary->kernel_count ? 0 : 1;
    for (uint32_t i = 0; i < binary->kernel_count; i++)
        bytes += strlen(binary->kernels[i].name) + 1;
    cl_int status = weft_reply(query, NULL, bytes);
    char *end = query.value;
    if (status || !end)
        return status;
    *end = '\0';
    for (uint32_t i = 0; i < binary->kernel_count; i++)
        end = stpcpy(stpcpy(end, i ? ";" : ""), binary->kernels[i].name);
    return CL_SUCCESS;
}

cl_int weft_reply_built_in(cl_device_id device, struct weft_query query) {
    static const struct weft_binary none = {0};
    const struct weft_binary *binary =
        device->hardware->built_in ? device->hardware->built_in->binary : &none;
    if (query.name == CL_DEVICE_BUILT_IN_KERNELS)
        return weft_reply_kernel_names(binary, query);
    cl_name_version kernels[WEFT_LIMIT_SLOTS] = {0};
    for (uint32_t i = 0; i < binary->kernel_count; i++) {
        kernels[i].version = CL_MAKE_VERSION(1, 0, 0);
        snprintf(kernels[i].name, sizeof kernels[i].name, "%s", binary->kernels[i].name);
    }
    return weft_reply(query, kernels, binary->kernel_count * sizeof *kernels);
}

struct weft_message weft_describe_argument(const struct weft_kernel_info *kernel, cl_uint index) {
    const struct weft_argument *argument = &kernel->arguments[index];
    return weft_compose("argument %u (%.100s %.100s) of kernel %.200s", index, argument->type_name,
                        argument->name, kernel->name);
}
