/* PoCL's compare-exchange of OpenCL C 3.0 wants the expected value in private memory. These take it from any. */
#include "compiler/builtins/library.h"

#define COMPARE_EXCHANGE(name, T, object_space, expected_space)                                              \
    BUILTIN bool name(volatile object_space atomic_##T *object, expected_space T *expected, T desired,       \
                      memory_order success, memory_order failure, memory_scope scope) {                      \
        T seen = *expected;                                                                                  \
        if (name(object, &seen, desired, success, failure, scope))                                           \
            return true;                                                                                     \
        *expected = seen;                                                                                    \
        return false;                                                                                        \
    }
#define EACH_SPACE(name, T)                                                                                  \
    COMPARE_EXCHANGE(name, T, global, global)                                                                \
    COMPARE_EXCHANGE(name, T, global, local)                                                                 \
    COMPARE_EXCHANGE(name, T, local, global)                                                                 \
    COMPARE_EXCHANGE(name, T, local, local)
#define EACH_TYPE(name) EACH_SPACE(name, int) EACH_SPACE(name, uint) EACH_SPACE(name, float)

EACH_TYPE(atomic_compare_exchange_strong_explicit)
EACH_TYPE(atomic_compare_exchange_weak_explicit)
