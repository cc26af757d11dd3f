/* A compute unit that the host drives through its registers. */
#ifndef WEFT_XRT_IP_H
#define WEFT_XRT_IP_H

#include "xrt_hw_context.h"

#ifdef __cplusplus
#include <condition_variable>

namespace xrt {

class ip : public detail::handle {
  public:
    class interrupt : public detail::handle {
      public:
        interrupt() = default;
        explicit interrupt(const ip &of) : handle(of) { enable(); }

        void enable() {
            detail::check("xrt::ip::interrupt::enable", weft_xrt_kernel_enable_interrupt(raw(), true));
        }
        void disable() {
            detail::check("xrt::ip::interrupt::disable", weft_xrt_kernel_enable_interrupt(raw(), false));
        }
        /* A timeout is in the device's time, and 0 is none. */
        std::cv_status wait(const std::chrono::milliseconds &timeout = {}) const {
            bool has_come = detail::get<bool>("xrt::ip::interrupt::wait", weft_xrt_kernel_await_interrupt,
                                              raw(), detail::count_of(timeout));
            return has_come ? std::cv_status::no_timeout : std::cv_status::timeout;
        }
    };

    ip() = default;
    ip(xclDeviceHandle on, const uuid &id, const std::string &name)
        : handle(detail::make("xrt::ip", weft_xrt_kernel_open, on, id.get(), name.c_str(), true)) {}
    ip(const hw_context &context, const std::string &name)
        : ip(context.get_device(), context.get_xclbin_uuid(), name) {}

    uint32_t read_register(uint32_t offset) const {
        return detail::get<uint32_t>("xrt::ip::read_register", weft_xrt_kernel_read_register, raw(), offset);
    }
    void write_register(uint32_t offset, uint32_t value) {
        detail::check("xrt::ip::write_register", weft_xrt_kernel_write_register(raw(), offset, value));
    }
    interrupt create_interrupt_notify() { return interrupt(*this); }
};

} // namespace xrt
#endif

#endif
