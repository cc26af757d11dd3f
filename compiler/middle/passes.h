/* The steps that the front end's files offer to each other. */
#ifndef WEFT_FRONTEND_STEPS_H
#define WEFT_FRONTEND_STEPS_H

#include "compiler/middle/program.h"

/* Function attributes by which an object remembers its build options. */
#define MARK_UNOPTIMIZED "weft-unoptimized"
#define MARK_ARGUMENT_INFO "weft-argument-info"

/* PoCL's library has this before the names of most built-in functions. */
#define POCL_PREFIX "_cl_"

/* Splits a mangled name such as _Z3sinf. Returns the plain name, and leaves the encoded parameters. */
const char *split_symbol(const char *symbol, const char **parameters);

/* If `repeatable`, the text fails to compile where it asks for the time, or whether a file exists. */
const char *text_for_pocl(const struct weft_build_request *request, const struct options *options,
                          bool repeatable);
void put_source(struct weft_writer *text, const char *source, size_t bytes);

/* The user's folders, in the order in which #include tries them after the headers of the request. */
struct list include_path(const struct weft_build_request *request, const struct options *options);
/* PoCL splits its options at spaces, so paths in them are relative: from its working folder to the scratch
   folder. */
#define FROM_POCL "../../../../../"
enum {
    HEADER_DEPTH = 4 /* how many "../" keep a header's name within the scratch folder */
};
int count_climbs(const char *name);
/* Returns the -I options by which PoCL finds the request's headers, and then the folders. */
const char *present_headers(const struct weft_build_request *request, struct list folders,
                            const char *scratch);
/* Returns PoCL's bitcode, or nothing if it refused the source. Its messages go to `log`. */
struct weft_writer run_pocl(const char *source, const char *options, const char *scratch, char **log);

/* Replaces the paths under which PoCL saw headers by the user's own. */
char *with_user_paths(char *text, struct list folders);
void keep_only_lines(LLVMModuleRef module, struct list folders);

/* A foreign pointer comes from memory or from an integer, and so may have any upper half. */
bool is_foreign_constant(LLVMValueRef value);
struct map find_foreign_pointers(LLVMModuleRef module);
/* The stores, casts and comparisons through which the program can see a pointer's upper half. */
struct list find_pointer_viewers(LLVMModuleRef module, const struct map *foreign);
/* An upper half cannot cross a call, so this marks the functions that it would have to enter or leave. */
void inline_where_pointers_are_seen(LLVMModuleRef module);
/* All 64 bits, as an integer. */
LLVMValueRef wide_constant(LLVMTargetDataRef layout, LLVMValueRef pointer);

void describe_kernels(struct program *program);
void lower_printf(LLVMModuleRef module);
void keep_whole_pointers(LLVMModuleRef module);
void freeze_pointer_layouts(LLVMModuleRef module);
void link_builtins(LLVMModuleRef module);
void allow_overflow(LLVMValueRef function);
void retarget(LLVMModuleRef module);
void check_private_accesses(LLVMModuleRef module);
void outline_crowded_loops(LLVMModuleRef module);
/* For a function with loops. Returns whether it made any run; simplifying the flow undoes them. */
bool enclose_runs_of_loops(LLVMValueRef function);
void narrow_sizes(LLVMValueRef function);
void find_unwritten_buffers(struct program *program);

/* Fails the build if a variable is so large that its size would wrap around in 32-bit arithmetic. */
void check_addressable(LLVMModuleRef module);
/* These fail the build if the program calls what the device lacks, or what nothing defines. */
void check_features(LLVMModuleRef module);
void check_definitions(LLVMModuleRef module);

/* Marks the descriptions of the kernels that compute in double precision. */
struct map find_double_kernels(const struct program *program);
/* Adds a note for each kernel that did so in the source, and still does. */
void note_double_precision(const struct program *program, const struct map *in_source);

#endif
