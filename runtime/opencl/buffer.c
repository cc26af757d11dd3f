/* Buffers and sub-buffers. */
#include "runtime/opencl/api.h"

#include "runtime/core/memory/vitis.h"
#include "runtime/core/schedule/background.h"

enum {
    KERNEL_ACCESS = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY,
    HOST_ACCESS = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS,
    HOST_POINTER = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
    INTEL_BANK = 7 << 16, /* CL_CHANNEL_1_INTELFPGA to CL_CHANNEL_7_INTELFPGA; there is one bank */
};

static bool flags_are_valid(cl_mem_flags flags, cl_mem_flags allowed) {
    return !(flags & ~allowed) && __builtin_popcountll(flags & KERNEL_ACCESS) <= 1 &&
           __builtin_popcountll(flags & HOST_ACCESS) <= 1 &&
           (!(flags & CL_MEM_USE_HOST_PTR) || (flags & HOST_POINTER) == CL_MEM_USE_HOST_PTR);
}

static bool some_device_allows(cl_context context, size_t size) {
    for (cl_uint i = 0; i < context->device_count; i++)
        if (size <= weft_device_max_allocation(context->devices[i]))
            return true;
    return false;
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties *properties,
                                    cl_mem_flags flags, size_t size, void *host_ptr, cl_int *errcode_ret) {
    WEFT_ENTER();
    if (!weft_is(context, WEFT_CONTEXT))
        return weft_refuse(CL_INVALID_CONTEXT, errcode_ret);
    if (properties && properties[0])
        return weft_refuse(CL_INVALID_PROPERTY, errcode_ret);
    bool host_only = weft_vitis_unwrap(&flags, &host_ptr);
    if (!flags_are_valid(flags, KERNEL_ACCESS | HOST_ACCESS | HOST_POINTER | INTEL_BANK))
        return weft_refuse(CL_INVALID_VALUE, errcode_ret);
    if (!size || !some_device_allows(context, size))
        return weft_refuse(CL_INVALID_BUFFER_SIZE, errcode_ret);
    if (!host_ptr != !(flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)))
        return weft_refuse(CL_INVALID_HOST_PTR, errcode_ret);
    cl_mem buffer = weft_buffer_create(context, flags ? flags : CL_MEM_READ_WRITE, size, host_ptr, host_only);
    if (buffer)
        buffer->has_properties = properties;
    return weft_return_new(buffer, errcode_ret);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    return clCreateBufferWithProperties(context, NULL, flags, size, host_ptr, errcode_ret);
}

/* A sub-buffer may narrow its parent's access, but not widen it. */
static bool widens(cl_mem_flags flags, cl_mem_flags parent) {
    cl_mem_flags kernel_limit = parent & (CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY);
    cl_mem_flags host_limit = parent & HOST_ACCESS;
    return (kernel_limit && (flags & KERNEL_ACCESS & ~kernel_limit)) ||
           (host_limit && (flags & HOST_ACCESS & ~(host_limit | CL_MEM_HOST_NO_ACCESS)));
}

static cl_mem_flags inherit(cl_mem_flags flags, cl_mem_flags parent) {
    if (!(flags & KERNEL_ACCESS))
        flags |= parent & KERNEL_ACCESS;
    if (!(flags & HOST_ACCESS))
        flags |= parent & HOST_ACCESS;
    return flags | (parent & HOST_POINTER);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *info,
                         cl_int *errcode_ret) {
    WEFT_ENTER();
    const cl_buffer_region *region = info;
    if (!weft_is(buffer, WEFT_BUFFER) || buffer->parent)
        return weft_refuse(CL_INVALID_MEM_OBJECT, errcode_ret);
    if (!flags_are_valid(flags, KERNEL_ACCESS | HOST_ACCESS) || widens(flags, buffer->flags) ||
        type != CL_BUFFER_CREATE_TYPE_REGION || !region)
        return weft_refuse(CL_INVALID_VALUE, errcode_ret);
    if (!region->size)
        return weft_refuse(CL_INVALID_BUFFER_SIZE, errcode_ret);
    if (region->origin > buffer->bytes || region->size > buffer->bytes - region->origin)
        return weft_refuse(CL_INVALID_VALUE, errcode_ret);
    if (region->origin % WEFT_BASE_ALIGNMENT)
        return weft_refuse(CL_MISALIGNED_SUB_BUFFER_OFFSET, errcode_ret);
    return weft_return_new(
        weft_buffer_create_part(buffer, inherit(flags, buffer->flags), region->origin, region->size),
        errcode_ret);
}

cl_int clRetainMemObject(cl_mem buffer) {
    WEFT_ENTER();
    return weft_retain(buffer, WEFT_BUFFER) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int clReleaseMemObject(cl_mem buffer) {
    WEFT_ENTER();
    return weft_release(buffer, WEFT_BUFFER) ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

cl_int clSetMemObjectDestructorCallback(cl_mem buffer, weft_buffer_function notify, void *user_data) {
    WEFT_ENTER();
    if (!weft_is(buffer, WEFT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    if (!notify)
        return CL_INVALID_VALUE;
    if (!weft_background_start())
        return CL_OUT_OF_HOST_MEMORY;
    return weft_add_destructor(
        &(struct weft_callback){.on_buffer = notify, .subject = buffer, .user_data = user_data});
}

cl_int clGetMemObjectInfo(cl_mem buffer, cl_mem_info name, size_t size, void *value, size_t *size_ret) {
    WEFT_ENTER();
    if (!weft_is(buffer, WEFT_BUFFER))
        return CL_INVALID_MEM_OBJECT;
    void *host = buffer->flags & CL_MEM_USE_HOST_PTR ? buffer->storage->array + buffer->offset : NULL;
    const struct weft_answer answers[] = {
        WEFT_VALUE(CL_MEM_TYPE, cl_mem_object_type, CL_MEM_OBJECT_BUFFER),
        WEFT_VALUE(CL_MEM_FLAGS, cl_mem_flags, buffer->flags),
        WEFT_VALUE(CL_MEM_SIZE, size_t, buffer->bytes),
        WEFT_VALUE(CL_MEM_HOST_PTR, void *, host),
        WEFT_VALUE(CL_MEM_MAP_COUNT, cl_uint, buffer->map_count),
        WEFT_VALUE(CL_MEM_REFERENCE_COUNT, cl_uint, weft_reference_count(buffer)),
        WEFT_VALUE(CL_MEM_CONTEXT, cl_context, buffer->context),
        WEFT_VALUE(CL_MEM_ASSOCIATED_MEMOBJECT, cl_mem, buffer->parent),
        WEFT_VALUE(CL_MEM_OFFSET, size_t, buffer->offset),
        WEFT_VALUE(CL_MEM_USES_SVM_POINTER, cl_bool, CL_FALSE),
        {CL_MEM_PROPERTIES, &(cl_mem_properties){0}, buffer->has_properties ? sizeof(cl_mem_properties) : 0},
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}
