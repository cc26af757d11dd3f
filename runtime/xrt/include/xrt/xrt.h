/* The types that XRT's headers share, and its oldest functions, which were once in xclhal2.h. */
#ifndef WEFT_XRT_H
#define WEFT_XRT_H

#include "xclbin.h"
#include "xrt_mem.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef void *xclDeviceHandle, *xrtDeviceHandle, *xrtXclbinHandle, *xrtBufferHandle, *xrtKernelHandle,
    *xrtRunHandle;
typedef unsigned int xclBufferHandle;
typedef int32_t xclBufferExportHandle;
typedef uint64_t xrtBufferFlags;
typedef uint32_t xrtMemoryGroup;

#define XRT_NULL_HANDLE NULL
#define NULLBO 0xffffffffU
#define XRT_NULL_BO NULLBO
#define XRT_NULL_BO_EXPORT (-1)

enum xclBOSyncDirection {
    XCL_BO_SYNC_BO_TO_DEVICE,
    XCL_BO_SYNC_BO_FROM_DEVICE,
    XCL_BO_SYNC_BO_GMIO_TO_AIE,
    XCL_BO_SYNC_BO_AIE_TO_GMIO,
};

enum xclVerbosityLevel {
    XCL_QUIET,
    XCL_INFO,
    XCL_WARN,
    XCL_ERROR,
};

enum xrtLogMsgLevel {
    XRT_EMERGENCY,
    XRT_ALERT,
    XRT_CRITICAL,
    XRT_ERROR,
    XRT_WARNING,
    XRT_NOTICE,
    XRT_INFO,
    XRT_DEBUG,
};

struct xclBOProperties {
    uint32_t handle, flags;
    uint64_t size, paddr;
    int reserved;
};

/* A function that fails says why on standard error, and returns a negative errno, NULL or NULLBO. */
unsigned int xclProbe(void);
xclDeviceHandle xclOpen(unsigned int index, const char *log_file, enum xclVerbosityLevel level);
void xclClose(xclDeviceHandle device);
int xclLoadXclBin(xclDeviceHandle device, const struct axlf *xclbin);

/* `unit` is a compute unit's index. */
int xclIPName2Index(xclDeviceHandle device, const char *name);
int xclOpenContext(xclDeviceHandle device, const xuid_t xclbin, unsigned int unit, bool shared);
int xclCloseContext(xclDeviceHandle device, const xuid_t xclbin, unsigned int unit);
int xclRegRead(xclDeviceHandle device, uint32_t unit, uint32_t offset, uint32_t *value);
int xclRegWrite(xclDeviceHandle device, uint32_t unit, uint32_t offset, uint32_t value);

/* The low bits of `flags` are a bank's index. */
xclBufferHandle xclAllocBO(xclDeviceHandle device, size_t size, int unused, unsigned int flags);
xclBufferHandle xclAllocUserPtrBO(xclDeviceHandle device, void *host, size_t size, unsigned int flags);
void xclFreeBO(xclDeviceHandle device, xclBufferHandle buffer);
void *xclMapBO(xclDeviceHandle device, xclBufferHandle buffer, bool write);
int xclUnmapBO(xclDeviceHandle device, xclBufferHandle buffer, void *address);
size_t xclWriteBO(xclDeviceHandle device, xclBufferHandle buffer, const void *from, size_t size,
                  size_t offset);
size_t xclReadBO(xclDeviceHandle device, xclBufferHandle buffer, void *to, size_t size, size_t offset);
int xclSyncBO(xclDeviceHandle device, xclBufferHandle buffer, enum xclBOSyncDirection direction, size_t size,
              size_t offset);
int xclCopyBO(xclDeviceHandle device, xclBufferHandle target, xclBufferHandle source, size_t size,
              size_t target_offset, size_t source_offset);
int xclGetBOProperties(xclDeviceHandle device, xclBufferHandle buffer, struct xclBOProperties *properties);

/* These take packets for the scheduler in AMD's shells, so with Weft they fail. */
int xclExecBuf(xclDeviceHandle device, xclBufferHandle command);
int xclExecWait(xclDeviceHandle device, int milliseconds);

#ifdef __cplusplus
}
#endif

#endif
