/* Classes of XRT's that Weft lacks. Many hosts include their headers without using them. */
#ifndef WEFT_XRT_ABSENT_H
#define WEFT_XRT_ABSENT_H

#include "xrt_kernel.h"

#ifdef __cplusplus
#define WEFT_XRT_ABSENT(name)                                                                                \
    class name {                                                                                             \
      public:                                                                                                \
        name() = default;                                                                                    \
        template <typename... Anything> explicit name(const Anything &...) { detail::lack("xrt::" #name); }  \
    }

namespace xrt {
WEFT_XRT_ABSENT(elf);
WEFT_XRT_ABSENT(error);
WEFT_XRT_ABSENT(fence);
WEFT_XRT_ABSENT(graph);
WEFT_XRT_ABSENT(module);
} // namespace xrt

#undef WEFT_XRT_ABSENT
#endif

#endif
