/* A buffer object: a copy on the host and one on the device, which `sync` makes alike. */
#ifndef WEFT_XRT_BO_H
#define WEFT_XRT_BO_H

#include "xrt_hw_context.h"

struct xcl_buffer_handle {
    xclBufferHandle bhdl;
};

#ifdef __cplusplus
namespace xrt {

using memory_group = xrtMemoryGroup;

struct pid_type {
    pid_t pid;
};

class bo : public detail::handle {
  public:
    enum class flags : uint32_t {
        normal = XRT_BO_FLAGS_NONE,
        cacheable = XRT_BO_FLAGS_CACHEABLE,
        device_only = XRT_BO_FLAGS_DEV_ONLY,
        host_only = XRT_BO_FLAGS_HOST_ONLY,
        p2p = XRT_BO_FLAGS_P2P,
        svm = XRT_BO_FLAGS_SVM,
    };
    using export_handle = xclBufferExportHandle;

    class async_handle : public detail::handle {
      public:
        using handle::handle;
        void wait() { detail::check("xrt::bo::async_handle::wait", weft_xrt_transfer_wait(raw())); }
    };

    /* Whatever names a device. */
    struct owner {
        owner(xclDeviceHandle from) : handle(from) {}
        owner(const device &from) : handle(from.get_handle()) {}
        owner(const hw_context &from) : handle(from.get_device().get_handle()) {}
        xclDeviceHandle handle;
    };

    bo() = default;
    explicit bo(detail::adopted made) : handle(made) {}
    bo(owner on, void *host, size_t bytes, xrtBufferFlags kind, memory_group bank)
        : handle(detail::make("xrt::bo", weft_xrt_bo_create, on.handle, host, bytes, kind, bank)) {}
    bo(owner on, void *host, size_t bytes, flags kind, memory_group bank)
        : bo(on, host, bytes, static_cast<xrtBufferFlags>(kind), bank) {}
    bo(owner on, void *host, size_t bytes, memory_group bank) : bo(on, host, bytes, flags::normal, bank) {}
    bo(owner on, size_t bytes, xrtBufferFlags kind, memory_group bank) : bo(on, nullptr, bytes, kind, bank) {}
    bo(owner on, size_t bytes, flags kind, memory_group bank) : bo(on, nullptr, bytes, kind, bank) {}
    bo(owner on, size_t bytes, memory_group bank) : bo(on, nullptr, bytes, flags::normal, bank) {}
    bo(const bo &parent, size_t bytes, size_t offset)
        : handle(detail::make("xrt::bo", weft_xrt_bo_create_part, parent.raw(), bytes, offset)) {}
    bo(owner on, export_handle exported)
        : handle(detail::make("xrt::bo", weft_xrt_bo_import, on.handle, exported)) {}
    bo(owner, xcl_buffer_handle numbered)
        : handle(detail::make("xrt::bo", weft_xrt_bo_numbered, numbered.bhdl)) {}
    bo(owner, pid_type, export_handle) { detail::lack("xrt::bo from another process"); }
    /* The handle stays the caller's to free. */
    explicit bo(xrtBufferHandle borrowed) {
        shared_.reset(borrowed, [](void *) {});
    }

    size_t size() const { return info().bytes; }
    memory_group get_memory_group() const { return info().bank; }
    flags get_flags() const { return static_cast<flags>(info().flags); }
    uint64_t address() const { return detail::get<uint64_t>("xrt::bo::address", weft_xrt_bo_address, raw()); }
    export_handle export_buffer() {
        return detail::get<export_handle>("xrt::bo::export_buffer", weft_xrt_bo_export, raw());
    }

    void sync(xclBOSyncDirection direction, size_t bytes, size_t offset) {
        detail::check("xrt::bo::sync", weft_xrt_bo_sync(raw(), direction, bytes, offset, nullptr));
    }
    void sync(xclBOSyncDirection direction) { sync(direction, size(), 0); }
    async_handle async(xclBOSyncDirection direction, size_t bytes, size_t offset) {
        return async_handle(
            detail::make("xrt::bo::async", weft_xrt_bo_sync, raw(), direction, bytes, offset));
    }
    async_handle async(xclBOSyncDirection direction) { return async(direction, size(), 0); }

    void *map() const { return detail::get<void *>("xrt::bo::map", weft_xrt_bo_map, raw()); }
    template <typename Pointer> Pointer map() const { return reinterpret_cast<Pointer>(map()); }
    void write(const void *from, size_t bytes, size_t offset) {
        detail::check("xrt::bo::write", weft_xrt_bo_write(raw(), from, bytes, offset));
    }
    void write(const void *from) { write(from, size(), 0); }
    void read(void *to, size_t bytes, size_t offset) {
        detail::check("xrt::bo::read", weft_xrt_bo_read(raw(), to, bytes, offset));
    }
    void read(void *to) { read(to, size(), 0); }
    void copy(const bo &source, size_t bytes, size_t source_offset = 0, size_t target_offset = 0) {
        detail::check("xrt::bo::copy",
                      weft_xrt_bo_copy(raw(), source.raw(), bytes, target_offset, source_offset));
    }
    void copy(const bo &source) { copy(source, source.size()); }

  private:
    weft_xrt_bo_info info() const {
        return detail::get<weft_xrt_bo_info>("xrt::bo", weft_xrt_bo_query, raw());
    }
};

} // namespace xrt

extern "C" {
#endif

xrtBufferHandle xrtBOAlloc(xrtDeviceHandle device, size_t size, xrtBufferFlags flags, xrtMemoryGroup bank);
xrtBufferHandle xrtBOAllocUserPtr(xrtDeviceHandle device, void *host, size_t size, xrtBufferFlags flags,
                                  xrtMemoryGroup bank);
xrtBufferHandle xrtBOSubAlloc(xrtBufferHandle parent, size_t size, size_t offset);
xrtBufferHandle xrtBOImport(xrtDeviceHandle device, xclBufferExportHandle descriptor);
xrtBufferHandle xrtBOAllocFromXcl(xrtDeviceHandle device, xclBufferHandle number);
xclBufferExportHandle xrtBOExport(xrtBufferHandle bo);
int xrtBOFree(xrtBufferHandle bo);
size_t xrtBOSize(xrtBufferHandle bo);
uint64_t xrtBOAddress(xrtBufferHandle bo);
int xrtBOSync(xrtBufferHandle bo, enum xclBOSyncDirection direction, size_t size, size_t offset);
void *xrtBOMap(xrtBufferHandle bo);
int xrtBOWrite(xrtBufferHandle bo, const void *from, size_t size, size_t offset);
int xrtBORead(xrtBufferHandle bo, void *to, size_t size, size_t offset);
int xrtBOCopy(xrtBufferHandle target, xrtBufferHandle source, size_t size, size_t target_offset,
              size_t source_offset);

#ifdef __cplusplus
}
#endif

#endif
