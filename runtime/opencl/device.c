/* Finding and partitioning devices. */
#include "runtime/opencl/api.h"
#include "runtime/start.h"

#include <sys/param.h>

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    WEFT_ENTER();
    if (!weft_is_platform(platform))
        return CL_INVALID_PLATFORM;
    if (!weft_is_device_type(type))
        return CL_INVALID_DEVICE_TYPE;
    if (devices ? !num_entries : !num_devices)
        return CL_INVALID_VALUE;
    cl_device_id found[WEFT_MAX_DEVICES];
    cl_uint count = weft_platform_select(type, found);
    if (devices)
        memcpy(devices, found, MIN(count, num_entries) * sizeof(cl_device_id));
    if (num_devices)
        *num_devices = count;
    return count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

struct partition {
    cl_uint units[WEFT_LIMIT_UNITS];
    cl_uint count;
    size_t request_length;
};

static cl_int read_equally(const cl_device_partition_property *request, cl_uint units,
                           struct partition *plan) {
    if (request[1] <= 0 || request[2])
        return CL_INVALID_VALUE;
    if (request[1] > units)
        return CL_DEVICE_PARTITION_FAILED;
    while (plan->count < units / request[1])
        plan->units[plan->count++] = (cl_uint)request[1];
    plan->request_length = 3;
    return CL_SUCCESS;
}

static cl_int read_by_counts(const cl_device_partition_property *request, cl_uint units,
                             struct partition *plan) {
    const cl_device_partition_property *count = request + 1;
    for (; *count != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; count++) {
        if (*count < 0 || *count > units)
            return CL_INVALID_DEVICE_PARTITION_COUNT;
        plan->units[plan->count++] = (cl_uint)*count;
        units -= (cl_uint)*count;
    }
    if (!plan->count)
        return CL_INVALID_DEVICE_PARTITION_COUNT;
    plan->request_length = plan->count + 3;
    return count[1] ? CL_INVALID_VALUE : CL_SUCCESS;
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *out_devices, cl_uint *num_devices_ret) {
    WEFT_ENTER();
    if (!weft_is(device, WEFT_DEVICE))
        return CL_INVALID_DEVICE;
    struct partition plan = {.count = 0};
    cl_int status = CL_INVALID_VALUE;
    if (properties && properties[0] == CL_DEVICE_PARTITION_EQUALLY)
        status = read_equally(properties, weft_device_units(device), &plan);
    else if (properties && properties[0] == CL_DEVICE_PARTITION_BY_COUNTS)
        status = read_by_counts(properties, weft_device_units(device), &plan);
    if (status)
        return status;
    if (out_devices && num_devices < plan.count)
        return CL_INVALID_VALUE;
    if (num_devices_ret)
        *num_devices_ret = plan.count;
    if (!out_devices)
        return CL_SUCCESS;
    return weft_device_split(device, plan.units, plan.count, properties, plan.request_length, out_devices);
}

static bool is_root(cl_device_id device) {
    return weft_is(device, WEFT_DEVICE) && !device->parent;
}

cl_int clRetainDevice(cl_device_id device) {
    WEFT_ENTER();
    return is_root(device) || weft_retain(device, WEFT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}

cl_int clReleaseDevice(cl_device_id device) {
    WEFT_ENTER();
    return is_root(device) || weft_release(device, WEFT_DEVICE) ? CL_SUCCESS : CL_INVALID_DEVICE;
}
