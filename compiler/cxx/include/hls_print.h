// Prints from a kernel, with one value at most. Like printf, it prints only in a test bench.
#pragma once

#include <stdio.h>

namespace hls {

template <class... Value> inline void print(const char *format, Value... value) {
    static_assert(sizeof...(Value) <= 1, "hls::print takes one value at most");
    printf("HLS_PRINT: ");
    printf(format, value..., 0);
}

} // namespace hls
