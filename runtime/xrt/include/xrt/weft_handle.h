/* What XRT's classes share: a counted handle, and errors as exceptions. They need C++14. */
#ifndef WEFT_XRT_HANDLE_H
#define WEFT_XRT_HANDLE_H

#include "version.h"
#include "weft_xrt.h"

#ifdef __cplusplus
#include <cerrno>
#include <chrono>
#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace xrt {
namespace detail {

class error : public std::system_error {
  public:
    error(int code, const std::string &text)
        : std::system_error(code, std::generic_category()), text_(text) {}
    const char *what() const noexcept override { return text_.what(); }

  private:
    std::runtime_error text_;
};

inline void check(const char *call, int result) {
    if (result)
        throw error(-result, std::string(call) + ": " + weft_xrt_error());
}

[[noreturn]] inline void lack(const std::string &call) {
    throw error(ENOTSUP, "Weft does not support " + call);
}

/* Calls a function of weft_xrt.h whose last parameter is its result. */
template <typename Result, typename Function, typename... Arguments>
Result get(const char *call, Function function, Arguments... arguments) {
    Result result{};
    check(call, function(arguments..., &result));
    return result;
}

inline uint64_t count_of(std::chrono::milliseconds timeout) {
    return timeout.count() < 0 ? 1 : static_cast<uint64_t>(timeout.count());
}

/* Marks the constructors that take over a reference. */
struct adopted {
    void *pointer;
};

template <typename Function, typename... Arguments>
adopted make(const char *call, Function function, Arguments... arguments) {
    return {get<void *>(call, function, arguments...)};
}

class handle {
  public:
    handle() = default;
    explicit handle(adopted made) {
        if (made.pointer)
            shared_.reset(made.pointer, weft_xrt_release);
    }

    const std::shared_ptr<void> &get_handle() const { return shared_; }
    explicit operator bool() const { return shared_ != nullptr; }
    bool operator==(const handle &other) const { return raw() == other.raw(); }
    bool operator!=(const handle &other) const { return raw() != other.raw(); }
    bool operator<(const handle &other) const { return shared_ < other.shared_; }

  protected:
    void *raw() const { return shared_.get(); }

    std::shared_ptr<void> shared_;
};

} // namespace detail
} // namespace xrt
#endif

#endif
