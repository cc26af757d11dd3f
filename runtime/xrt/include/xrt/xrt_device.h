/* A device, and the loading of xclbins. */
#ifndef WEFT_XRT_DEVICE_H
#define WEFT_XRT_DEVICE_H

#include "xrt_exception.h"
#include "xrt_xclbin.h"

#ifdef __cplusplus
namespace xrt {
namespace info {

enum class device : unsigned int {
    bdf,
    interface_uuid,
    kdma,
    max_clock_frequency_mhz,
    m2m,
    name,
    nodma,
    offline,
    /* Reports in JSON, which Weft does not give. */
    electrical,
    thermal,
    mechanical,
    memory,
    platform,
    pcie_info,
    host,
    aie,
    aie_shim,
    dynamic_regions,
    vmr,
    aie_mem,
};

} // namespace info

namespace detail {

template <info::device query> struct answer {
    static std::string from(const weft_xrt_device_info &) {
        static const char *const reports[] = {"electrical", "thermal",         "mechanical", "memory",
                                              "platform",   "pcie_info",       "host",       "aie",
                                              "aie_shim",   "dynamic_regions", "vmr",        "aie_mem"};
        lack(std::string("xrt::info::device::") +
             reports[static_cast<unsigned>(query) - static_cast<unsigned>(info::device::electrical)]);
    }
};

#define WEFT_XRT_ANSWER(query, type, value)                                                                  \
    template <> struct answer<info::device::query> {                                                         \
        static type from(const weft_xrt_device_info &device) { return (void)device, value; }                 \
    }
WEFT_XRT_ANSWER(bdf, std::string, device.bdf);
WEFT_XRT_ANSWER(interface_uuid, uuid, uuid());
WEFT_XRT_ANSWER(kdma, uint32_t, 0);
WEFT_XRT_ANSWER(max_clock_frequency_mhz, unsigned long, device.clock_mhz);
WEFT_XRT_ANSWER(m2m, bool, true);
WEFT_XRT_ANSWER(name, std::string, device.name);
WEFT_XRT_ANSWER(nodma, bool, false);
WEFT_XRT_ANSWER(offline, bool, device.is_offline);
#undef WEFT_XRT_ANSWER

} // namespace detail

class device {
  public:
    device() = default;
    explicit device(unsigned int index) : device(index, nullptr) {}
    explicit device(int index) : device(static_cast<unsigned int>(index)) {}
    explicit device(const std::string &bdf) : device(0, bdf.c_str()) {}
    explicit device(const char *bdf) : device(0, bdf) {}
    explicit device(char *bdf) : device(0, bdf) {}
    explicit device(xclDeviceHandle handle) : handle_(handle) {}

    template <info::device query> auto get_info() const {
        return detail::answer<query>::from(
            detail::get<weft_xrt_device_info>("xrt::device::get_info", weft_xrt_device_query, handle_));
    }

    uuid register_xclbin(const xclbin &binary) {
        detail::check("xrt::device::register_xclbin",
                      weft_xrt_device_register(handle_, binary.get_handle().get()));
        return binary.get_uuid();
    }
    uuid load_xclbin(const xclbin &binary) {
        uuid id = register_xclbin(binary);
        detail::check("xrt::device::load_xclbin", weft_xrt_device_load(handle_, id.get(), true));
        return id;
    }
    uuid load_xclbin(const std::string &path) { return load_xclbin(xclbin(path)); }
    uuid load_xclbin(const axlf *data) { return load_xclbin(xclbin(data)); }
    uuid get_xclbin_uuid() const {
        return xclbin(detail::make("xrt::device::get_xclbin_uuid", weft_xrt_device_xclbin, handle_, nullptr))
            .get_uuid();
    }
    template <typename Section, typename Kind> Section get_xclbin_section(Kind, const uuid &) const {
        detail::lack("xrt::device::get_xclbin_section");
    }
    void reset() { detail::lack("xrt::device::reset"); }

    operator xclDeviceHandle() const { return handle_; }
    xclDeviceHandle get_handle() const { return handle_; }
    explicit operator bool() const { return handle_ != nullptr; }
    bool operator==(const device &other) const { return handle_ == other.handle_; }
    bool operator!=(const device &other) const { return handle_ != other.handle_; }

  private:
    device(unsigned int index, const char *bdf)
        : handle_(detail::get<void *>("xrt::device", weft_xrt_device_open, index, bdf)) {}

    xclDeviceHandle handle_ = nullptr;
};

} // namespace xrt

extern "C" {
#endif

/* A function of the C API that fails says why on standard error, and returns a negative errno or NULL. */
xrtDeviceHandle xrtDeviceOpen(unsigned int index);
xrtDeviceHandle xrtDeviceOpenByBDF(const char *bdf);
xrtDeviceHandle xrtDeviceOpenFromXcl(xclDeviceHandle device);
xclDeviceHandle xrtDeviceToXclDevice(xrtDeviceHandle device);
int xrtDeviceClose(xrtDeviceHandle device);
int xrtDeviceLoadXclbin(xrtDeviceHandle device, const struct axlf *data);
int xrtDeviceLoadXclbinFile(xrtDeviceHandle device, const char *path);
int xrtDeviceLoadXclbinHandle(xrtDeviceHandle device, xrtXclbinHandle xclbin);
int xrtDeviceLoadXclbinUUID(xrtDeviceHandle device, const xuid_t uuid);
int xrtDeviceGetXclbinUUID(xrtDeviceHandle device, xuid_t uuid);

#ifdef __cplusplus
}
#endif

#endif
