/* The compiler reads this before each source of a kernel, in C or C++. Nothing else should include it. */
#ifdef __cplusplus
template <long __number> struct __weft_constant {
    enum : long {
        __value = __number
    };
};
extern "C" {
#endif

/* Stands for a pragma: its index, its variable and its numbers. */
int __weft_pragma(int, const volatile void *, long, long);

/* Each of the following takes the place of the library function whose name follows "__weft_". */
#define WEFT_SUPPLIED __attribute__((weak, nodebug))

WEFT_SUPPLIED unsigned long __weft_strlen(const char *__text) {
    unsigned __length = 0;
    while (__text[__length])
        __length++;
    return __length;
}

WEFT_SUPPLIED int __weft_strcmp(const unsigned char *__a, const unsigned char *__b) {
    for (; *__a && *__a == *__b; __a++)
        __b++;
    return *__a - *__b;
}

WEFT_SUPPLIED int __weft_memcmp(const unsigned char *__a, const unsigned char *__b, unsigned long __bytes) {
    int __order = 0;
    for (unsigned __i = 0; __i < __bytes; __i++)
        __order = __order ? __order : __a[__i] - __b[__i];
    return __order;
}

/* Complex numbers follow the textbook's formulas, with no care for infinities. */
#define WEFT_COMPLEX(real, multiply, divide)                                                                 \
    WEFT_SUPPLIED _Complex real multiply(real __a, real __b, real __c, real __d) {                           \
        return __builtin_complex(__a * __c - __b * __d, __a * __d + __b * __c);                              \
    }                                                                                                        \
    WEFT_SUPPLIED _Complex real divide(real __a, real __b, real __c, real __d) {                             \
        real __norm = __c * __c + __d * __d;                                                                 \
        return __builtin_complex((__a * __c + __b * __d) / __norm, (__b * __c - __a * __d) / __norm);        \
    }
WEFT_COMPLEX(float, __weft___mulsc3, __weft___divsc3)
WEFT_COMPLEX(double, __weft___muldc3, __weft___divdc3)
#undef WEFT_COMPLEX
#undef WEFT_SUPPLIED

#ifdef __cplusplus
}
#endif
