/* Each of these fails the build, by the limit's name, if a size is past one of the device's limits. */
#ifndef WEFT_COMPILER_MIDDLE_LIMITS_H
#define WEFT_COMPILER_MIDDLE_LIMITS_H

#include "compiler/ir/ir.h"

void check_program_bytes(uint64_t bytes);
void check_private_bytes(const char *function, uint64_t bytes);
void check_local_bytes(const char *variable, uint64_t bytes);
/* For an object. Afterwards, every variable's size fits in 32 bits. */
void check_variable_sizes(LLVMModuleRef module);

#endif
