/* XRT's settings. Only Runtime.verbosity has a meaning here. */
#ifndef WEFT_XRT_INI_H
#define WEFT_XRT_INI_H

#include "weft_handle.h"

#ifdef __cplusplus
namespace xrt {
namespace ini {

inline void set(const std::string &key, const std::string &value) {
    detail::check("xrt::ini::set", weft_xrt_ini_set(key.c_str(), value.c_str()));
}

inline void set(const std::string &key, unsigned int value) {
    set(key, std::to_string(value));
}

} // namespace ini
} // namespace xrt

extern "C" {
#endif

int xrtIniStringSet(const char *key, const char *value);
int xrtIniUintSet(const char *key, unsigned int value);

#ifdef __cplusplus
}
#endif

#endif
