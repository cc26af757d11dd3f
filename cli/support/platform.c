/* Points the ICD loader at Weft, and reads its devices' properties. */
#include "cli/support/platform.h"

#include "base/paths.h"
#include "cli/support/command.h"
#include "cli/support/files.h"

#include <CL/cl_ext_weft.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_DEVICES = 256
};

/* It does not once the installation has been moved, and one in /usr has no such file. */
static bool vendor_file_names(const char *library) {
    char *path = need_memory(weft_own_path("icd/weft.icd"));
    struct weft_writer file = {0};
    bool is_named = weft_read_file(path, 1, &file, NULL) &&
                    files_are_same(strsep(&(char *){(char *)file.data}, "\n"), library);
    free(file.data);
    free(path);
    return is_named;
}

/* Every loader takes a folder of vendor files. Without one, ocl-icd takes the library in the same variable,
   and Khronos's loader in another. */
static bool point_loader_at(const char *library, const char *folder) {
    unsetenv("OCL_ICD_DEFAULT_PLATFORM");
    if (vendor_file_names(library))
        return setenv("OCL_ICD_VENDORS", folder, true) == 0 && unsetenv("OCL_ICD_FILENAMES") == 0;
    return setenv("OCL_ICD_VENDORS", library, true) == 0 && setenv("OCL_ICD_FILENAMES", library, true) == 0;
}

bool platform_select(void) {
    char *library = weft_own_path("lib/libweft.so"), *folder = weft_own_path("icd/");
    bool selected = library && folder && access(library, R_OK) == 0 && point_loader_at(library, folder);
    if (!selected)
        command_fail("cannot use Weft's library %s: %s", library ? library : "", strerror(errno));
    free(library);
    free(folder);
    return selected;
}

static json_t *query_number(cl_device_id device, cl_device_info query) {
    union {
        cl_uint narrow;
        cl_ulong wide;
    } number;
    size_t bytes;
    if (clGetDeviceInfo(device, query, sizeof number, &number, &bytes) != CL_SUCCESS)
        return NULL;
    return json_integer((json_int_t)(bytes == sizeof number.narrow ? number.narrow : number.wide));
}

static json_t *query_flag(cl_device_id device, cl_device_info query) {
    cl_bool flag;
    return clGetDeviceInfo(device, query, sizeof flag, &flag, NULL) == CL_SUCCESS ? json_boolean(flag) : NULL;
}

static json_t *query_text(cl_device_id device, cl_device_info query) {
    size_t bytes;
    if (clGetDeviceInfo(device, query, 0, NULL, &bytes) != CL_SUCCESS)
        return NULL;
    char *text = calloc(bytes + 1, 1);
    bool read = text && clGetDeviceInfo(device, query, bytes, text, NULL) == CL_SUCCESS;
    json_t *string = read ? json_string_nocheck(text) : NULL;
    free(text);
    return string;
}

/* Splits at spaces and semicolons. */
static json_t *query_names(cl_device_id device, cl_device_info query) {
    json_auto_t *text = query_text(device, query);
    json_t *names = text ? json_array() : NULL;
    for (const char *rest = json_string_value(text); names && *(rest += strspn(rest, " ;"));) {
        size_t length = strcspn(rest, " ;");
        if (json_array_append_new(names, json_stringn(rest, length)) != 0) {
            json_decref(names);
            return NULL;
        }
        rest += length;
    }
    return names;
}

static const struct property {
    const char *key;
    json_t *(*read)(cl_device_id device, cl_device_info query);
    cl_device_info query;
} properties[] = {
    {"device", query_text, CL_DEVICE_SPEC_WEFT},
    {"name", query_text, CL_DEVICE_NAME},
    {"version", query_text, CL_DEVICE_VERSION},
    {"simulated", query_flag, CL_DEVICE_SIMULATED_WEFT},
    {"compute_units", query_number, CL_DEVICE_MAX_COMPUTE_UNITS},
    {"lanes", query_number, CL_DEVICE_LANES_WEFT},
    {"warps", query_number, CL_DEVICE_WARPS_WEFT},
    {"clock_mhz", query_number, CL_DEVICE_MAX_CLOCK_FREQUENCY},
    {"global_memory_bytes", query_number, CL_DEVICE_GLOBAL_MEM_SIZE},
    {"max_allocation_bytes", query_number, CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {"local_memory_bytes", query_number, CL_DEVICE_LOCAL_MEM_SIZE},
    {"max_work_group_size", query_number, CL_DEVICE_MAX_WORK_GROUP_SIZE},
    {"extensions", query_names, CL_DEVICE_EXTENSIONS},
    {"built_in_kernels", query_names, CL_DEVICE_BUILT_IN_KERNELS},
    {0},
};

static json_t *describe(cl_device_id device) {
    json_auto_t *description = json_object();
    for (const struct property *property = properties; property->key; property++) {
        if (json_object_set_new(description, property->key, property->read(device, property->query)) != 0) {
            command_fail("cannot read a device's %s", property->key);
            return NULL;
        }
    }
    return json_incref(description);
}

json_t *platform_describe_devices(void) {
    cl_platform_id platform;
    cl_device_id ids[MOST_DEVICES];
    cl_uint count;
    if (!platform_select())
        return NULL;
    if (clGetPlatformIDs(1, &platform, NULL) != CL_SUCCESS) {
        command_fail("the OpenCL loader found no platform in %s", getenv("OCL_ICD_VENDORS"));
        return NULL;
    }
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS) {
        command_fail("no device could be opened; WEFT_DEVICES=sim gives a simulated one");
        return NULL;
    }
    json_auto_t *devices = json_array();
    for (cl_uint i = 0; i < count && i < MOST_DEVICES; i++)
        if (json_array_append_new(devices, describe(ids[i])) != 0)
            return NULL;
    return json_incref(devices);
}

json_int_t description_number(const json_t *device, const char *key) {
    return json_integer_value(json_object_get(device, key));
}

const char *description_text(const json_t *device, const char *key) {
    return json_string_value(json_object_get(device, key));
}

bool description_is_simulated(const json_t *device) {
    return json_is_true(json_object_get(device, "simulated"));
}
