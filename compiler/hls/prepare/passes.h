/* The steps of prepare.c, in its order. */
#ifndef WEFT_COMPILER_HLS_PREPARE_PASSES_H
#define WEFT_COMPILER_HLS_PREPARE_PASSES_H

#include "compiler/hls/prepare/marks.h"
#include "compiler/middle/streams.h"

#define TIDY "scalarizer,sroa,early-cse<memssa>," INSTCOMBINE ",simplifycfg"

/* compact.c. The last returns the functions that stay; until it is final, only those with several calls.
   Without `all`, the last two consider only the functions with MARK_CIRCUIT. */
void keep_loops(LLVMModuleRef object, bool keeps_all);
void keep_calls(LLVMModuleRef object, bool all);
struct list choose_circuits(LLVMModuleRef module, bool all, bool is_final);

/* processes.c. The first returns the kernel's new function. */
LLVMValueRef make_autorun(LLVMValueRef kernel);
void make_processes(const struct program *program);
void inline_processes(struct pipeline *pipeline);
/* Replaces the call of a process with that of one which is a stage, and does nothing unless the condition
 * holds. */
void make_conditional(LLVMValueRef call, LLVMValueRef condition);
bool only_computes(LLVMValueRef instruction);
void gather_forks(LLVMValueRef function);

/* copies.c */
void expand_shifts(LLVMValueRef function);
void expand_block_operations(LLVMValueRef function);
void drop_private_volatile(LLVMValueRef function);

/* statics.c, registers.c, remainders.c, rows.c, sums.c, balance.c, hazards.c, stages.c and coalesce.c */
void keep_statics_in_registers(LLVMModuleRef module);
void make_registers(struct pipeline *pipeline, LLVMValueRef function);
void replace_remainders(LLVMValueRef function);
void unroll_rows(LLVMValueRef function);
void split_sums(LLVMValueRef function);
void balance_chains(LLVMValueRef function);
void guard_denied_dependences(LLVMValueRef function);
void overlap_forks(LLVMValueRef function);
void coalesce_loops(struct pipeline *pipeline, LLVMValueRef function);

/* Runs function passes on one function. */
void run_passes_on_function(LLVMValueRef function, const char *passes);

#endif
