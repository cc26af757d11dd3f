/* XRT's C API for devices, xclbins, buffers, settings and marks. */
#include "runtime/xrt/c_api.h"

#include <string.h>
#include <sys/param.h>

xrtDeviceHandle xrtDeviceOpen(unsigned int index) {
    void *device = NULL;
    return WEFT_TOLD(weft_xrt_device_open(index, NULL, &device)) ? NULL : device;
}

xrtDeviceHandle xrtDeviceOpenByBDF(const char *bdf) {
    void *device = NULL;
    return WEFT_TOLD(weft_xrt_device_open(0, bdf ? bdf : "", &device)) ? NULL : device;
}

xrtDeviceHandle xrtDeviceOpenFromXcl(xclDeviceHandle device) {
    return WEFT_TOLD(weft_xrt_device_query(device, &(struct weft_xrt_device_info){0})) ? NULL : device;
}

xclDeviceHandle xrtDeviceToXclDevice(xrtDeviceHandle device) {
    return WEFT_TOLD(weft_xrt_device_query(device, &(struct weft_xrt_device_info){0})) ? NULL : device;
}

int xrtDeviceClose(xrtDeviceHandle device) {
    return WEFT_TOLD(weft_xrt_device_query(device, &(struct weft_xrt_device_info){0}));
}

static int load(void *device, void *xclbin) {
    struct weft_xrt_xclbin_info info;
    int result = weft_xrt_xclbin_query(xclbin, &info);
    result = result ? result : weft_xrt_device_register(device, xclbin);
    return result ? result : weft_xrt_device_load(device, info.uuid, true);
}

/* `result` is that of the call which made the xclbin. */
static int load_new(void *device, int result, void *const *xclbin) {
    if (result)
        return result;
    result = load(device, *xclbin);
    weft_xrt_release(*xclbin);
    return result;
}

int xrtDeviceLoadXclbin(xrtDeviceHandle device, const struct axlf *data) {
    void *xclbin = NULL;
    return WEFT_TOLD(load_new(device, weft_xrt_xclbin_parse(data, SIZE_MAX, &xclbin), &xclbin));
}

int xrtDeviceLoadXclbinFile(xrtDeviceHandle device, const char *path) {
    void *xclbin = NULL;
    return WEFT_TOLD(load_new(device, weft_xrt_xclbin_read(path, &xclbin), &xclbin));
}

int xrtDeviceLoadXclbinHandle(xrtDeviceHandle device, xrtXclbinHandle xclbin) {
    return WEFT_TOLD(load(device, xclbin));
}

int xrtDeviceLoadXclbinUUID(xrtDeviceHandle device, const xuid_t uuid) {
    return WEFT_TOLD(weft_xrt_device_load(device, uuid, true));
}

int xrtDeviceGetXclbinUUID(xrtDeviceHandle device, xuid_t uuid) {
    void *xclbin = NULL;
    int result = WEFT_TOLD(weft_xrt_device_xclbin(device, NULL, &xclbin));
    memset(uuid, 0, sizeof(xuid_t));
    if (xclbin) {
        result = xrtXclbinGetUUID(xclbin, uuid);
        weft_xrt_release(xclbin);
    }
    return result;
}

int xrtXclbinUUID(xclDeviceHandle device, xuid_t uuid) {
    return xrtDeviceGetXclbinUUID(device, uuid);
}

xrtXclbinHandle xrtXclbinAllocFilename(const char *path) {
    void *xclbin = NULL;
    return WEFT_TOLD(weft_xrt_xclbin_read(path, &xclbin)) ? NULL : xclbin;
}

xrtXclbinHandle xrtXclbinAllocAxlf(const struct axlf *data) {
    void *xclbin = NULL;
    return WEFT_TOLD(weft_xrt_xclbin_parse(data, SIZE_MAX, &xclbin)) ? NULL : xclbin;
}

xrtXclbinHandle xrtXclbinAllocRawData(const char *data, int size) {
    void *xclbin = NULL;
    return WEFT_TOLD(weft_xrt_xclbin_parse(data, (size_t)MAX(size, 0), &xclbin)) ? NULL : xclbin;
}

int xrtXclbinFreeHandle(xrtXclbinHandle xclbin) {
    return WEFT_TOLD(weft_xrt_release(xclbin));
}

int xrtXclbinGetUUID(xrtXclbinHandle xclbin, xuid_t uuid) {
    struct weft_xrt_xclbin_info info = {0};
    int result = WEFT_TOLD(weft_xrt_xclbin_query(xclbin, &info));
    memcpy(uuid, info.uuid, sizeof info.uuid);
    return result;
}

static void give_bytes(const void *data, size_t bytes, char *target, int room, int *size) {
    if (size)
        *size = (int)bytes;
    if (target && room > 0)
        memcpy(target, data, MIN(bytes, (size_t)room));
}

int xrtXclbinGetXSAName(xrtXclbinHandle xclbin, char *name, int room, int *size) {
    int result = WEFT_TOLD(weft_xrt_xclbin_query(xclbin, &(struct weft_xrt_xclbin_info){0}));
    if (!result)
        give_bytes(WEFT_XRT_PLATFORM, sizeof WEFT_XRT_PLATFORM, name, room, size);
    return result;
}

int xrtXclbinGetData(xrtXclbinHandle xclbin, char *data, int room, int *size) {
    struct weft_xrt_xclbin_info info;
    int result = WEFT_TOLD(weft_xrt_xclbin_query(xclbin, &info));
    if (!result)
        give_bytes(info.file, info.file_bytes, data, room, size);
    return result;
}

size_t xrtXclbinGetNumKernels(xrtXclbinHandle xclbin) {
    struct weft_xrt_xclbin_info info;
    return WEFT_TOLD(weft_xrt_xclbin_query(xclbin, &info)) ? SIZE_MAX : info.kernel_count;
}

size_t xrtXclbinGetNumKernelComputeUnits(xrtXclbinHandle xclbin) {
    struct weft_xrt_xclbin_info info;
    return WEFT_TOLD(weft_xrt_xclbin_query(xclbin, &info)) ? SIZE_MAX : info.unit_count;
}

xrtBufferHandle xrtBOAlloc(xrtDeviceHandle device, size_t size, xrtBufferFlags flags, xrtMemoryGroup bank) {
    void *bo = NULL;
    return WEFT_TOLD(weft_xrt_bo_create(device, NULL, size, flags, bank, &bo)) ? NULL : bo;
}

xrtBufferHandle xrtBOAllocUserPtr(xrtDeviceHandle device, void *host, size_t size, xrtBufferFlags flags,
                                  xrtMemoryGroup bank) {
    void *bo = NULL;
    return WEFT_TOLD(weft_xrt_bo_create(device, host, size, flags, bank, &bo)) ? NULL : bo;
}

xrtBufferHandle xrtBOSubAlloc(xrtBufferHandle parent, size_t size, size_t offset) {
    void *bo = NULL;
    return WEFT_TOLD(weft_xrt_bo_create_part(parent, size, offset, &bo)) ? NULL : bo;
}

xrtBufferHandle xrtBOImport(xrtDeviceHandle device, xclBufferExportHandle descriptor) {
    void *bo = NULL;
    return WEFT_TOLD(weft_xrt_bo_import(device, descriptor, &bo)) ? NULL : bo;
}

xclBufferExportHandle xrtBOExport(xrtBufferHandle bo) {
    xclBufferExportHandle descriptor = XRT_NULL_BO_EXPORT;
    return WEFT_TOLD(weft_xrt_bo_export(bo, &descriptor)) ? XRT_NULL_BO_EXPORT : descriptor;
}

int xrtBOFree(xrtBufferHandle bo) {
    return WEFT_TOLD(weft_xrt_release(bo));
}

size_t xrtBOSize(xrtBufferHandle bo) {
    struct weft_xrt_bo_info info;
    return WEFT_TOLD(weft_xrt_bo_query(bo, &info)) ? SIZE_MAX : info.bytes;
}

uint64_t xrtBOAddress(xrtBufferHandle bo) {
    uint64_t address = 0;
    return WEFT_TOLD(weft_xrt_bo_address(bo, &address)) ? UINT64_MAX : address;
}

int xrtBOSync(xrtBufferHandle bo, enum xclBOSyncDirection direction, size_t size, size_t offset) {
    return WEFT_TOLD(weft_xrt_bo_sync(bo, direction, size, offset, NULL));
}

void *xrtBOMap(xrtBufferHandle bo) {
    void *host = NULL;
    return WEFT_TOLD(weft_xrt_bo_map(bo, &host)) ? NULL : host;
}

int xrtBOWrite(xrtBufferHandle bo, const void *from, size_t size, size_t offset) {
    return WEFT_TOLD(weft_xrt_bo_write(bo, from, size, offset));
}

int xrtBORead(xrtBufferHandle bo, void *to, size_t size, size_t offset) {
    return WEFT_TOLD(weft_xrt_bo_read(bo, to, size, offset));
}

int xrtBOCopy(xrtBufferHandle target, xrtBufferHandle source, size_t size, size_t target_offset,
              size_t source_offset) {
    return WEFT_TOLD(weft_xrt_bo_copy(target, source, size, target_offset, source_offset));
}

int xrtIniStringSet(const char *key, const char *value) {
    return WEFT_TOLD(weft_xrt_ini_set(key, value));
}

int xrtIniUintSet(const char *key, unsigned int value) {
    return WEFT_TOLD(weft_xrt_ini_set(key, weft_compose("%u", value).text));
}

void xrtURStart(unsigned int id, const char *label, const char *tooltip) {
    weft_xrt_range_start(id, label, tooltip);
}

void xrtUREnd(unsigned int id) {
    weft_xrt_range_end(id);
}

void xrtUEMark(const char *label) {
    weft_xrt_mark(label);
}
