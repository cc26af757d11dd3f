/* Reads images, and describes what is in them. */
#include "runtime/xrt/xclbin.h"

#include "base/files.h"
#include "runtime/core/programs/names.h"
#include "runtime/start.h"

#include <inttypes.h>
#include <stdlib.h>

static void destroy(void *object) {
    struct weft_xrt_xclbin *xclbin = object;
    weft_device_image_free(xclbin->image);
}

static const struct weft_class xclbin_class = {
    .kind = WEFT_XRT_XCLBIN, .bytes = sizeof(struct weft_xrt_xclbin), .destroy = destroy};

cl_int weft_xrt_xclbin_create(const void *data, size_t bytes, struct weft_xrt_xclbin **xclbin) {
    WEFT_REFUSE_IF(!data || !bytes, CL_INVALID_BINARY, "the xclbin is empty");
    WEFT_REFUSE_IF(weft_opens_with(data, bytes, "xclbin2"), CL_INVALID_BINARY,
                   "the xclbin is from AMD's tools, and is for their devices; link its kernels again with "
                   "`weft link`, or build the project under `weft vitis`");
    const char *problem = NULL;
    if (bytes == SIZE_MAX)
        bytes = weft_device_image_length(data);
    struct weft_device_image *image = weft_device_image_parse(data, bytes, &problem);
    WEFT_REFUSE_IF(!image && problem, CL_INVALID_BINARY, "%s", problem);
    *xclbin = image ? weft_object_create(&xclbin_class) : NULL;
    if (!*xclbin) {
        weft_device_image_free(image);
        return WEFT_NO_MEMORY("an xclbin of %zu bytes", bytes);
    }
    (*xclbin)->image = image;
    return CL_SUCCESS;
}

int weft_xrt_xclbin_parse(const void *data, size_t bytes, void **xclbin) {
    WEFT_XRT_RETURN(weft_xrt_xclbin_create(data, bytes, (struct weft_xrt_xclbin **)xclbin));
}

static cl_int read_file(const char *path, struct weft_xrt_xclbin **xclbin) {
    WEFT_REFUSE_IF(!path || !*path, CL_INVALID_VALUE, "the xclbin's path is empty");
    struct weft_writer file = {0};
    struct weft_message error;
    bool is_read = weft_read_file(path, WEFT_MOST_FILE_MB, &file, &error);
    cl_int status = is_read ? weft_xrt_xclbin_create(file.data, file.bytes, xclbin) : CL_SUCCESS;
    free(file.data);
    WEFT_REFUSE_IF(!is_read, CL_INVALID_BINARY, "%s", error.text);
    WEFT_REFUSE_IF(status, status, "%s",
                   weft_compose("cannot load %.300s: %.400s", path, weft_last_refusal.sentence).text);
    return CL_SUCCESS;
}

int weft_xrt_xclbin_read(const char *path, void **xclbin) {
    WEFT_XRT_RETURN(read_file(path, (struct weft_xrt_xclbin **)xclbin));
}

/* Hosts read it from the file themselves. In its place an image has its versions and its id. */
const unsigned char *weft_xrt_uuid_of(const struct weft_device_image *image) {
    return ((const axlf *)image->file)->m_header.uuid;
}

uint32_t weft_xrt_count_units(const struct weft_device_image *first) {
    return first ? first->slot_count + weft_xrt_count_units(first->next) : 0;
}

static cl_int describe(const struct weft_xrt_xclbin *xclbin, struct weft_xrt_xclbin_info *info) {
    WEFT_XRT_REQUIRE(xclbin, WEFT_XRT_XCLBIN, "xclbin");
    *info = (struct weft_xrt_xclbin_info){.file = xclbin->image->file,
                                          .file_bytes = xclbin->image->file_bytes,
                                          .unit_count = weft_xrt_count_units(xclbin->image),
                                          .bank_count = xclbin->image->bank_count};
    for (const struct weft_device_image *image = xclbin->image; image; image = image->next)
        info->kernel_count += image->binary->kernel_count;
    memcpy(info->uuid, weft_xrt_uuid_of(xclbin->image), sizeof info->uuid);
    return CL_SUCCESS;
}

int weft_xrt_xclbin_query(void *xclbin, struct weft_xrt_xclbin_info *info) {
    WEFT_XRT_RETURN(describe(xclbin, info));
}

static const struct weft_kernel_info *kernel_of(struct weft_compute_unit unit) {
    return &unit.image->binary->kernels[unit.image->slots[unit.slot].kernel];
}

struct weft_xrt_unit_info weft_xrt_describe_unit(const struct weft_device_image *first, uint32_t index) {
    struct weft_compute_unit unit = weft_compute_unit_at(first, index);
    const struct weft_device_image_slot *slot = &unit.image->slots[unit.slot];
    enum weft_control_protocol protocol = weft_compute_unit_kernel(unit)->protocol;
    return (struct weft_xrt_unit_info){.kernel = kernel_of(unit)->name,
                                       .instance = slot->name,
                                       .argument_count = kernel_of(unit)->argument_count,
                                       .control = protocol == WEFT_CONTROL_HANDSHAKE ? 0
                                                  : protocol == WEFT_CONTROL_CHAIN   ? 1
                                                                                     : 2,
                                       .base_address = slot->base_address,
                                       .register_bytes = weft_compute_unit_kernel(unit)->control_bytes};
}

static cl_int check_unit(const struct weft_xrt_xclbin *xclbin, uint32_t unit) {
    WEFT_XRT_REQUIRE(xclbin, WEFT_XRT_XCLBIN, "xclbin");
    WEFT_REFUSE_IF(unit >= weft_xrt_count_units(xclbin->image), CL_INVALID_VALUE,
                   "the xclbin has no compute unit %u", unit);
    return CL_SUCCESS;
}

static cl_int describe_unit(const struct weft_xrt_xclbin *xclbin, uint32_t unit,
                            struct weft_xrt_unit_info *info) {
    WEFT_TRY(check_unit(xclbin, unit));
    *info = weft_xrt_describe_unit(xclbin->image, unit);
    return CL_SUCCESS;
}

int weft_xrt_xclbin_unit(void *xclbin, uint32_t unit, struct weft_xrt_unit_info *info) {
    WEFT_XRT_RETURN(describe_unit(xclbin, unit, info));
}

cl_int weft_xrt_describe_argument(struct weft_compute_unit unit, int64_t index,
                                  struct weft_xrt_argument_info *info) {
    const struct weft_kernel_info *kernel = kernel_of(unit);
    WEFT_REFUSE_IF(index < 0 || index >= kernel->argument_count, CL_INVALID_ARG_INDEX,
                   "kernel %.200s has no argument %" PRId64 "; it has %u, counted from 0", kernel->name,
                   index, kernel->argument_count);
    const struct weft_argument *argument = &kernel->arguments[index];
    const struct weft_slot_kernel *rtl = weft_compute_unit_kernel(unit);
    const struct weft_slot_argument *place = &rtl->arguments[index];
    *info = (struct weft_xrt_argument_info){
        .name = argument->name,
        .type = argument->type_name,
        .port = place->port == WEFT_NO_PORT ? "" : rtl->port_names[place->port],
        .kind = argument->type_qualifier & CL_KERNEL_ARG_TYPE_PIPE ? WEFT_XRT_STREAM
                : argument->kind == WEFT_ARGUMENT_BUFFER           ? WEFT_XRT_BUFFER
                                                                   : WEFT_XRT_SCALAR,
        .bytes = argument->kind == WEFT_ARGUMENT_VALUE ? argument->bytes : place->bytes,
        .offset = place->offset,
        .bank = argument->kind == WEFT_ARGUMENT_BUFFER
                    ? (int32_t)weft_compute_unit_bank(unit, (uint32_t)index)
                    : -1};
    return CL_SUCCESS;
}

static cl_int describe_argument(const struct weft_xrt_xclbin *xclbin, uint32_t unit, uint32_t index,
                                struct weft_xrt_argument_info *info) {
    WEFT_TRY(check_unit(xclbin, unit));
    return weft_xrt_describe_argument(weft_compute_unit_at(xclbin->image, unit), index, info);
}

int weft_xrt_xclbin_argument(void *xclbin, uint32_t unit, uint32_t index,
                             struct weft_xrt_argument_info *info) {
    WEFT_XRT_RETURN(describe_argument(xclbin, unit, index, info));
}

static bool is_used(const struct weft_device_image *image, uint32_t bank) {
    for (uint32_t slot = 0; slot < image->slot_count; slot++)
        for (uint32_t i = 0; i < kernel_of((struct weft_compute_unit){image, slot})->argument_count; i++)
            if (weft_device_image_bank(image, slot, i) == bank)
                return true;
    return false;
}

static enum MEM_TYPE type_of(const char *tag) {
    if (!strncmp(tag, "HBM", strlen("HBM")))
        return MEM_HBM;
    if (!strncmp(tag, "HOST", strlen("HOST")))
        return MEM_HOST;
    return strncmp(tag, "PLRAM", strlen("PLRAM")) ? MEM_DDR4 : MEM_DRAM;
}

/* A buffer in any bank may be as large as the device allows. */
static cl_int describe_bank(const struct weft_xrt_xclbin *xclbin, uint32_t index,
                            struct weft_xrt_bank_info *info) {
    WEFT_XRT_REQUIRE(xclbin, WEFT_XRT_XCLBIN, "xclbin");
    WEFT_REFUSE_IF(index >= xclbin->image->bank_count, CL_INVALID_VALUE, "the xclbin has no bank %u", index);
    const char *tag = xclbin->image->banks[index].name;
    cl_device_id devices[WEFT_MAX_DEVICES];
    uint64_t bytes =
        weft_platform_select(CL_DEVICE_TYPE_ALL, devices) ? weft_device_max_allocation(devices[0]) : 0;
    *info = (struct weft_xrt_bank_info){tag, type_of(tag), is_used(xclbin->image, index), bytes};
    return CL_SUCCESS;
}

int weft_xrt_xclbin_bank(void *xclbin, uint32_t index, struct weft_xrt_bank_info *info) {
    WEFT_XRT_RETURN(describe_bank(xclbin, index, info));
}

bool weft_xrt_unit_has_name(const struct weft_xrt_unit_info *unit, const char *name) {
    struct weft_name part;
    if (!weft_next_name(&name, ":", &part) || !weft_name_is(part, unit->kernel))
        return false;
    bool takes_all = !*name;
    while (weft_next_name(&name, ":{, }", &part))
        if (weft_name_is(part, unit->instance))
            return true;
    return takes_all;
}
