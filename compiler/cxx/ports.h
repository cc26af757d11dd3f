/* A kernel's ports and register map, as Vitis would choose them from its parameters and `interface` pragmas.
 */
#ifndef WEFT_COMPILER_CXX_PORTS_H
#define WEFT_COMPILER_CXX_PORTS_H

#include "compiler/cxx/passes.h"

enum binding_kind {
    BOUND_TO_REGISTERS,
    BOUND_TO_MASTER,
    BOUND_TO_STREAM,
};

struct binding {
    const struct parameter *parameter;
    enum binding_kind kind;
    const char *master; /* NULL for the default one */
    /* In the control port: where the host writes it, and where it reads the result. 0 is nowhere. */
    uint32_t input, output;
};

struct bindings {
    const char *protocol, *control;
    uint32_t returned; /* the offset of the return value; or 0 */
    uint32_t end;      /* of the register map */
    WEFT_VECTOR(struct binding) arguments;
};

struct bindings bind_ports(const struct design *design);

/* array_ports.c. The first makes room for a value of any type. */
LLVMValueRef add_copy(LLVMValueRef function, const char *name, uint32_t bytes);
void convert_array_port(LLVMModuleRef module, const struct parameter *parameter, LLVMValueRef stream);

static inline uint32_t words_in(uint64_t bytes) {
    return (bytes + 3) / 4;
}

#endif
