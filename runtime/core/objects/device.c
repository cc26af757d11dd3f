/* Devices, sub-devices and the limits that follow from their shape. */
#include "runtime/core/objects/device.h"

#include "runtime/core/programs/built_in.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_GROUP = 256,
    LEAST_MAX_ALLOCATION = 128 << 20,
};

static void destroy(void *object) {
    cl_device_id device = object;
    weft_drop(device->parent);
}

static const struct weft_class device_class = {
    .kind = WEFT_DEVICE, .bytes = sizeof(struct _cl_device_id), .destroy = destroy};

static bool open_hardware(struct weft_hardware *hardware, const char *spec, struct weft_message *error) {
    hardware->spec = strdup(spec);
    if (!hardware->spec || !weft_built_in_open_driver(hardware, hardware->spec, error)) {
        free(hardware->spec);
        return false;
    }
    hardware->shape = weft_driver_shape(hardware->driver);
    TAILQ_INIT(&hardware->flushed);
    TAILQ_INIT(&hardware->admitted);
    TAILQ_INIT(&hardware->in_flight);
    for (int engine = 0; engine < WEFT_ENGINE_COUNT; engine++)
        TAILQ_INIT(&hardware->engines[engine].waiting);
    return true;
}

cl_device_id weft_device_open(const char *spec, unsigned index, struct weft_message *error) {
    weft_fail(error, "out of memory");
    cl_device_id device = weft_object_create(&device_class);
    if (!device)
        return NULL;
    device->hardware = calloc(1, sizeof *device->hardware);
    if (!device->hardware || !open_hardware(device->hardware, spec, error)) {
        free(device->hardware);
        return weft_discard(device);
    }
    device->hardware->index = index;
    device->unit_mask = (1U << device->hardware->shape->units) - 1;
    return device;
}

static uint32_t take_units(uint32_t *free_units, cl_uint count) {
    uint32_t before = *free_units;
    while (count--)
        *free_units &= *free_units - 1;
    return before & ~*free_units;
}

cl_int weft_device_split(cl_device_id parent, const cl_uint *units, cl_uint count,
                         const cl_device_partition_property *request, size_t request_length,
                         cl_device_id *parts) {
    uint32_t free_units = parent->unit_mask;
    for (cl_uint i = 0; i < count; i++) {
        cl_device_id part = weft_object_create(&device_class);
        if (!part) {
            while (i--)
                parts[i] = weft_discard(parts[i]);
            return CL_OUT_OF_HOST_MEMORY;
        }
        part->hardware = parent->hardware;
        part->parent = weft_hold(parent);
        part->unit_mask = take_units(&free_units, units[i]);
        part->partition_length = request_length;
        memcpy(part->partition, request, request_length * sizeof *request);
        parts[i] = part;
    }
    return CL_SUCCESS;
}

cl_uint weft_device_units(cl_device_id device) {
    return (cl_uint)__builtin_popcount(device->unit_mask);
}

size_t weft_device_max_group(cl_device_id device) {
    const struct weft_device_shape *shape = device->hardware->shape;
    return MIN(MAX_GROUP, shape->lanes * shape->warps);
}

cl_ulong weft_device_max_allocation(cl_device_id device) {
    cl_ulong memory = device->hardware->shape->memory_bytes;
    return memory > LEAST_MAX_ALLOCATION ? MAX(memory / 4, LEAST_MAX_ALLOCATION) : memory / 2;
}

cl_ulong weft_device_nanoseconds(cl_device_id device, uint64_t cycles) {
    uint64_t khz = device->hardware->shape->clock_khz;
    return cycles / khz * 1000000 + cycles % khz * 1000000 / khz;
}

int weft_device_find(cl_device_id device, const cl_device_id *devices, cl_uint count) {
    for (; device; device = device->parent)
        for (cl_uint i = 0; i < count; i++)
            if (devices[i] == device)
                return (int)i;
    return -1;
}
