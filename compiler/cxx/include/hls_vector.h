// A short array whose operators act on all its elements at once, and that moves as one wide word.
#pragma once

#include "weft_ap/common.h"

#include <array>
#include <initializer_list>

#define WEFT_EACH_LANE WEFT_AP_UNROLL for (size_t lane = 0; lane < Lanes; lane++)

namespace hls {

// It is aligned to the largest power of two that divides its size, as in Vitis.
template <class Element, size_t Lanes>
class alignas((sizeof(Element) * Lanes) & ~(sizeof(Element) * Lanes - 1)) vector {
    static_assert(Lanes > 0, "a vector has one element at least");
    Element elements[Lanes];

  public:
    typedef Element value_type, &reference, *pointer, *iterator;
    typedef const Element &const_reference, *const_pointer, *const_iterator;
    typedef size_t size_type;
    typedef ptrdiff_t difference_type;

    vector() = default;
    WEFT_AP_INLINE vector(const Element &value) {
        WEFT_EACH_LANE elements[lane] = value;
    }
    WEFT_AP_INLINE vector(const std::array<Element, Lanes> &values) {
        WEFT_EACH_LANE elements[lane] = values[lane];
    }
    WEFT_AP_INLINE vector(std::initializer_list<Element> values) {
        WEFT_AP_ASSERT(values.size() == Lanes && "the list must be as long as the vector");
        WEFT_EACH_LANE elements[lane] = lane < values.size() ? values.begin()[lane] : Element();
    }

    WEFT_AP_INLINE Element &operator[](size_t lane) {
        return elements[lane];
    }
    WEFT_AP_INLINE const Element &operator[](size_t lane) const {
        return elements[lane];
    }
    WEFT_AP_INLINE iterator begin() {
        return elements;
    }
    WEFT_AP_INLINE iterator end() {
        return elements + Lanes;
    }
    WEFT_AP_INLINE const_iterator begin() const {
        return elements;
    }
    WEFT_AP_INLINE const_iterator end() const {
        return elements + Lanes;
    }
    WEFT_AP_INLINE const_iterator cbegin() const {
        return begin();
    }
    WEFT_AP_INLINE const_iterator cend() const {
        return end();
    }
    static constexpr size_t size() {
        return Lanes;
    }
    static constexpr size_t max_size() {
        return Lanes;
    }
    static constexpr bool empty() {
        return false;
    }

#define WEFT_VECTOR_OPERATOR(op, update)                                                                     \
    WEFT_AP_INLINE vector &operator update(const vector &other) {                                            \
        WEFT_EACH_LANE elements[lane] update other[lane];                                                    \
        return *this;                                                                                        \
    }                                                                                                        \
    friend WEFT_AP_INLINE vector operator op(vector left, const vector &right) {                             \
        return left update right;                                                                            \
    }
    WEFT_VECTOR_OPERATOR(+, +=)
    WEFT_VECTOR_OPERATOR(-, -=)
    WEFT_VECTOR_OPERATOR(*, *=)
    WEFT_VECTOR_OPERATOR(/, /=)
    WEFT_VECTOR_OPERATOR(%, %=)
    WEFT_VECTOR_OPERATOR(&, &=)
    WEFT_VECTOR_OPERATOR(|, |=)
    WEFT_VECTOR_OPERATOR(^, ^=)
    WEFT_VECTOR_OPERATOR(<<, <<=)
    WEFT_VECTOR_OPERATOR(>>, >>=)
#undef WEFT_VECTOR_OPERATOR

#define WEFT_VECTOR_STEP(step)                                                                               \
    WEFT_AP_INLINE vector &operator step() {                                                                 \
        WEFT_EACH_LANE step elements[lane];                                                                  \
        return *this;                                                                                        \
    }                                                                                                        \
    WEFT_AP_INLINE vector operator step(int) {                                                               \
        vector before = *this;                                                                               \
        operator step();                                                                                     \
        return before;                                                                                       \
    }
    WEFT_VECTOR_STEP(++)
    WEFT_VECTOR_STEP(--)
#undef WEFT_VECTOR_STEP

#define WEFT_VECTOR_REDUCTION(name, update)                                                                  \
    WEFT_AP_INLINE Element name() const {                                                                    \
        Element result = elements[0];                                                                        \
        WEFT_EACH_LANE if (lane > 0) result update elements[lane];                                           \
        return result;                                                                                       \
    }
    WEFT_VECTOR_REDUCTION(reduce_add, +=)
    WEFT_VECTOR_REDUCTION(reduce_mult, *=)
    WEFT_VECTOR_REDUCTION(reduce_and, &=)
    WEFT_VECTOR_REDUCTION(reduce_or, |=)
    WEFT_VECTOR_REDUCTION(reduce_xor, ^=)
#undef WEFT_VECTOR_REDUCTION

// The first elements that differ decide.
#define WEFT_VECTOR_COMPARISON(op)                                                                           \
    friend WEFT_AP_INLINE bool operator op(const vector &left, const vector &right) {                        \
        bool result = 0 op 0, decided = false;                                                               \
        WEFT_EACH_LANE {                                                                                     \
            bool differs = !(left[lane] == right[lane]);                                                     \
            result = differs && !decided ? left[lane] op right[lane] : result;                               \
            decided |= differs;                                                                              \
        }                                                                                                    \
        return result;                                                                                       \
    }
    WEFT_VECTOR_COMPARISON(==)
    WEFT_VECTOR_COMPARISON(!=)
    WEFT_VECTOR_COMPARISON(<)
    WEFT_VECTOR_COMPARISON(<=)
    WEFT_VECTOR_COMPARISON(>)
    WEFT_VECTOR_COMPARISON(>=)
#undef WEFT_VECTOR_COMPARISON
};

} // namespace hls

#undef WEFT_EACH_LANE
