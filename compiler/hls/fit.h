/* Chooses how each kernel is built, so that the program is as fast as its budget of LUTs allows. */
#ifndef WEFT_COMPILER_HLS_FIT_H
#define WEFT_COMPILER_HLS_FIT_H

#include "compiler/hls/schedule/network.h"

struct fitted fit_program(LLVMModuleRef object);

#endif
