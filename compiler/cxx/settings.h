/* What the build options say to the front end for C++. */
#ifndef WEFT_COMPILER_CXX_SETTINGS_H
#define WEFT_COMPILER_CXX_SETTINGS_H

#include "compiler/support/containers.h"

struct cxx_settings {
    struct list for_clang;
    const char *mailbox; /* "input", "output" or "both"; NULL for none */
    bool counts_runs;
};

#endif
