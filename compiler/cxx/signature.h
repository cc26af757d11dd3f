/* What Clang's debug information says of the source: the top function, its parameters, and names. */
#ifndef WEFT_COMPILER_CXX_SIGNATURE_H
#define WEFT_COMPILER_CXX_SIGNATURE_H

#include "compiler/ir/ir.h"

enum passing {
    BY_VALUE,
    BY_POINTER,
    BY_REFERENCE,
};

struct parameter {
    const char *name, *type;
    enum passing passing;
    bool is_stream;
    uint32_t bytes; /* of the value, or of what it points to */
    /* The calling convention may split a struct in two. */
    LLVMValueRef parts[2];
};

struct signature {
    const char *name, *file;
    unsigned line;
    LLVMValueRef function;
    WEFT_VECTOR(struct parameter) parameters;
};

/* Without a name, it is the one function that nothing calls. */
struct signature find_top(LLVMModuleRef module, const char *name);
/* A symbol of which source_name gives the name, without its template arguments. LLVM makes it unique. */
const char *symbol_for(const char *name);
/* So that messages and the report can show the names of functions and variables. */
void name_as_in_source(LLVMModuleRef module);

#endif
