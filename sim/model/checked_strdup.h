// The constructors that a newer Verilator writes do not check strdup's result. With this they throw.
#ifndef WEFT_CHECKED_STRDUP_H
#define WEFT_CHECKED_STRDUP_H

#include <cstring>
#include <new>

inline char *weft_checked_strdup(const char *text) {
    char *copy = strdup(text);
    return copy ? copy : throw std::bad_alloc();
}

#define strdup weft_checked_strdup

#endif
