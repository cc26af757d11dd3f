/* XRT's C API for kernels and runs. */
#include "runtime/xrt/c_api.h"

#include <stdarg.h>
#include <string.h>

xrtKernelHandle xrtPLKernelOpen(xrtDeviceHandle device, const xuid_t uuid, const char *name) {
    void *kernel = NULL;
    return WEFT_TOLD(weft_xrt_kernel_open(device, uuid, name, false, &kernel)) ? NULL : kernel;
}

/* A device serves one process, so all access is exclusive. */
xrtKernelHandle xrtPLKernelOpenExclusive(xrtDeviceHandle device, const xuid_t uuid, const char *name) {
    return xrtPLKernelOpen(device, uuid, name);
}

int xrtKernelClose(xrtKernelHandle kernel) {
    return WEFT_TOLD(weft_xrt_release(kernel));
}

int xrtKernelArgGroupId(xrtKernelHandle kernel, int index) {
    struct weft_xrt_argument_info info;
    return WEFT_TOLD(weft_xrt_kernel_argument(kernel, index, &info)) ? -1 : info.bank;
}

uint32_t xrtKernelArgOffset(xrtKernelHandle kernel, int index) {
    struct weft_xrt_argument_info info;
    return WEFT_TOLD(weft_xrt_kernel_argument(kernel, index, &info)) ? UINT32_MAX : info.offset;
}

int xrtKernelReadRegister(xrtKernelHandle kernel, uint32_t offset, uint32_t *value) {
    return WEFT_TOLD(weft_xrt_kernel_read_register(kernel, offset, value));
}

int xrtKernelWriteRegister(xrtKernelHandle kernel, uint32_t offset, uint32_t value) {
    return WEFT_TOLD(weft_xrt_kernel_write_register(kernel, offset, value));
}

union scalar {
    uint32_t narrow;
    uint64_t wide;
    float single;
    double twice;
};

/* Only the kernel's description tells what the caller has passed. A value above 8 bytes comes by pointer. */
static struct weft_xrt_value take_value(const struct weft_xrt_argument_info *info, va_list *list,
                                        union scalar *scalar) {
    *scalar = (union scalar){.wide = 0};
    if (info->kind != WEFT_XRT_SCALAR)
        return (struct weft_xrt_value){va_arg(*list, void *), scalar, sizeof *scalar};
    if (info->bytes > sizeof *scalar)
        return (struct weft_xrt_value){NULL, va_arg(*list, const void *), info->bytes};
    if (!strcmp(info->type, "float"))
        scalar->single = (float)va_arg(*list, double);
    else if (!strcmp(info->type, "double"))
        scalar->twice = va_arg(*list, double);
    else if (info->bytes > sizeof scalar->narrow)
        scalar->wide = va_arg(*list, uint64_t);
    else
        scalar->narrow = va_arg(*list, unsigned);
    return (struct weft_xrt_value){NULL, scalar, sizeof *scalar};
}

static int set_one(void *run, int index, const struct weft_xrt_value *value) {
    return weft_xrt_run_set(run, index, value, 1);
}

static int pass_next(void *run, int index, va_list *list,
                     int (*pass)(void *, int, const struct weft_xrt_value *)) {
    struct weft_xrt_argument_info info;
    int result = weft_xrt_kernel_argument(run, index, &info);
    if (result)
        return result;
    union scalar scalar;
    struct weft_xrt_value value = take_value(&info, list, &scalar);
    return pass(run, index, &value);
}

xrtRunHandle xrtRunOpen(xrtKernelHandle kernel) {
    void *run = NULL;
    return WEFT_TOLD(weft_xrt_run_open(kernel, NULL, 0, NULL, &run)) ? NULL : run;
}

int xrtRunSetArg(xrtRunHandle run, int index, ...) {
    va_list list;
    va_start(list, index);
    int result = pass_next(run, index, &list, set_one);
    va_end(list);
    return WEFT_TOLD(result);
}

int xrtRunUpdateArg(xrtRunHandle run, int index, ...) {
    va_list list;
    va_start(list, index);
    int result = pass_next(run, index, &list, weft_xrt_run_update);
    va_end(list);
    return WEFT_TOLD(result);
}

int xrtRunStart(xrtRunHandle run) {
    return WEFT_TOLD(weft_xrt_run_start(run, &(struct weft_xrt_start){0}));
}

xrtRunHandle xrtKernelRun(xrtKernelHandle kernel, ...) {
    struct weft_xrt_kernel_info info;
    void *run = NULL;
    if (WEFT_TOLD(weft_xrt_kernel_query(kernel, &info)) ||
        WEFT_TOLD(weft_xrt_run_open(kernel, NULL, 0, NULL, &run)))
        return NULL;
    va_list list;
    va_start(list, kernel);
    int result = 0;
    for (uint32_t i = 0; !result && i < info.argument_count; i++)
        result = pass_next(run, (int)i, &list, set_one);
    va_end(list);
    if (!WEFT_TOLD(result ? result : weft_xrt_run_start(run, &(struct weft_xrt_start){0})))
        return run;
    weft_xrt_release(run);
    return NULL;
}

enum ert_cmd_state xrtRunWaitFor(xrtRunHandle run, unsigned int milliseconds) {
    enum ert_cmd_state state = ERT_CMD_STATE_ABORT;
    return WEFT_TOLD(weft_xrt_run_wait(run, milliseconds, &state)) ? ERT_CMD_STATE_ABORT : state;
}

enum ert_cmd_state xrtRunWait(xrtRunHandle run) {
    return xrtRunWaitFor(run, 0);
}

enum ert_cmd_state xrtRunState(xrtRunHandle run) {
    enum ert_cmd_state state = ERT_CMD_STATE_ABORT;
    return WEFT_TOLD(weft_xrt_run_poll(run, &state)) ? ERT_CMD_STATE_ABORT : state;
}

int xrtRunSetCallback(xrtRunHandle run, enum ert_cmd_state state,
                      void (*callback)(xrtRunHandle, enum ert_cmd_state, void *), void *data) {
    return WEFT_TOLD(weft_xrt_run_add_callback(run, state, callback, data, NULL));
}

int xrtRunClose(xrtRunHandle run) {
    return WEFT_TOLD(weft_xrt_release(run));
}
