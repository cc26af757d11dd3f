/* PoCL's aligned store of three halves also clears the fourth place, where a program may keep other data. */
#include "compiler/builtins/library.h"

#define STORE_THREE(mode, T, space)                                                                          \
    BUILTIN void vstorea_half3##mode(T##3 data, size_t offset, space half *halves) {                         \
        vstore_half3##mode(data, 0, halves + 4 * offset);                                                    \
    }
#define EACH_SPACE(mode, T) STORE_THREE(mode, T, global) STORE_THREE(mode, T, local) STORE_THREE(mode, T, private)
#define EACH_MODE(T) EACH_SPACE(, T) EACH_SPACE(_rte, T) EACH_SPACE(_rtz, T) EACH_SPACE(_rtp, T) EACH_SPACE(_rtn, T)

EACH_MODE(float)
EACH_MODE(double)
