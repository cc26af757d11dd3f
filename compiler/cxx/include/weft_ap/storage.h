// The bits of an integer or a fixed-point number in memory, and the ways to select some of them.
#pragma once

#include "references.h"

namespace weft_ap {

// A number fills a power of two of bytes, is aligned to its size, and is extended by its sign or by zeros.
// Hosts and kernels share buffers, so this must be the layout that Vitis has.
template <int Size, bool Wide = (Size > 64)> struct container {
    typedef either<Size == 8, uint8_t, either<Size == 16, uint16_t, either<Size == 32, uint32_t, uint64_t>>>
        type;
    WEFT_AP_FUNCTION static type pack(bits<Size> value) {
        return (type)low_word(value);
    }
    WEFT_AP_FUNCTION static bits<Size> unpack(type value) {
        return from_word<Size>(value);
    }
};

template <int Size> struct container<Size, true> {
#if WEFT_AP_CIRCUIT
    typedef typename bits<Size>::padded type;
    WEFT_AP_FUNCTION static type pack(bits<Size> value) {
        return value.held;
    }
#else
    typedef bits<Size> type;
    WEFT_AP_FUNCTION static type pack(bits<Size> value) {
        return value;
    }
#endif
    WEFT_AP_FUNCTION static bits<Size> unpack(type value) {
        return {value};
    }
};

// Marks the constructor that takes a number's bits as they are.
struct raw {};

template <int Width, bool Signed> struct storage {
    static_assert(Width > 0, "an arbitrary-precision number has one bit at least");
    static constexpr int weft_width = Width, weft_signed = Signed, weft_size = power_of_two_from(Width, 8);
    typedef container<weft_size> weft_container;
    // A host's wide container is a class, which cannot be copied as volatile.
    typedef either<WEFT_AP_CIRCUIT || Width <= 64, volatile typename weft_container::type,
                   typename weft_container::type>
        weft_volatile;

    alignas(weft_size / 8) typename weft_container::type V;

    storage() = default;
    WEFT_AP_FUNCTION storage(raw, bits<Width> value)
        : V(weft_container::pack(resize<weft_size, Signed>(value))) {}

    WEFT_AP_FUNCTION bits<Width> weft_bits() const {
        return resize<Width, false>(weft_container::unpack(V));
    }
    WEFT_AP_INLINE bits<Width> weft_bits() const volatile {
        return resize<Width, false>(weft_container::unpack(const_cast<const weft_volatile &>(V)));
    }
    WEFT_AP_FUNCTION void weft_store(bits<Width> value) {
        V = storage(raw(), value).V;
    }
    WEFT_AP_INLINE void weft_store(bits<Width> value) volatile {
        const_cast<weft_volatile &>(V) = storage(raw(), value).V;
    }

    WEFT_AP_FUNCTION static int length() {
        return Width;
    }
    WEFT_AP_FUNCTION bool is_zero() const {
        return all_zero(weft_bits());
    }
    WEFT_AP_FUNCTION int countLeadingZeros() const {
        return leading_zeros(weft_bits());
    }

    WEFT_AP_FUNCTION ap_range_ref<Width, Signed> range(int high = Width - 1, int low = 0) const {
        return {const_cast<storage &>(*this), high, low};
    }
    WEFT_AP_FUNCTION ap_range_ref<Width, Signed> operator()(int high, int low) const {
        return range(high, low);
    }
    WEFT_AP_FUNCTION ap_bit_ref<Width, Signed> bit(int index) {
        return {*this, index};
    }
    WEFT_AP_FUNCTION bool bit(int index) const {
        return const_cast<storage &>(*this).bit(index);
    }
    WEFT_AP_FUNCTION ap_bit_ref<Width, Signed> operator[](int index) {
        return bit(index);
    }
    WEFT_AP_FUNCTION bool operator[](int index) const {
        return bit(index);
    }
};

template <class Type>
using if_scalar_number = only_if<!std::is_class<Type>::value && operand_of<Type>::is != not_a_number>;
template <class Type>
using if_class_number = only_if<std::is_class<Type>::value && operand_of<Type>::is != not_a_number>;

// Whether an assignment operator such as += applies.
template <class Target, class Source>
using if_updates = only_if<is_arbitrary(operand_of<Target>::is) && operand_of<Source>::is != not_a_number>;

// Nothing for a volatile target, where an unused reference would draw a warning.
template <class Target>
using updated =
    either<std::is_volatile<typename std::remove_reference<Target>::type>::value, void, Target &&>;

#define WEFT_AP_UPDATE(op, update)                                                                           \
    template <class Target, class Source, if_updates<Target, Source> = 0>                                    \
    WEFT_AP_FUNCTION updated<Target> operator update(Target &&target, Source source) {                       \
        target.weft_assign(target op source);                                                                \
        return static_cast<updated<Target>>(const_cast<typename std::decay<Target>::type &>(target));        \
    }
WEFT_AP_UPDATE(+, +=)
WEFT_AP_UPDATE(-, -=)
WEFT_AP_UPDATE(*, *=)
WEFT_AP_UPDATE(/, /=)
WEFT_AP_UPDATE(%, %=)
WEFT_AP_UPDATE(&, &=)
WEFT_AP_UPDATE(|, |=)
WEFT_AP_UPDATE(^, ^=)
WEFT_AP_UPDATE(<<, <<=)
WEFT_AP_UPDATE(>>, >>=)
#undef WEFT_AP_UPDATE

template <class Type> using if_variable = only_if<is_arbitrary(operand_of<Type>::is)>;

#define WEFT_AP_STEP(step, update)                                                                           \
    template <class Type, if_variable<Type> = 0>                                                             \
    WEFT_AP_FUNCTION updated<Type &> operator step(Type &variable) {                                         \
        return variable update true;                                                                         \
    }                                                                                                        \
    template <class Type, if_variable<Type> = 0>                                                             \
    WEFT_AP_FUNCTION typename std::decay<Type>::type operator step(Type &variable, int) {                    \
        typename std::decay<Type>::type before = variable;                                                   \
        step variable;                                                                                       \
        return before;                                                                                       \
    }
WEFT_AP_STEP(++, +=)
WEFT_AP_STEP(--, -=)
#undef WEFT_AP_STEP

} // namespace weft_ap

// The constructors of a class whose parent, `weft_parent`, has or inherits weft_convert and weft_parse.
// Copies stay trivial. A scalar is taken by value, so that a class's static constant needs no definition.
#define WEFT_AP_CONSTRUCTORS(name)                                                                           \
    name() = default;                                                                                        \
    WEFT_AP_FUNCTION name(weft_ap::raw tag, weft_ap::bits<Width> value) : weft_parent(tag, value) {}         \
    template <class Type, weft_ap::if_scalar_number<Type> = 0>                                               \
    WEFT_AP_FUNCTION name(Type value) : weft_parent(weft_ap::raw(), name::weft_convert(value)) {}            \
    template <class Type, weft_ap::if_class_number<Type> = 0>                                                \
    WEFT_AP_FUNCTION name(const Type &value) : weft_parent(weft_ap::raw(), name::weft_convert(value)) {}     \
    WEFT_AP_FUNCTION name(const char *text, int radix)                                                       \
        : weft_parent(weft_ap::raw(), name::weft_parse(text, radix)) {}                                      \
    template <class = void> WEFT_AP_INLINE void operator=(const name &value) volatile {                      \
        this->weft_store(value.weft_bits());                                                                 \
    }

// How a class with weft_convert is assigned to by += and by a concatenation.
#define WEFT_AP_ASSIGNMENT                                                                                   \
    template <class Type> WEFT_AP_FUNCTION void weft_assign(const Type &value) {                             \
        this->weft_store(weft_convert(value));                                                               \
    }                                                                                                        \
    template <class Type> WEFT_AP_INLINE void weft_assign(const Type &value) volatile {                      \
        this->weft_store(weft_convert(value));                                                               \
    }
