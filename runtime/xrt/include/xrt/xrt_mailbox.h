/* The scalars of a kernel that is running, as a host exchanges them between its iterations. */
#ifndef WEFT_XRT_MAILBOX_H
#define WEFT_XRT_MAILBOX_H

#include "xrt_kernel.h"

#ifdef __cplusplus
namespace xrt {

class mailbox {
  public:
    explicit mailbox(const run &of) : run_(of) {
        detail::check("xrt::mailbox", weft_xrt_mailbox_open(raw()));
    }

    template <typename Key, typename Value> void set_arg(const Key &index_or_name, const Value &value) {
        run_.set_arg(index_or_name, value);
    }
    void write() { detail::check("xrt::mailbox::write", weft_xrt_mailbox_write(raw())); }
    void read() { detail::check("xrt::mailbox::read", weft_xrt_mailbox_read(raw())); }
    std::pair<const void *, size_t> get_arg(int index) const {
        auto value = detail::get<weft_xrt_value>("xrt::mailbox::get_arg", weft_xrt_mailbox_get, raw(), index);
        return {value.data, value.bytes};
    }

  private:
    void *raw() const { return run_.get_handle().get(); }

    run run_;
};

} // namespace xrt
#endif

#endif
