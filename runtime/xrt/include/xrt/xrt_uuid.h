/* The identity of an xclbin. */
#ifndef WEFT_XRT_UUID_H
#define WEFT_XRT_UUID_H

#include "xclbin.h"

#ifdef __cplusplus
#include <cstdio>
#include <cstring>
#include <string>

namespace xrt {

class uuid {
  public:
    uuid() = default;
    uuid(const xuid_t bytes) { std::memcpy(bytes_, bytes, sizeof bytes_); }
    explicit uuid(const std::string &text) {
        for (size_t i = 0, at = 0; i < sizeof bytes_ && at < text.size(); i++, at += 2) {
            at += text[at] == '-';
            bytes_[i] = static_cast<unsigned char>(std::strtoul(text.substr(at, 2).c_str(), nullptr, 16));
        }
    }

    const xuid_t &get() const { return bytes_; }
    std::string to_string() const {
        std::string text;
        for (size_t i = 0; i < sizeof bytes_; i++) {
            char digits[4];
            std::snprintf(digits, sizeof digits, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x",
                          bytes_[i]);
            text += digits;
        }
        return text;
    }
    operator bool() const { return *this != uuid(); }

    bool operator==(const xuid_t &other) const { return std::memcmp(bytes_, other, sizeof bytes_) == 0; }
    bool operator!=(const xuid_t &other) const { return !(*this == other); }
    bool operator==(const uuid &other) const { return *this == other.bytes_; }
    bool operator!=(const uuid &other) const { return !(*this == other); }
    bool operator<(const uuid &other) const { return std::memcmp(bytes_, other.bytes_, sizeof bytes_) < 0; }

  private:
    xuid_t bytes_ = {};
};

} // namespace xrt
#endif

#endif
