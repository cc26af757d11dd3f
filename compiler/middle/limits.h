/* Each of these fails the build, by the limit's name, if a size is past one of the device's limits. */
#ifndef WEFT_COMPILER_MIDDLE_LIMITS_H
#define WEFT_COMPILER_MIDDLE_LIMITS_H

#include "compiler/ir/ir.h"

void check_program_bytes(uint64_t bytes);
void check_private_bytes(const char *function, uint64_t bytes);
void check_local_bytes(const char *variable, uint64_t bytes);
/* Fails the build if a variable is so large that its size would wrap around in 32-bit arithmetic. */
void check_addressable(LLVMModuleRef module);

#endif
