/* Looks names up in the lists that names.cmake takes from the OpenCL headers. */
#include "runtime/opencl/names.h"

#include "base/array.h"

#include <inttypes.h>
#include <string.h>

struct name {
    int64_t value;
    const char *text;
};

static const struct name constants[] = {
#include "opencl_constants.inc"
};

static const struct name flag_names[] = {
#include "opencl_flags.inc"
};

struct weft_message weft_constant_name(int64_t value) {
    for (size_t i = 0; i < WEFT_COUNT(constants); i++)
        if (constants[i].value == value)
            return weft_compose("%s", constants[i].text);
    return value <= 0 ? weft_compose("%" PRId64, value) : weft_compose("0x%" PRIx64, value);
}

struct weft_message weft_flag_names(const char *group, uint64_t flags) {
    struct weft_message list = {""};
    uint64_t unnamed = flags;
    for (size_t i = 0; i < WEFT_COUNT(flag_names); i++) {
        uint64_t bits = (uint64_t)flag_names[i].value;
        if (strncmp(flag_names[i].text, group, strlen(group)) != 0 || (flags & bits) != bits)
            continue;
        if (flags == bits)
            return weft_compose("%s", flag_names[i].text);
        list = weft_compose("%s|%s", list.text, flag_names[i].text);
        unnamed &= ~bits;
    }
    if (unnamed || !flags)
        list = weft_compose("%s|%#" PRIx64, list.text, unnamed);
    return weft_compose("%s", list.text + 1);
}
