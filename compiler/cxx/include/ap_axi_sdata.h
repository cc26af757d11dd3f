// One beat of an AXI4-Stream, with its side channels.
#pragma once

#include "ap_int.h"
#include "hls_stream.h"

#define AXIS_ENABLE_DATA 0x01
#define AXIS_ENABLE_DEST 0x02
#define AXIS_ENABLE_ID 0x04
#define AXIS_ENABLE_KEEP 0x08
#define AXIS_ENABLE_LAST 0x10
#define AXIS_ENABLE_STRB 0x20
#define AXIS_ENABLE_USER 0x40
#define AXIS_ENABLE_ALL 0x7f
#define AXIS_DISABLE_ALL 0x00
#define AXIS_DISABLE_DATA (0xff & ~(AXIS_ENABLE_DATA | AXIS_ENABLE_KEEP | AXIS_ENABLE_STRB))
#define WEFT_AXIS_USUAL (AXIS_ENABLE_KEEP | AXIS_ENABLE_LAST | AXIS_ENABLE_STRB)

namespace hls {

struct axis_disabled_signal {};

// The type and the widths say whether there are data, user, id and dest. With Strict, Signals must agree.
template <class Data, size_t UserWidth = 0, size_t IdWidth = 0, size_t DestWidth = 0,
          uint8_t Signals = WEFT_AXIS_USUAL, bool Strict = false>
struct axis {
    static constexpr bool has_data = !std::is_void<Data>::value;
    typedef weft_ap::either<has_data, Data, axis_disabled_signal> Type_data;
    static constexpr size_t width_data = weft_ap::bit_width<Type_data>::value;

#define WEFT_AXIS_SIGNAL(name)                                                                               \
    Type_##name name;                                                                                        \
    WEFT_AP_INLINE Type_##name get_##name() const {                                                          \
        static_assert(has_##name, "this stream has no such signal");                                         \
        return name;                                                                                         \
    }                                                                                                        \
    WEFT_AP_INLINE void set_##name(Type_##name value) {                                                      \
        static_assert(has_##name, "this stream has no such signal");                                         \
        name = value;                                                                                        \
    }
#define WEFT_AXIS_SIDE_CHANNEL(name, present, width)                                                         \
    static constexpr bool has_##name = (present) != 0;                                                       \
    static constexpr size_t width_##name = (width) != 0 ? (width) : 1;                                       \
    typedef weft_ap::either<has_##name, ap_uint<width_##name>, axis_disabled_signal> Type_##name;            \
    WEFT_AXIS_SIGNAL(name)

    WEFT_AXIS_SIGNAL(data)
    WEFT_AXIS_SIDE_CHANNEL(keep, (Signals & AXIS_ENABLE_KEEP), (width_data + 7) / 8)
    WEFT_AXIS_SIDE_CHANNEL(strb, (Signals & AXIS_ENABLE_STRB), (width_data + 7) / 8)
    WEFT_AXIS_SIDE_CHANNEL(user, UserWidth, UserWidth)
    WEFT_AXIS_SIDE_CHANNEL(last, (Signals & AXIS_ENABLE_LAST), 1)
    WEFT_AXIS_SIDE_CHANNEL(id, IdWidth, IdWidth)
    WEFT_AXIS_SIDE_CHANNEL(dest, DestWidth, DestWidth)
#undef WEFT_AXIS_SIDE_CHANNEL
#undef WEFT_AXIS_SIGNAL

    static_assert(!Strict ||
                      (has_data == !!(Signals & AXIS_ENABLE_DATA) &&
                       has_user == !!(Signals & AXIS_ENABLE_USER) && has_id == !!(Signals & AXIS_ENABLE_ID) &&
                       has_dest == !!(Signals & AXIS_ENABLE_DEST)),
                  "the enabled signals are not those that have a type or a width");

    WEFT_AP_INLINE void keep_all() {
        set_keep(-1);
    }
};

template <class Data, uint8_t Signals = AXIS_ENABLE_DATA, size_t UserWidth = 0, size_t IdWidth = 0,
          size_t DestWidth = 0, bool Strict = true>
using axis_data = axis<Data, UserWidth, IdWidth, DestWidth, Signals | AXIS_ENABLE_DATA, Strict>;

template <size_t UserWidth, uint8_t Signals = AXIS_ENABLE_USER, size_t IdWidth = 0, size_t DestWidth = 0,
          bool Strict = true>
using axis_user =
    axis<void, UserWidth, IdWidth, DestWidth, (Signals & AXIS_DISABLE_DATA) | AXIS_ENABLE_USER, Strict>;

} // namespace hls

template <size_t Width, size_t UserWidth = 0, size_t IdWidth = 0, size_t DestWidth = 0,
          uint8_t Signals = WEFT_AXIS_USUAL, bool Strict = false>
using ap_axis = hls::axis<ap_int<Width>, UserWidth, IdWidth, DestWidth, Signals, Strict>;

template <size_t Width, size_t UserWidth = 0, size_t IdWidth = 0, size_t DestWidth = 0,
          uint8_t Signals = WEFT_AXIS_USUAL, bool Strict = false>
using ap_axiu = hls::axis<ap_uint<Width>, UserWidth, IdWidth, DestWidth, Signals, Strict>;

template <size_t Width, size_t UserWidth = 0, size_t IdWidth = 0, size_t DestWidth = 0>
using qdma_axis =
    hls::axis<ap_uint<Width>, UserWidth, IdWidth, DestWidth, AXIS_ENABLE_ALL & ~AXIS_ENABLE_STRB>;
