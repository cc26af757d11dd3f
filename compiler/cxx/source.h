/* The front end for Vitis's HLS C++ and C. */
#ifndef WEFT_COMPILER_CXX_SOURCE_H
#define WEFT_COMPILER_CXX_SOURCE_H

#include "compiler/cxx/settings.h"
#include "compiler/middle/program.h"

/* Returns an object with one kernel, made of the top function. `kernel` names that, or is NULL. */
LLVMModuleRef compile_cxx(const struct weft_build_request *request, const struct cxx_settings *settings,
                          const char *kernel, const char *scratch);

#endif
