/* The front end: from OpenCL C, through PoCL, to linked and optimised IR that no back end has shaped yet. */
#ifndef WEFT_FRONTEND_H
#define WEFT_FRONTEND_H

#include "compiler/ir/ir.h"
#include "compiler/opencl/options.h"
#include "formats/binary.h"

/* Names in the IR start with these, so that no name of the user's meets one of a library. */
#define KERNEL_PREFIX "kernel."
#define USER_PREFIX "user."
#define LOCAL_PREFIX "local."

/* Pointers are 32 bits wide, and arithmetic and memory accesses are scalar. The only functions left undefined
   are LLVM's intrinsics and those of builtins/primitives.h; the only undefined globals are `local` variables.
   Instructions carry their source lines. */
struct program {
    LLVMModuleRef module;
    /* All is filled in but what a back end decides: entry, memory sizes and the `uses` flags. */
    struct weft_kernel_info *kernels;
    uint32_t kernel_count;
    bool has_argument_info, optimized;
};

/* Returns an object: unoptimised bitcode for PoCL's host, which remembers its options. Clears
   `*repeatable` if the source asks for the time, or whether a file exists. */
LLVMModuleRef compile_source(const struct weft_build_request *request, const struct options *options,
                             const char *scratch, bool *repeatable);
/* Lists every file that the source could include. Returns false if that cannot be known. */
bool list_dependencies(const struct weft_build_request *request, const struct options *options,
                       struct weft_writer *dependencies);
LLVMModuleRef link_objects(const struct weft_build_file *binaries, size_t count);
/* Consumes the object. If `checked`, an access outside a private variable goes to WEFT_PRIVATE_OVERRUN. */
struct program prepare_program(LLVMModuleRef object, bool checked);

LLVMValueRef kernel_function(const struct program *program, const struct weft_kernel_info *kernel);
/* Makes constants of the local sizes that the kernel requires, once it has been inlined into `function`. */
void fix_group_size(LLVMValueRef function, const struct weft_kernel_info *kernel);
/* What the user calls the function or variable with this name in the IR. */
const char *source_name(const char *symbol);
/* For any function that a back end adds. */
void set_device_attributes(LLVMValueRef function);

/* These fail the build if the size is past its limit. */
void check_program_bytes(uint64_t bytes);
void check_private_bytes(const char *function, uint64_t bytes);
void check_local_bytes(const char *variable, uint64_t bytes);

#endif
