/* How many devices there are. */
#ifndef WEFT_XRT_SYSTEM_H
#define WEFT_XRT_SYSTEM_H

#include "weft_xrt.h"

#ifdef __cplusplus
namespace xrt {
namespace system {

inline unsigned int enumerate_devices() {
    return weft_xrt_device_count();
}

} // namespace system
} // namespace xrt
#endif

#endif
