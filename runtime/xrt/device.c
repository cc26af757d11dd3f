/* Opens devices, and loads xclbins into them as programs. */
#include "runtime/xrt/device.h"

#include "runtime/core/enqueue/queue.h"
#include "runtime/core/programs/slot_code.h"
#include "runtime/identity.h"
#include "runtime/start.h"
#include "runtime/xrt/xclbin.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

cl_int weft_xrt_device_of(void *handle, struct weft_xrt_device **device) {
    static struct weft_xrt_device devices[WEFT_MAX_DEVICES];
    WEFT_XRT_REQUIRE(handle, WEFT_DEVICE, "device");
    unsigned index = ((cl_device_id)handle)->hardware->index;
    cl_device_id root = weft_platform.devices[index];
    *device = &devices[index];
    if (devices[index].queue)
        return CL_SUCCESS;
    cl_context context = weft_context_create(&root, 1, NULL, 0);
    if (!context)
        return WEFT_NO_MEMORY("a device");
    cl_int status = weft_context_take_device(context, root);
    if (!status)
        devices[index].queue = weft_queue_create(context, root, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    weft_discard(context);
    return status || devices[index].queue ? status : WEFT_NO_MEMORY("a device");
}

static cl_uint count_devices(void) {
    cl_device_id all[WEFT_MAX_DEVICES];
    return weft_platform_select(CL_DEVICE_TYPE_ALL, all);
}

unsigned weft_xrt_device_count(void) {
    WEFT_XRT_ENTER();
    return count_devices();
}

/* An address may lack its domain, and XRT takes an index as a text too. */
static bool answers_to(unsigned index, const char *name) {
    struct weft_bdf bdf = weft_device_bdf(weft_platform.devices[index]);
    return !strcasecmp(name, bdf.text) || !strcasecmp(name, bdf.text + strlen("0000:")) ||
           !strcmp(name, weft_compose("%u", index).text);
}

static cl_int open_device(unsigned index, const char *bdf, void **handle) {
    cl_uint count = count_devices();
    WEFT_REFUSE_IF(!count, CL_DEVICE_NOT_FOUND, "no device could be opened, for the reason given above");
    for (index = bdf ? 0 : index; bdf && index < count && !answers_to(index, bdf);)
        index++;
    WEFT_REFUSE_IF(bdf && index == count, CL_DEVICE_NOT_FOUND,
                   "no device has the address \"%.100s\"; the first has %s", bdf,
                   weft_device_bdf(weft_platform.devices[0]).text);
    WEFT_REFUSE_IF(
        index >= count, CL_DEVICE_NOT_FOUND,
        "there is no device %u, as Weft has %u; WEFT_DEVICES=sim,sim or `emconfigutil --nd 2` gives two",
        index, count);
    struct weft_xrt_device *device = NULL;
    WEFT_TRY(weft_xrt_device_of(weft_platform.devices[index], &device));
    *handle = weft_platform.devices[index];
    return CL_SUCCESS;
}

int weft_xrt_device_open(unsigned index, const char *bdf, void **device) {
    WEFT_XRT_RETURN(open_device(index, bdf, device));
}

static cl_int describe(cl_device_id device, struct weft_xrt_device_info *info) {
    WEFT_XRT_REQUIRE(device, WEFT_DEVICE, "device");
    *info = (struct weft_xrt_device_info){.name = weft_device_name(device),
                                          .clock_mhz = device->hardware->shape->clock_khz / 1000,
                                          .is_offline = weft_driver_is_lost(device->hardware->driver)};
    static_assert(sizeof info->bdf == sizeof(struct weft_bdf), "an address fits");
    memcpy(info->bdf, weft_device_bdf(device).text, sizeof info->bdf);
    return CL_SUCCESS;
}

int weft_xrt_device_query(void *device, struct weft_xrt_device_info *info) {
    WEFT_XRT_RETURN(describe(device, info));
}

static struct weft_xrt_binding *find(const struct weft_xrt_device *device, const xuid_t uuid) {
    struct weft_xrt_binding *binding = device->bindings;
    while (binding && memcmp(weft_xrt_uuid_of(binding->xclbin->image), uuid, sizeof(xuid_t)) != 0)
        binding = binding->next;
    return binding;
}

static cl_int add(struct weft_xrt_device *device, struct weft_xrt_xclbin *xclbin) {
    if (find(device, weft_xrt_uuid_of(xclbin->image)))
        return CL_SUCCESS;
    struct weft_xrt_binding *binding = malloc(sizeof *binding);
    if (!binding)
        return WEFT_NO_MEMORY("the list of xclbins");
    *binding = (struct weft_xrt_binding){weft_hold(xclbin), NULL, device->bindings};
    device->bindings = binding;
    return CL_SUCCESS;
}

static cl_int register_xclbin(void *handle, struct weft_xrt_xclbin *xclbin) {
    struct weft_xrt_device *device = NULL;
    WEFT_TRY(weft_xrt_device_of(handle, &device));
    WEFT_XRT_REQUIRE(xclbin, WEFT_XRT_XCLBIN, "xclbin");
    return add(device, xclbin);
}

int weft_xrt_device_register(void *device, void *xclbin) {
    WEFT_XRT_RETURN(register_xclbin(device, xclbin));
}

/* The image that was loaded last, perhaps through OpenCL; NULL if there is none. */
static const struct weft_device_image *loaded_image(const struct weft_xrt_device *device) {
    cl_program program = device->queue->device->hardware->loaded;
    const struct weft_code *code = program ? weft_program_executable(program, device->queue->device) : NULL;
    return code ? code->slots : NULL;
}

static cl_int look_up(struct weft_xrt_device *device, const xuid_t uuid, struct weft_xrt_binding **binding) {
    const struct weft_device_image *loaded = loaded_image(device);
    WEFT_REFUSE_IF(!uuid && !loaded, CL_INVALID_VALUE, "the device has no xclbin loaded");
    if (!uuid)
        uuid = weft_xrt_uuid_of(loaded);
    if (!find(device, uuid) && loaded) {
        struct weft_xrt_xclbin *xclbin = NULL;
        WEFT_TRY(weft_xrt_xclbin_create(loaded->file, loaded->file_bytes, &xclbin));
        cl_int status = add(device, xclbin);
        weft_discard(xclbin);
        WEFT_TRY(status);
    }
    *binding = find(device, uuid);
    WEFT_REFUSE_IF(!*binding, CL_INVALID_VALUE,
                   "the device knows no xclbin with that uuid; load or register the xclbin first");
    return CL_SUCCESS;
}

static cl_int load_program(const struct weft_xrt_device *device, struct weft_xrt_binding *binding) {
    const struct weft_device_image *image = binding->xclbin->image;
    cl_command_queue queue = device->queue;
    cl_program program = weft_program_create(queue->context, WEFT_FROM_BINARY, &queue->device, 1);
    if (!program)
        return WEFT_NO_MEMORY("an xclbin");
    cl_int status = weft_code_load(queue->context, queue->device, image->file, image->file_bytes,
                                   &program->builds[0].code);
    if (!status)
        status = weft_slot_code_make_ready(program, 0);
    if (!status)
        WEFT_XRT_REPLACE(&binding->program, program);
    weft_discard(program);
    return status;
}

/* An image that OpenCL has loaded is shared with it, so that both APIs reach the same kernels. */
cl_int weft_xrt_device_bind(struct weft_xrt_device *device, const xuid_t uuid,
                            struct weft_xrt_binding **binding) {
    WEFT_TRY(look_up(device, uuid, binding));
    const struct weft_device_image *loaded = loaded_image(device);
    if (loaded && find(device, weft_xrt_uuid_of(loaded)) == *binding)
        WEFT_XRT_REPLACE(&(*binding)->program, device->queue->device->hardware->loaded);
    return (*binding)->program ? CL_SUCCESS : load_program(device, *binding);
}

static cl_int load(void *handle, const xuid_t uuid, bool replaces) {
    struct weft_xrt_device *device = NULL;
    struct weft_xrt_binding *binding = NULL;
    WEFT_TRY(weft_xrt_device_of(handle, &device));
    WEFT_TRY(weft_xrt_device_bind(device, uuid, &binding));
    device->queue->device->hardware->loaded = binding->program;
    for (struct weft_xrt_binding *other = device->bindings; replaces && other; other = other->next)
        if (other != binding)
            WEFT_XRT_REPLACE(&other->program, NULL);
    return CL_SUCCESS;
}

int weft_xrt_device_load(void *device, const xuid_t uuid, bool replaces) {
    WEFT_XRT_RETURN(load(device, uuid, replaces));
}

static cl_int give_xclbin(void *handle, const xuid_t uuid, void **xclbin) {
    struct weft_xrt_device *device = NULL;
    struct weft_xrt_binding *binding = NULL;
    WEFT_TRY(weft_xrt_device_of(handle, &device));
    *xclbin = NULL;
    if (!uuid && !loaded_image(device))
        return CL_SUCCESS;
    WEFT_TRY(look_up(device, uuid, &binding));
    weft_retain(binding->xclbin, WEFT_XRT_XCLBIN);
    *xclbin = binding->xclbin;
    return CL_SUCCESS;
}

int weft_xrt_device_xclbin(void *device, const xuid_t uuid, void **xclbin) {
    WEFT_XRT_RETURN(give_xclbin(device, uuid, xclbin));
}
