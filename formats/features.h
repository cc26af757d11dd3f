/* What the device claims, for the runtime's queries and the compiler's macros alike. */
#ifndef WEFT_FEATURES_H
#define WEFT_FEATURES_H

/* Each is at version 1.0.0. */
#define WEFT_LANGUAGE_EXTENSIONS(X)                                                                          \
    X(cl_khr_byte_addressable_store)                                                                         \
    X(cl_khr_global_int32_base_atomics)                                                                      \
    X(cl_khr_global_int32_extended_atomics)                                                                  \
    X(cl_khr_local_int32_base_atomics)                                                                       \
    X(cl_khr_local_int32_extended_atomics)                                                                   \
    X(cl_khr_fp64)

#define WEFT_LANGUAGE_FEATURES(X)                                                                            \
    X(__opencl_c_int64)                                                                                      \
    X(__opencl_c_fp64)

#endif
