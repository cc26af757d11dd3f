/* A scalar is cut to its register, or filled up with zeros. A buffer and its address stand for each other. */
#include "runtime/xrt/arguments.h"

#include "runtime/xrt/bo.h"
#include "runtime/xrt/kernel.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

#define ARGUMENT "argument %u (%.100s) of kernel %.200s"
#define NAMES(run, index) index, (run)->call->info->arguments[index].name, (run)->call->info->name

/* A pipeline from OpenCL C joins neighbouring bytes into words, as it takes a buffer to start with one. */
static cl_int set_bo(struct weft_xrt_run *run, uint32_t index, struct weft_xrt_bo *bo) {
    WEFT_REFUSE_IF(bo && bo->buffer->offset % sizeof(uint32_t) &&
                       weft_compute_unit_kernel(weft_xrt_first_unit(run->kernel))->is_pipeline,
                   CL_INVALID_ARG_VALUE, ARGUMENT " gets a part at offset %zu, which must be a multiple of 4",
                   NAMES(run, index), bo->buffer->offset);
    weft_kernel_set_argument(run->call, index, sizeof(cl_mem), bo ? bo->buffer : NULL);
    WEFT_XRT_REPLACE(&run->arguments[index].bo, bo);
    return CL_SUCCESS;
}

static cl_int set_address(struct weft_xrt_run *run, uint32_t index, const struct weft_xrt_value *value) {
    uint64_t address = 0;
    memcpy(&address, value->data, MIN(value->bytes, sizeof address));
    struct weft_xrt_bo *whole = weft_xrt_bo_at(run->kernel->device, address), *part = NULL;
    WEFT_REFUSE_IF(address && !whole, CL_INVALID_ARG_VALUE,
                   ARGUMENT " takes a buffer, and %#" PRIx64 " is not the address of one", NAMES(run, index),
                   address);
    if (!whole || address == whole->address)
        return set_bo(run, index, whole);
    size_t offset = address - whole->address;
    WEFT_TRY(weft_xrt_bo_part(whole, whole->buffer->bytes - offset, offset, &part));
    cl_int status = set_bo(run, index, part);
    weft_discard(part);
    return status;
}

static cl_int set_scalar(struct weft_xrt_run *run, uint32_t index, struct weft_xrt_value value) {
    const struct weft_argument *argument = &run->call->info->arguments[index];
    uint64_t address = 0;
    if (value.bo) {
        WEFT_REFUSE_IF(argument->bytes != sizeof address, CL_INVALID_ARG_VALUE,
                       ARGUMENT " takes a value of %u bytes, not a buffer", NAMES(run, index),
                       argument->bytes);
        WEFT_TRY(weft_xrt_bo_fix_address(value.bo, &address));
        value = (struct weft_xrt_value){NULL, &address, sizeof address};
    }
    uint32_t *words = &run->call->parameters[argument->word];
    memset(words, 0, argument->bytes);
    memcpy(words, value.data, MIN(value.bytes, argument->bytes));
    return CL_SUCCESS;
}

static cl_int set_argument(struct weft_xrt_run *run, uint32_t index, const struct weft_xrt_value *value) {
    const struct weft_argument *argument = &run->call->info->arguments[index];
    struct weft_xrt_bo *bo = value->bo;
    if (argument->type_qualifier & CL_KERNEL_ARG_TYPE_PIPE)
        return CL_SUCCESS;
    WEFT_REFUSE_IF(bo ? !weft_is(bo, WEFT_XRT_BO) : !value->data, CL_INVALID_ARG_VALUE,
                   "the buffer for " ARGUMENT " is empty, or has been freed", NAMES(run, index));
    WEFT_REFUSE_IF(bo && bo->device != run->kernel->device, CL_INVALID_ARG_VALUE,
                   "the buffer for " ARGUMENT " is another device's; import it first", NAMES(run, index));
    run->arguments[index].is_new = true;
    if (argument->kind == WEFT_ARGUMENT_VALUE)
        return set_scalar(run, index, *value);
    WEFT_REFUSE_IF(argument->kind != WEFT_ARGUMENT_BUFFER, CL_INVALID_OPERATION,
                   ARGUMENT " is of a kind that only OpenCL can set", NAMES(run, index));
    return bo ? set_bo(run, index, bo) : set_address(run, index, value);
}

cl_int weft_xrt_check_indices(const struct weft_xrt_run *run, int first, size_t count) {
    WEFT_XRT_REQUIRE(run, WEFT_XRT_RUN, "run");
    const struct weft_kernel_info *info = run->call->info;
    WEFT_REFUSE_IF(first < 0 || first + count > info->argument_count, CL_INVALID_ARG_INDEX,
                   "kernel %.200s has no argument %d; it has %u, counted from 0", info->name,
                   first < 0 ? first : first + (int)count - 1, info->argument_count);
    return CL_SUCCESS;
}

cl_int weft_xrt_set_arguments(struct weft_xrt_run *run, int first, const struct weft_xrt_value *values,
                              size_t count) {
    WEFT_TRY(weft_xrt_check_indices(run, first, count));
    for (uint32_t i = 0; i < count; i++)
        WEFT_TRY(set_argument(run, (uint32_t)first + i, &values[i]));
    return CL_SUCCESS;
}

int weft_xrt_run_set(void *run, int first, const struct weft_xrt_value *values, size_t count) {
    WEFT_XRT_RETURN(weft_xrt_set_arguments(run, first, values, count));
}
