/* The root of XRT's own exceptions. */
#ifndef WEFT_XRT_EXCEPTION_H
#define WEFT_XRT_EXCEPTION_H

#ifdef __cplusplus
#include <exception>

namespace xrt {
class exception : public std::exception {};
} // namespace xrt
#endif

#endif
