// hls::fence: all accesses to buffers and streams before it end before any after it starts, whatever it
// names.
#ifndef WEFT_HLS_FENCE_H
#define WEFT_HLS_FENCE_H

#ifdef __WEFT_HLS__
extern "C" void __weft_fence();
#else
inline void __weft_fence() {}
#endif

namespace hls {

struct fence_group {
    template <class... Objects> fence_group(Objects &&...) {}
};

template <class... Objects> void fence(Objects &&...) {
    __weft_fence();
}

// The form with braces, as in fence({a, b}, {c}).
inline void fence(fence_group, fence_group) {
    __weft_fence();
}

} // namespace hls

#endif
