/* Makes buffer objects, their parts and their imports, and gives their addresses. */
#include "runtime/xrt/bo.h"

#include "runtime/core/enqueue/wait.h"
#include "runtime/core/memory/exports.h"
#include "runtime/xrt/device.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    KNOWN_FLAGS = XRT_BO_FLAGS_MEMIDX_MASK | XRT_BO_FLAGS_CACHEABLE | XRT_BO_FLAGS_DEV_ONLY |
                  XRT_BO_FLAGS_HOST_ONLY | XRT_BO_FLAGS_P2P,
};

static bool is_idle(void *buffer) {
    return !((cl_mem)buffer)->users;
}

/* The host's copy is about to be freed, here or by the program. */
static void abandon(void *object) {
    struct weft_xrt_bo *bo = object;
    if (bo->transfer)
        weft_xrt_await(bo->transfer, 0);
    if (weft_xrt_bo_is_one_memory(bo) && (bo->buffer->flags & CL_MEM_USE_HOST_PTR) && !is_idle(bo->buffer))
        weft_wait_if_possible(is_idle, bo->buffer);
}

static void destroy(void *object) {
    struct weft_xrt_bo *bo = object;
    if (!bo->whole)
        LIST_REMOVE(bo, link);
    weft_drop(bo->transfer);
    weft_drop(bo->run);
    weft_drop(bo->buffer);
    weft_drop(bo->whole);
    free(bo->owned);
}

static const struct weft_class bo_class = {
    .kind = WEFT_XRT_BO, .bytes = sizeof(struct weft_xrt_bo), .abandon = abandon, .destroy = destroy};

/* A buffer that the core keeps alike with an array is one memory. */
cl_int weft_xrt_bo_wrap(struct weft_xrt_device *device, cl_mem buffer, struct weft_xrt_bo **bo) {
    *bo = weft_object_create(&bo_class);
    if (!*bo)
        return WEFT_NO_MEMORY("a buffer");
    (*bo)->device = device;
    (*bo)->buffer = weft_hold(buffer);
    LIST_INSERT_HEAD(&device->unaddressed, *bo, link);
    if (buffer->storage->array) {
        (*bo)->host = buffer->storage->array + buffer->offset;
        (*bo)->flags = XRT_BO_FLAGS_HOST_ONLY;
    }
    return CL_SUCCESS;
}

/* Takes over a buffer that has just been made, or NULL. */
static cl_int wrap_new(struct weft_xrt_device *device, cl_mem buffer, struct weft_xrt_bo **bo) {
    if (!buffer)
        return WEFT_NO_MEMORY("a buffer");
    cl_int status = weft_xrt_bo_wrap(device, buffer, bo);
    weft_discard(buffer);
    return status;
}

static cl_int create(void *handle, void *host, size_t bytes, uint64_t flags, uint32_t bank,
                     struct weft_xrt_bo **bo) {
    struct weft_xrt_device *device = NULL;
    WEFT_TRY(weft_xrt_device_of(handle, &device));
    cl_ulong most = weft_device_max_allocation(device->queue->device);
    WEFT_REFUSE_IF(!bytes, CL_INVALID_BUFFER_SIZE, "the size is 0");
    WEFT_REFUSE_IF(bytes > most, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                   "the size is %zu bytes, and the device's largest buffer has %" PRIu64, bytes, most);
    WEFT_REFUSE_IF(flags & ~(uint64_t)KNOWN_FLAGS, CL_INVALID_OPERATION,
                   "Weft does not support the flags %#" PRIx64
                   ", only cacheable, device_only, host_only and p2p",
                   flags & ~(uint64_t)KNOWN_FLAGS);
    bool is_one_memory = flags & (XRT_BO_FLAGS_HOST_ONLY | XRT_BO_FLAGS_P2P);
    WEFT_REFUSE_IF((flags & XRT_BO_FLAGS_DEV_ONLY) && (host || is_one_memory), CL_INVALID_VALUE,
                   "a device_only buffer cannot have memory of the host's");
    cl_mem_flags use = host && is_one_memory ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE;
    WEFT_TRY(
        wrap_new(device, weft_buffer_create(device->queue->context, use, bytes, host, is_one_memory), bo));
    (*bo)->flags = flags & ~XRT_BO_FLAGS_MEMIDX_MASK;
    (*bo)->buffer->storage->bank = bank & XRT_BO_FLAGS_MEMIDX_MASK;
    if (host)
        (*bo)->host = host;
    return CL_SUCCESS;
}

int weft_xrt_bo_create(void *device, void *host, size_t bytes, uint64_t flags, uint32_t bank, void **bo) {
    WEFT_XRT_RETURN(create(device, host, bytes, flags, bank, (struct weft_xrt_bo **)bo));
}

cl_int weft_xrt_bo_check_range(const struct weft_xrt_bo *bo, size_t bytes, size_t offset) {
    WEFT_XRT_REQUIRE(bo, WEFT_XRT_BO, "buffer");
    WEFT_REFUSE_IF(offset > bo->buffer->bytes || bytes > bo->buffer->bytes - offset, CL_INVALID_VALUE,
                   "%zu bytes at offset %zu do not fit in a buffer of %zu bytes", bytes, offset,
                   bo->buffer->bytes);
    return CL_SUCCESS;
}

cl_int weft_xrt_bo_part(struct weft_xrt_bo *parent, size_t bytes, size_t offset, struct weft_xrt_bo **bo) {
    WEFT_TRY(weft_xrt_bo_check_range(parent, bytes, offset));
    WEFT_REFUSE_IF(!bytes, CL_INVALID_BUFFER_SIZE, "the size is 0");
    struct weft_xrt_bo *whole = weft_xrt_whole_of(parent);
    offset += parent->buffer->offset - whole->buffer->offset;
    WEFT_TRY(wrap_new(whole->device,
                      weft_buffer_create_part(whole->buffer, whole->buffer->flags, offset, bytes), bo));
    LIST_REMOVE(*bo, link);
    (*bo)->whole = weft_hold(whole);
    (*bo)->flags = whole->flags;
    return CL_SUCCESS;
}

int weft_xrt_bo_create_part(void *parent, size_t bytes, size_t offset, void **bo) {
    WEFT_XRT_RETURN(weft_xrt_bo_part(parent, bytes, offset, (struct weft_xrt_bo **)bo));
}

static cl_int export_bo(const struct weft_xrt_bo *bo, int *descriptor) {
    WEFT_XRT_REQUIRE(bo, WEFT_XRT_BO, "buffer");
    return weft_buffer_export(bo->buffer, descriptor);
}

int weft_xrt_bo_export(void *bo, int32_t *descriptor) {
    WEFT_XRT_RETURN(export_bo(bo, descriptor));
}

static cl_int import_bo(void *handle, int descriptor, struct weft_xrt_bo **bo) {
    struct weft_xrt_device *device = NULL;
    cl_mem original = NULL;
    WEFT_TRY(weft_xrt_device_of(handle, &device));
    WEFT_TRY(weft_buffer_find_export(descriptor, &original));
    return wrap_new(device, weft_buffer_import(device->queue->context, original), bo);
}

int weft_xrt_bo_import(void *device, int32_t descriptor, void **bo) {
    WEFT_XRT_RETURN(import_bo(device, descriptor, (struct weft_xrt_bo **)bo));
}

static cl_int from_opencl(void *handle, cl_mem buffer, struct weft_xrt_bo **bo) {
    struct weft_xrt_device *device = NULL;
    WEFT_TRY(weft_xrt_device_of(handle, &device));
    WEFT_XRT_REQUIRE(buffer, WEFT_BUFFER, "cl_mem");
    WEFT_REFUSE_IF(!weft_context_has(buffer->context, handle), CL_INVALID_DEVICE,
                   "the device is not one of the buffer's context");
    return weft_xrt_bo_wrap(device, buffer, bo);
}

int weft_xrt_bo_from_opencl(void *device, void *buffer, void **bo) {
    WEFT_XRT_RETURN(from_opencl(device, buffer, (struct weft_xrt_bo **)bo));
}

static cl_int describe(const struct weft_xrt_bo *bo, struct weft_xrt_bo_info *info) {
    WEFT_XRT_REQUIRE(bo, WEFT_XRT_BO, "buffer");
    *info = (struct weft_xrt_bo_info){bo->buffer->bytes, bo->flags, bo->buffer->storage->bank};
    return CL_SUCCESS;
}

int weft_xrt_bo_query(void *bo, struct weft_xrt_bo_info *info) {
    WEFT_XRT_RETURN(describe(bo, info));
}

cl_int weft_xrt_bo_fix_address(struct weft_xrt_bo *bo, uint64_t *address) {
    WEFT_XRT_REQUIRE(bo, WEFT_XRT_BO, "buffer");
    struct weft_xrt_bo *whole = weft_xrt_whole_of(bo);
    if (!whole->address) {
        WEFT_TRY(weft_buffer_fix_address(whole->buffer, bo->device->queue->device, address));
        whole->address = *address;
        LIST_REMOVE(whole, link);
        LIST_INSERT_HEAD(&bo->device->addressed, whole, link);
    }
    *address = whole->address + (bo->buffer->offset - whole->buffer->offset);
    return CL_SUCCESS;
}

int weft_xrt_bo_address(void *bo, uint64_t *address) {
    WEFT_XRT_RETURN(weft_xrt_bo_fix_address(bo, address));
}

struct weft_xrt_bo *weft_xrt_bo_at(const struct weft_xrt_device *device, uint64_t address) {
    struct weft_xrt_bo *bo = LIST_FIRST(&device->addressed);
    while (bo && address - bo->address >= bo->buffer->bytes)
        bo = LIST_NEXT(bo, link);
    return bo;
}

cl_int weft_xrt_bo_reserve_host(struct weft_xrt_bo *bo) {
    WEFT_REFUSE_IF(bo->flags & XRT_BO_FLAGS_DEV_ONLY, CL_INVALID_VALUE,
                   "a device_only buffer has no copy on the host; use read, write or copy");
    if (bo->host)
        return CL_SUCCESS;
    if (bo->whole) {
        WEFT_TRY(weft_xrt_bo_reserve_host(bo->whole));
        bo->host = bo->whole->host + (bo->buffer->offset - bo->whole->buffer->offset);
    } else {
        bo->host = weft_allocate_pages(&bo->owned, bo->buffer->bytes);
    }
    return bo->host ? CL_SUCCESS : WEFT_NO_MEMORY("a buffer of %zu bytes", bo->buffer->bytes);
}

static cl_int map(struct weft_xrt_bo *bo, void **host) {
    WEFT_XRT_REQUIRE(bo, WEFT_XRT_BO, "buffer");
    WEFT_TRY(weft_xrt_bo_reserve_host(bo));
    *host = bo->host;
    return CL_SUCCESS;
}

int weft_xrt_bo_map(void *bo, void **host) {
    WEFT_XRT_RETURN(map(bo, host));
}
