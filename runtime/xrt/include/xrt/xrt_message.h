/* A host's own messages, which go to standard error if Runtime.verbosity lets them. */
#ifndef WEFT_XRT_MESSAGE_H
#define WEFT_XRT_MESSAGE_H

#include "weft_handle.h"

#ifdef __cplusplus
#include <cstdio>

namespace xrt {
namespace message {

enum class level : unsigned short {
    emergency,
    alert,
    critical,
    error,
    warning,
    notice,
    info,
    debug
};

namespace detail {

inline bool enabled(level of) {
    return weft_xrt_logs(static_cast<xrtLogMsgLevel>(of));
}

inline const char *printable(const std::string &text) {
    return text.c_str();
}

template <typename Value> Value printable(Value value) {
    return value;
}

} // namespace detail

inline void log(level of, const std::string &tag, const std::string &text) {
    weft_xrt_log(static_cast<xrtLogMsgLevel>(of), tag.c_str(), text.c_str());
}

/* The format is printf's, and %s also takes a std::string. */
template <typename... Values>
void logf(level of, const std::string &tag, const char *format, const Values &...values) {
    int length = std::max(std::snprintf(nullptr, 0, format, detail::printable(values)...), 0);
    std::vector<char> text(static_cast<size_t>(length) + 1);
    std::snprintf(text.data(), text.size(), format, detail::printable(values)...);
    log(of, tag, text.data());
}

} // namespace message
} // namespace xrt
#endif

#endif
