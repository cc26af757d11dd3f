/* XRT's oldest functions, from xclhal2.h, which know buffers and compute units by number. */
#include "runtime/xrt/c_api.h"

#include <stdlib.h>

unsigned int xclProbe(void) {
    return weft_xrt_device_count();
}

xclDeviceHandle xclOpen(unsigned int index, const char *log_file, enum xclVerbosityLevel level) {
    (void)log_file, (void)level;
    return xrtDeviceOpen(index);
}

void xclClose(xclDeviceHandle device) {
    xrtDeviceClose(device);
}

int xclLoadXclBin(xclDeviceHandle device, const struct axlf *xclbin) {
    return xrtDeviceLoadXclbin(device, xclbin);
}

int xclIPName2Index(xclDeviceHandle device, const char *name) {
    void *kernel = NULL;
    struct weft_xrt_kernel_info info = {0};
    int result = WEFT_TOLD(weft_xrt_kernel_open(device, NULL, name, true, &kernel));
    if (result)
        return result;
    weft_xrt_kernel_query(kernel, &info);
    weft_xrt_release(kernel);
    return (int)info.first_unit;
}

/* Opens a compute unit of the xclbin that is loaded. */
static int open_unit(void *device, uint32_t index, void **kernel) {
    void *xclbin = NULL;
    struct weft_xrt_unit_info unit;
    int result = weft_xrt_device_xclbin(device, NULL, &xclbin);
    result = result ? result : weft_xrt_xclbin_unit(xclbin, index, &unit);
    if (!result)
        result = weft_xrt_kernel_open(device, NULL, weft_compose("%s:%s", unit.kernel, unit.instance).text,
                                      true, kernel);
    if (xclbin)
        weft_xrt_release(xclbin);
    return result;
}

/* No other process shares the device, so there is nothing to reserve. */
int xclOpenContext(xclDeviceHandle device, const xuid_t xclbin, unsigned int unit, bool shared) {
    (void)unit, (void)shared;
    void *known = NULL;
    int result = WEFT_TOLD(weft_xrt_device_xclbin(device, xclbin, &known));
    return known ? weft_xrt_release(known) : result;
}

int xclCloseContext(xclDeviceHandle device, const xuid_t xclbin, unsigned int unit) {
    return xclOpenContext(device, xclbin, unit, true);
}

static int access_register(void *device, uint32_t unit, uint32_t offset, uint32_t *value, bool writes) {
    void *kernel = NULL;
    int result = open_unit(device, unit, &kernel);
    if (result)
        return result;
    result = writes ? weft_xrt_kernel_write_register(kernel, offset, *value)
                    : weft_xrt_kernel_read_register(kernel, offset, value);
    weft_xrt_release(kernel);
    return result;
}

int xclRegRead(xclDeviceHandle device, uint32_t unit, uint32_t offset, uint32_t *value) {
    return WEFT_TOLD(access_register(device, unit, offset, value, false));
}

int xclRegWrite(xclDeviceHandle device, uint32_t unit, uint32_t offset, uint32_t value) {
    return WEFT_TOLD(access_register(device, unit, offset, &value, true));
}

/* A buffer's number is its place here. */
static void **bos;
static size_t bo_count;

static xclBufferHandle give_number(void *bo) {
    WEFT_XRT_ENTER();
    size_t number = 0;
    while (number < bo_count && bos[number])
        number++;
    void **grown = number < bo_count ? bos : realloc(bos, (bo_count + 1) * sizeof *bos);
    if (!grown) {
        weft_release(bo, WEFT_XRT_BO);
        weft_warn("xclAllocBO: the host has no memory left for a buffer");
        return NULLBO;
    }
    bos = grown;
    bo_count += number == bo_count;
    bos[number] = bo;
    return (xclBufferHandle)number;
}

/* NULL if there is none, which the function that it goes to refuses. */
static void *numbered(xclBufferHandle number, bool forgets) {
    WEFT_XRT_ENTER();
    void *bo = number < bo_count ? bos[number] : NULL;
    if (bo && forgets)
        bos[number] = NULL;
    return bo;
}

static cl_int share(xclBufferHandle number, void **bo) {
    *bo = number < bo_count ? bos[number] : NULL;
    WEFT_REFUSE_IF(!weft_retain(*bo, WEFT_XRT_BO), CL_INVALID_VALUE, "no buffer has the number %u", number);
    return CL_SUCCESS;
}

int weft_xrt_bo_numbered(xclBufferHandle number, void **bo) {
    WEFT_XRT_RETURN(share(number, bo));
}

xrtBufferHandle xrtBOAllocFromXcl(xrtDeviceHandle device, xclBufferHandle number) {
    (void)device;
    void *bo = NULL;
    return WEFT_TOLD(weft_xrt_bo_numbered(number, &bo)) ? NULL : bo;
}

xclBufferHandle xclAllocUserPtrBO(xclDeviceHandle device, void *host, size_t size, unsigned int flags) {
    void *bo = xrtBOAllocUserPtr(device, host, size, flags, flags & XRT_BO_FLAGS_MEMIDX_MASK);
    return bo ? give_number(bo) : NULLBO;
}

xclBufferHandle xclAllocBO(xclDeviceHandle device, size_t size, int unused, unsigned int flags) {
    (void)unused;
    return xclAllocUserPtrBO(device, NULL, size, flags);
}

void xclFreeBO(xclDeviceHandle device, xclBufferHandle buffer) {
    (void)device;
    WEFT_TOLD(weft_xrt_release(numbered(buffer, true)));
}

void *xclMapBO(xclDeviceHandle device, xclBufferHandle buffer, bool write) {
    (void)device, (void)write;
    return xrtBOMap(numbered(buffer, false));
}

/* A mapping lasts as long as its buffer. */
int xclUnmapBO(xclDeviceHandle device, xclBufferHandle buffer, void *address) {
    return xclMapBO(device, buffer, false) == address && address ? 0 : -EINVAL;
}

size_t xclWriteBO(xclDeviceHandle device, xclBufferHandle buffer, const void *from, size_t size,
                  size_t offset) {
    (void)device;
    return (size_t)xrtBOWrite(numbered(buffer, false), from, size, offset);
}

size_t xclReadBO(xclDeviceHandle device, xclBufferHandle buffer, void *to, size_t size, size_t offset) {
    (void)device;
    return (size_t)xrtBORead(numbered(buffer, false), to, size, offset);
}

int xclSyncBO(xclDeviceHandle device, xclBufferHandle buffer, enum xclBOSyncDirection direction, size_t size,
              size_t offset) {
    (void)device;
    return xrtBOSync(numbered(buffer, false), direction, size, offset);
}

int xclCopyBO(xclDeviceHandle device, xclBufferHandle target, xclBufferHandle source, size_t size,
              size_t target_offset, size_t source_offset) {
    (void)device;
    return xrtBOCopy(numbered(target, false), numbered(source, false), size, target_offset, source_offset);
}

int xclGetBOProperties(xclDeviceHandle device, xclBufferHandle buffer, struct xclBOProperties *properties) {
    (void)device;
    struct weft_xrt_bo_info info;
    int result = WEFT_TOLD(weft_xrt_bo_query(numbered(buffer, false), &info));
    if (result)
        return result;
    *properties = (struct xclBOProperties){buffer, info.flags | info.bank, .size = info.bytes};
    return WEFT_TOLD(weft_xrt_bo_address(numbered(buffer, false), &properties->paddr));
}

static int refuse_packets(const char *function) {
    weft_warn("%s: Weft does not take packets for AMD's scheduler; start kernels with xrtKernelRun",
              function);
    return -ENOTSUP;
}

int xclExecBuf(xclDeviceHandle device, xclBufferHandle command) {
    (void)device, (void)command;
    return refuse_packets(__func__);
}

int xclExecWait(xclDeviceHandle device, int milliseconds) {
    (void)device, (void)milliseconds;
    return refuse_packets(__func__);
}
