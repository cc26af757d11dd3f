/* The entry points that find devices, and split them into sub-devices. */
#include "runtime/opencl/api.h"

#include "runtime/start.h"

#include <inttypes.h>
#include <sys/param.h>

#define NAMES(types) weft_flag_names(WEFT_DEVICE_TYPES, types).text

cl_int weft_check_device_type(cl_device_type type) {
    const cl_device_type known = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                 CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
    WEFT_REFUSE_IF(!type, CL_INVALID_DEVICE_TYPE, "device_type is 0");
    WEFT_REFUSE_IF((type & ~known) && (type & CL_DEVICE_TYPE_ALL) != CL_DEVICE_TYPE_ALL,
                   CL_INVALID_DEVICE_TYPE, "device_type has %s, which is no type of device",
                   NAMES(type & ~known));
    return CL_SUCCESS;
}

cl_int weft_find_devices(cl_device_type type, cl_device_id devices[WEFT_MAX_DEVICES], cl_uint *count) {
    *count = weft_platform_select(type, devices);
    WEFT_REFUSE_IF(!weft_platform.device_count, CL_DEVICE_NOT_FOUND,
                   "no device could be opened, for the reason given above");
    WEFT_REFUSE_IF(!*count, CL_DEVICE_NOT_FOUND,
                   "device_type is %s, but Weft's devices are %s; WEFT_DEVICE_TYPE can make them gpu, cpu or "
                   "accelerator",
                   NAMES(type), NAMES(weft_platform.device_type));
    return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    WEFT_ENTER();
    WEFT_TRY(weft_check_platform(platform));
    WEFT_TRY(weft_check_device_type(type));
    WEFT_REFUSE_IF(devices && !num_entries, CL_INVALID_VALUE, "num_entries is 0, but devices is not NULL");
    WEFT_REFUSE_IF(!devices && !num_devices, CL_INVALID_VALUE, "devices and num_devices are both NULL");
    cl_device_id found[WEFT_MAX_DEVICES];
    cl_uint count = 0;
    cl_int status = weft_find_devices(type, found, &count);
    if (devices)
        memcpy(devices, found, MIN(count, num_entries) * sizeof(cl_device_id));
    if (num_devices)
        *num_devices = count;
    return status;
}

struct partition {
    cl_uint units[WEFT_LIMIT_UNITS];
    cl_uint count;
    size_t request_length;
};

static cl_int read_equally(const cl_device_partition_property *request, cl_uint units,
                           struct partition *plan) {
    WEFT_REFUSE_IF(request[1] <= 0, CL_INVALID_VALUE,
                   "CL_DEVICE_PARTITION_EQUALLY asks for %" PRIdPTR " compute units in each part",
                   request[1]);
    WEFT_REFUSE_IF(request[2], CL_INVALID_VALUE,
                   "properties[2] is %" PRIdPTR ", not the 0 that ends the list", request[2]);
    WEFT_REFUSE_IF(request[1] > units, CL_DEVICE_PARTITION_FAILED,
                   "each part is to have %" PRIdPTR " compute units, but the device has %u", request[1],
                   units);
    while (plan->count < units / request[1])
        plan->units[plan->count++] = (cl_uint)request[1];
    plan->request_length = 3;
    return CL_SUCCESS;
}

static cl_int read_by_counts(const cl_device_partition_property *request, cl_uint units,
                             struct partition *plan) {
    const cl_device_partition_property *count = request + 1;
    for (; *count != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; count++) {
        WEFT_REFUSE_IF(*count < 0, CL_INVALID_DEVICE_PARTITION_COUNT,
                       "part %u is to have %" PRIdPTR " compute units", plan->count, *count);
        WEFT_REFUSE_IF(*count > units, CL_INVALID_DEVICE_PARTITION_COUNT,
                       "part %u is to have %" PRIdPTR " compute units, but the device has %u left",
                       plan->count, *count, units);
        plan->units[plan->count++] = (cl_uint)*count;
        units -= (cl_uint)*count;
    }
    WEFT_REFUSE_IF(!plan->count, CL_INVALID_DEVICE_PARTITION_COUNT,
                   "no count follows CL_DEVICE_PARTITION_BY_COUNTS");
    plan->request_length = plan->count + 3;
    WEFT_REFUSE_IF(count[1], CL_INVALID_VALUE, "properties[%u] is %" PRIdPTR ", not the 0 that ends the list",
                   plan->count + 2, count[1]);
    return CL_SUCCESS;
}

cl_int clCreateSubDevices(cl_device_id device, const cl_device_partition_property *properties,
                          cl_uint num_devices, cl_device_id *out_devices, cl_uint *num_devices_ret) {
    WEFT_ENTER();
    WEFT_REQUIRE(device, WEFT_DEVICE, "device");
    WEFT_REFUSE_IF(!properties, CL_INVALID_VALUE, "properties is NULL");
    bool is_equal = properties[0] == CL_DEVICE_PARTITION_EQUALLY;
    WEFT_REFUSE_IF(!is_equal && properties[0] != CL_DEVICE_PARTITION_BY_COUNTS, CL_INVALID_VALUE,
                   "properties[0] is %s, not CL_DEVICE_PARTITION_EQUALLY or CL_DEVICE_PARTITION_BY_COUNTS",
                   weft_constant_name(properties[0]).text);
    struct partition plan = {.count = 0};
    WEFT_TRY((is_equal ? read_equally : read_by_counts)(properties, weft_device_units(device), &plan));
    WEFT_REFUSE_IF(out_devices && num_devices < plan.count, CL_INVALID_VALUE,
                   "num_devices is %u, but the partition makes %u", num_devices, plan.count);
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
    return is_root(device) ? CL_SUCCESS : weft_retain_handle(device, WEFT_DEVICE, "device");
}

cl_int clReleaseDevice(cl_device_id device) {
    WEFT_ENTER();
    return is_root(device) ? CL_SUCCESS : weft_release_handle(device, WEFT_DEVICE, "device");
}
