// How many wires a value of a type takes: an arbitrary-precision type's width, and any other type's size.
#pragma once

#include "common.h"

namespace weft_ap {

template <class Type, class = void> struct bit_width : std::integral_constant<size_t, 8 * sizeof(Type)> {};

template <class Type>
struct bit_width<Type, only_if<(Type::weft_width > 0), void>>
    : std::integral_constant<size_t, Type::weft_width> {};

} // namespace weft_ap
