/* Ranges and marks that a host adds to Weft's trace. */
#ifndef WEFT_XRT_PROFILE_H
#define WEFT_XRT_PROFILE_H

#include "weft_handle.h"

#ifdef __cplusplus
namespace xrt {
namespace profile {

class user_range {
  public:
    user_range() = default;
    user_range(const char *label, const char *tooltip = nullptr) { start(label, tooltip); }
    user_range(const user_range &) = delete;
    user_range &operator=(const user_range &) = delete;
    ~user_range() { end(); }

    void start(const char *label, const char *tooltip = nullptr) {
        end();
        weft_xrt_range_start(reinterpret_cast<uintptr_t>(this), label, tooltip);
    }
    void end() { weft_xrt_range_end(reinterpret_cast<uintptr_t>(this)); }
};

class user_event {
  public:
    void mark(const char *label = nullptr) { weft_xrt_mark(label); }
    /* The trace is in the device's time, where a time of the host's has no place. */
    void mark_time_ns(const std::chrono::nanoseconds &, const char *label = nullptr) { mark(label); }
};

} // namespace profile
} // namespace xrt

extern "C" {
#endif

void xrtURStart(unsigned int id, const char *label, const char *tooltip);
void xrtUREnd(unsigned int id);
void xrtUEMark(const char *label);

#ifdef __cplusplus
}
#endif

#endif
