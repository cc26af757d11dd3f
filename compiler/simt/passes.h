/* The steps of the SIMT back end, in the order in which they run. */
#ifndef WEFT_SIMT_STEPS_H
#define WEFT_SIMT_STEPS_H

#include "compiler/simt/simt.h"

#define ENTRY_PREFIX "entry."
#define LINE_PREFIX "line."
#define RECURSION_MESSAGE "'%s' is recursive, which OpenCL C does not allow"
#define CONSTANTS_SECTION ".float_constants"
/* Room before each entry for the instructions that set its stack pointer. */
enum {
    ENTRY_PREFIX_WORDS = 2
};

/* Returns a function with no parameters that reads the kernel's arguments and calls it. */
LLVMValueRef build_entry(const struct program *program, const struct weft_kernel_info *kernel);
void expand_long_copies(LLVMValueRef function);
void lower_volatile_loads(LLVMValueRef function);
void choose_unrolling(LLVMValueRef function);
/* `entries` has a function for each kernel. */
void check_data_sizes(const struct program *program, const LLVMValueRef *entries);
void place_local_variables(struct program *program, const LLVMValueRef *entries, bool with_gaps);
void lower_operations(LLVMValueRef function);
void gather_float_constants(LLVMModuleRef module);
void finish_entry(LLVMValueRef entry);
void delay_loop_updates(LLVMValueRef function);
void order_blocks(LLVMValueRef function);
/* Splits the text into lines. Adds a struct weft_source_line to `marks` for each label LINE_PREFIX N. */
struct list mark_source_lines(char *assembly, struct list *marks);
struct weft_writer remove_needless_jumps(struct list lines);

struct routine {
    const char *name;
    uint32_t address, bytes;
};

struct executable {
    uint8_t *data;
    uint32_t bytes;
    struct routine *routines; /* by address */
    size_t routine_count;
    struct list line_marks;
    struct map entry_frames; /* bytes of stack, by LLVM function */
};

struct executable link_executable(LLVMModuleRef module, const char *scratch);
/* Sets the kernel's entry and private_bytes, and writes the instructions that give it its stack. */
void set_up_stack(struct executable *executable, LLVMValueRef entry, struct weft_kernel_info *kernel);

void set_source_lines(struct weft_binary *binary, const struct list *marks);

#endif
