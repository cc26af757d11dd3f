/* The platform, and the three functions through which the ICD loader finds it. */
#include "runtime/opencl/api.h"

#include "base/settings.h"
#include "runtime/opencl/extensions.h"

#define EXPORTED __attribute__((visibility("default")))

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms) {
    if (platforms ? !num_entries : !num_platforms)
        return CL_INVALID_VALUE;
    if (platforms)
        platforms[0] = &weft_platform;
    if (num_platforms)
        *num_platforms = 1;
    return CL_SUCCESS;
}

EXPORTED cl_int clIcdGetPlatformIDsKHR(cl_uint num_entries, cl_platform_id *platforms,
                                       cl_uint *num_platforms) {
    return clGetPlatformIDs(num_entries, platforms, num_platforms);
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size, void *value,
                                  size_t *size_ret) {
    if (!weft_is_platform(platform))
        return CL_INVALID_PLATFORM;
    const char *alias = weft_setting_text(WEFT_SETTING_PLATFORM_NAME);
    const char *title = alias ? alias : "Weft";
    const struct weft_answer answers[] = {
        WEFT_TEXT(CL_PLATFORM_PROFILE, "FULL_PROFILE"),
        WEFT_TEXT(CL_PLATFORM_VERSION, WEFT_OPENCL_VERSION_TEXT),
        WEFT_VALUE(CL_PLATFORM_NUMERIC_VERSION, cl_version, WEFT_OPENCL_VERSION),
        WEFT_TEXT(CL_PLATFORM_NAME, title),
        WEFT_TEXT(CL_PLATFORM_VENDOR, title),
        WEFT_EXTENSION_ANSWERS(CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION),
        WEFT_VALUE(CL_PLATFORM_HOST_TIMER_RESOLUTION, cl_ulong, 0),
        WEFT_TEXT(CL_PLATFORM_ICD_SUFFIX_KHR, "WEFT"),
    };
    return WEFT_ANSWER(answers, name, size, value, size_ret);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name) {
    return name && strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? (void *)clIcdGetPlatformIDsKHR : NULL;
}

void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name) {
    return weft_is(platform, WEFT_PLATFORM) ? clGetExtensionFunctionAddress(name) : NULL;
}

/* The compiler is a process of its own, which ends with each build. */
cl_int clUnloadCompiler(void) {
    return CL_SUCCESS;
}

cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
    return weft_is(platform, WEFT_PLATFORM) ? CL_SUCCESS : CL_INVALID_PLATFORM;
}
