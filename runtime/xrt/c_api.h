/* What XRT's C functions share. Each says on standard error why it fails, as XRT's own do. */
#ifndef WEFT_XRT_C_API_H
#define WEFT_XRT_C_API_H

#include "runtime/xrt/call.h"

#include "base/status_line.h"

#pragma GCC visibility push(default)
#include "runtime/xrt/include/xrt/xrt_ini.h"
#include "runtime/xrt/include/xrt/xrt_kernel.h"
#include "runtime/xrt/include/xrt/xrt_profile.h"
#pragma GCC visibility pop

#include <errno.h>

static inline int weft_xrt_tell(const char *function, int result) {
    if (result) {
        weft_warn("%s: %s", function, weft_xrt_error());
        errno = -result;
    }
    return result;
}

/* Is the result of a function of weft_xrt.h. */
#define WEFT_TOLD(result) weft_xrt_tell(__func__, result)

#endif
