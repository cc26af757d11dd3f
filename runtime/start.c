/* Reads the settings, opens the devices and installs the observer. */
#include "runtime/start.h"

#include "base/settings.h"
#include "base/status_line.h"
#include "base/supervisor.h"
#include "runtime/emulation.h"
#include "runtime/observe/observe.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    cl_device_type type;
} types[] = {
    {"accelerator", CL_DEVICE_TYPE_ACCELERATOR}, {"gpu", CL_DEVICE_TYPE_GPU}, {"cpu", CL_DEVICE_TYPE_CPU}};

static cl_device_type read_device_type(void) {
    size_t i = 0;
    while (i + 1 < WEFT_COUNT(types) &&
           strcmp(weft_setting_text(WEFT_SETTING_DEVICE_TYPE), types[i].name) != 0)
        i++;
    return types[i].type;
}

static bool read_settings(struct weft_message *error) {
    weft_platform.max_cycles = weft_setting_number(WEFT_SETTING_MAX_CYCLES);
    weft_platform.show_progress = weft_setting_number(WEFT_SETTING_PROGRESS);
    weft_platform.checks = weft_setting_number(WEFT_SETTING_CHECK);
    weft_platform.device_type = read_device_type();
    return weft_settings_check(error->text, sizeof error->text);
}

static void add_device(const char *spec) {
    struct weft_message error;
    cl_device_id device = weft_device_open(spec, weft_platform.device_count, &error);
    if (device)
        weft_platform.devices[weft_platform.device_count++] = device;
    else
        weft_warn("cannot open device \"%.200s\": %s", spec, error.text);
}

static bool add_devices(struct weft_message *error) {
    if (!weft_emulation_read(error))
        return false;
    if (weft_emulation.device_count && !weft_setting_text(WEFT_SETTING_DEVICES)) {
        for (unsigned i = 0; i < weft_emulation.device_count; i++)
            add_device("sim");
        return true;
    }
    char *list = weft_device_names(error);
    if (!list)
        return false;
    char *specs[WEFT_MAX_DEVICES];
    size_t count = 0;
    char *rest = list;
    while (rest && count < WEFT_MAX_DEVICES)
        specs[count++] = weft_next_device_name(&rest);
    bool fits = !rest;
    for (size_t i = 0; fits && i < count; i++)
        add_device(specs[i]);
    free(list);
    return fits || weft_fail(error, "WEFT_DEVICES names more than %d devices", WEFT_MAX_DEVICES);
}

/* On its first call, reads the settings and opens the devices. */
static void start(void) {
    static bool started;
    if (started)
        return;
    started = true;
    struct weft_message error;
    if (!read_settings(&error) || !add_devices(&error))
        weft_warn("%s", error.text);
    weft_observe_start();
}

/* Elsewhere the program may be on its way to another platform's devices. */
static void suggest_type(cl_device_type wanted) {
    static cl_device_type suggested;
    for (size_t i = 0; i < WEFT_COUNT(types) && weft_is_supervised(); i++) {
        if (wanted & ~suggested & types[i].type)
            weft_warn("the program asks for a device of the type %s, and Weft's are of the type %s; "
                      "`weft exec --device-type %s` or WEFT_DEVICE_TYPE=%s changes that",
                      types[i].name, weft_setting_text(WEFT_SETTING_DEVICE_TYPE), types[i].name,
                      types[i].name);
    }
    suggested |= wanted;
}

cl_uint weft_platform_select(cl_device_type type, cl_device_id devices[WEFT_MAX_DEVICES]) {
    start();
    cl_uint count = 0;
    for (cl_uint i = 0; i < weft_platform.device_count; i++)
        if ((type & weft_platform.device_type) || (i == 0 && (type & CL_DEVICE_TYPE_DEFAULT)))
            devices[count++] = weft_platform.devices[i];
    if (!count && weft_platform.device_count)
        suggest_type(type);
    return count;
}
