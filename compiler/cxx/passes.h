/* The front end's steps over Clang's IR, in the order of source.c. */
#ifndef WEFT_COMPILER_CXX_PASSES_H
#define WEFT_COMPILER_CXX_PASSES_H

#include "compiler/cxx/pragmas.h"
#include "compiler/cxx/settings.h"
#include "compiler/cxx/signature.h"
#include "compiler/middle/hints.h"
#include "compiler/middle/interface.h"
#include "compiler/middle/program.h"

/* An `interface` pragma of the top function. */
struct port_request {
    struct pragma *pragma;
    int64_t offset;
};

struct design {
    LLVMModuleRef module;
    const struct cxx_settings *settings;
    struct signature top;
    struct list pragmas;
    struct map is_library;     /* functions that are not the user's, and constructors */
    struct map is_inline;      /* those with `#pragma HLS inline` */
    struct map formats;        /* the text of PORT_STREAM for each of the top function's streams */
    struct map region_hints;   /* by the index in a mark of `#pragma HLS dataflow` */
    struct hint *top_interval; /* of a top function that is pipelined */
    WEFT_VECTOR(struct port_request) ports;
};

/* library.c */
void supply_from_prelude(LLVMModuleRef module);
void replace_library_calls(LLVMModuleRef module);
void refuse_what_has_no_circuit(LLVMModuleRef module);

/* directives.c */
void follow_pragmas(struct design *design);
/* Once calls through pointers are resolved. */
void read_stream_marks(struct design *design);
/* Gives the user's note on a pragma, once for each spelling, and a line in the report. */
void ignore_pragma(LLVMModuleRef module, const struct pragma *pragma, const char *spelling,
                   const char *reason);
void ignore_unused_options(LLVMModuleRef module, const struct pragma *pragma);

/* unrolling.c */
enum {
    MOST_UNASKED_COPIES = 16
};
void limit_unrolling(LLVMValueRef function);

/* origins.c. The variables, and the top function's parameters, that a pointer may come from. */
struct list origins_of(LLVMValueRef pointer);

struct uses {
    bool reads, writes, moves_items;
    bool is_indexed; /* it reaches beyond the one object that it points to */
};
/* In the functions that it is passed to as well. */
struct uses uses_of(LLVMValueRef pointer);

/* dataflow.c */
bool takes_pointer(LLVMValueRef function);
/* The marks of `#pragma HLS dataflow`, which alone outlast follow_pragmas. */
struct list region_marks(LLVMModuleRef module);
void mark_processes(struct design *design);
void outline_processes(struct design *design);
/* For a kernel that nothing starts. Returns whether all of its processes now repeat by themselves. */
bool repeat_processes(LLVMValueRef function);

/* statics.c. The last returns what must run at the first call; NULL if nothing. */
void drop_unused_constructors(LLVMModuleRef module, LLVMValueRef top);
void fold_static_initializers(LLVMModuleRef module);
LLVMValueRef gather_constructors(LLVMModuleRef module);

/* kernel.c */
LLVMValueRef make_kernel(struct design *design, LLVMValueRef constructors);

#endif
