/* The functions of cl_ext_xilinx.h. Programs call them past the ICD loader and its log, so each says on
   standard error why it fails. */
#include "runtime/opencl/api.h"

#include "base/status_line.h"
#include "runtime/compute_units.h"
#include "runtime/core/memory/exports.h"

#include <CL/cl_ext_xilinx.h>

#define ENTER()                                                                                              \
    WEFT_ENTER();                                                                                            \
    weft_refusals_are_kept = true

static cl_int tell(const char *function, cl_int status) {
    if (status)
        weft_warn("%s: %s", function, weft_last_refusal.sentence);
    return status;
}

static cl_int describe_unit(cl_kernel kernel, cl_uint position, struct weft_query query) {
    WEFT_REQUIRE(kernel, WEFT_KERNEL, "kernel");
    struct weft_compute_units units = weft_compute_units_of(kernel);
    WEFT_REFUSE_IF(position >= units.count, CL_INVALID_VALUE,
                   "cu_id is %u, but kernel %.200s has %u compute units", position, kernel->info->name,
                   units.count);
    struct weft_compute_unit unit = weft_compute_unit_at(kernel->code->slots, units.indices[position]);
    cl_ulong banks[WEFT_DEVICE_IMAGE_MOST_PAIRS];
    size_t buffers = 0;
    for (uint32_t i = 0; i < kernel->info->argument_count && buffers < WEFT_COUNT(banks); i++) {
        const struct weft_argument *argument = &kernel->info->arguments[i];
        if (argument->kind == WEFT_ARGUMENT_BUFFER && !(argument->type_qualifier & CL_KERNEL_ARG_TYPE_PIPE))
            banks[buffers++] = (cl_ulong)1 << weft_compute_unit_bank(unit, i) % 64;
    }
    const struct weft_answer answers[] = {
        WEFT_TEXT(XCL_COMPUTE_UNIT_NAME, unit.image->slots[unit.slot].name),
        WEFT_VALUE(XCL_COMPUTE_UNIT_INDEX, cl_uint, units.indices[position]),
        {XCL_COMPUTE_UNIT_CONNECTIONS, banks, buffers * sizeof *banks},
        WEFT_VALUE(XCL_COMPUTE_UNIT_BASE_ADDRESS, size_t, units.base_addresses[position]),
    };
    return WEFT_LOOK_UP(query, answers);
}

WEFT_EXPORTED cl_int xclGetComputeUnitInfo(cl_kernel kernel, cl_uint cu_id, xcl_compute_unit_info param_name,
                                           size_t param_value_size, void *param_value,
                                           size_t *param_value_size_ret) {
    ENTER();
    struct weft_query query = {param_name, param_value_size, param_value, param_value_size_ret};
    return tell(__func__, describe_unit(kernel, cu_id, query));
}

static cl_int check_device(cl_context context, cl_device_id device) {
    WEFT_REQUIRE(device, WEFT_DEVICE, "device");
    WEFT_REFUSE_IF(!weft_context_has(context, device), CL_INVALID_DEVICE,
                   "device is not one of the context's");
    return CL_SUCCESS;
}

static cl_int find_address(cl_mem buffer, cl_device_id device, size_t size, void *address) {
    WEFT_REQUIRE(buffer, WEFT_BUFFER, "mem");
    WEFT_TRY(check_device(buffer->context, device));
    WEFT_REFUSE_IF(!address || size != sizeof(cl_ulong), CL_INVALID_VALUE, "address must point to 8 bytes");
    return weft_buffer_fix_address(buffer, device, address);
}

WEFT_EXPORTED cl_int xclGetMemObjDeviceAddress(cl_mem mem, cl_device_id device, size_t size, void *address) {
    ENTER();
    return tell(__func__, find_address(mem, device, size, address));
}

static cl_int export_buffer(cl_mem buffer, int *descriptor) {
    WEFT_REQUIRE(buffer, WEFT_BUFFER, "mem");
    WEFT_REFUSE_IF(!descriptor, CL_INVALID_VALUE, "fd is NULL");
    return weft_buffer_export(buffer, descriptor);
}

WEFT_EXPORTED cl_int xclGetMemObjectFd(cl_mem mem, int *fd) {
    ENTER();
    return tell(__func__, export_buffer(mem, fd));
}

static cl_int import_buffer(cl_context context, cl_device_id device, int descriptor, cl_mem *buffer) {
    WEFT_REQUIRE(context, WEFT_CONTEXT, "context");
    WEFT_TRY(check_device(context, device));
    WEFT_REFUSE_IF(!buffer, CL_INVALID_VALUE, "mem is NULL");
    cl_mem original = NULL;
    WEFT_TRY(weft_buffer_find_export(descriptor, &original));
    *buffer = weft_buffer_import(context, original);
    return *buffer ? CL_SUCCESS : WEFT_NO_MEMORY("a buffer");
}

/* The buffer keeps the flags that it was made with. */
WEFT_EXPORTED cl_int xclGetMemObjectFromFd(cl_context context, cl_device_id device, cl_mem_flags flags,
                                           int fd, cl_mem *mem) {
    (void)flags;
    ENTER();
    return tell(__func__, import_buffer(context, device, fd, mem));
}

WEFT_EXPORTED struct xrt_device *xclGetXrtDevice(cl_device_id device, cl_int *errcode_ret) {
    ENTER();
    cl_int status = tell(__func__, weft_check_handle(device, WEFT_DEVICE, "device"));
    return weft_return(status ? NULL : weft_platform.devices[device->hardware->index], status, errcode_ret);
}

static cl_int refuse_stream(const char *function, cl_int *errcode_ret) {
    ENTER();
    cl_int status = WEFT_REFUSAL(CL_INVALID_OPERATION,
                                 "Weft does not support streams between the host and a kernel; use a buffer");
    weft_refuse(status, errcode_ret);
    return tell(function, status);
}

WEFT_EXPORTED cl_stream clCreateStream(cl_device_id device, cl_stream_flags flags,
                                       cl_stream_attributes attributes, cl_mem_ext_ptr_t *ext,
                                       cl_int *errcode_ret) {
    (void)device, (void)flags, (void)attributes, (void)ext;
    refuse_stream(__func__, errcode_ret);
    return NULL;
}

WEFT_EXPORTED cl_int clReleaseStream(cl_stream stream) {
    (void)stream;
    return refuse_stream(__func__, NULL);
}

WEFT_EXPORTED cl_int clReadStream(cl_stream stream, void *ptr, size_t size, cl_stream_xfer_req *request,
                                  cl_int *errcode_ret) {
    (void)stream, (void)ptr, (void)size, (void)request;
    return refuse_stream(__func__, errcode_ret);
}

WEFT_EXPORTED cl_int clWriteStream(cl_stream stream, const void *ptr, size_t size,
                                   cl_stream_xfer_req *request, cl_int *errcode_ret) {
    (void)stream, (void)ptr, (void)size, (void)request;
    return refuse_stream(__func__, errcode_ret);
}

WEFT_EXPORTED cl_int clPollStreams(cl_device_id device, cl_streams_poll_req_completions *completions,
                                   cl_int least, cl_int most, cl_int *count, cl_int timeout,
                                   cl_int *errcode_ret) {
    (void)device, (void)completions, (void)least, (void)most, (void)timeout;
    if (count)
        *count = 0;
    return refuse_stream(__func__, errcode_ret);
}
