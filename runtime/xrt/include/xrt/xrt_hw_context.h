/* A device with one of its registered xclbins. */
#ifndef WEFT_XRT_HW_CONTEXT_H
#define WEFT_XRT_HW_CONTEXT_H

#include "xrt_device.h"

#ifdef __cplusplus
#include <map>

namespace xrt {

class hw_context {
  public:
    /* Wishes for a share of an NPU, which mean nothing to an FPGA. */
    using cfg_param_type = std::map<std::string, uint32_t>;
    using qos_type = cfg_param_type;
    enum class access_mode : uint8_t {
        exclusive,
        shared
    };

    hw_context() = default;
    hw_context(const device &on, const uuid &id, access_mode mode = access_mode::shared)
        : device_(on),
          xclbin_(detail::make("xrt::hw_context", weft_xrt_device_xclbin, on.get_handle(), id.get())),
          mode_(mode) {
        detail::check("xrt::hw_context", weft_xrt_device_load(on, id.get(), false));
    }
    hw_context(const device &on, const uuid &id, const cfg_param_type &) : hw_context(on, id) {}

    void update_qos(const qos_type &) { detail::lack("xrt::hw_context::update_qos"); }
    device get_device() const { return device_; }
    xclbin get_xclbin() const { return xclbin_; }
    uuid get_xclbin_uuid() const { return xclbin_.get_uuid(); }
    access_mode get_mode() const { return mode_; }
    explicit operator bool() const { return static_cast<bool>(xclbin_); }

  private:
    device device_;
    xclbin xclbin_;
    access_mode mode_ = access_mode::shared;
};

} // namespace xrt
#endif

#endif
