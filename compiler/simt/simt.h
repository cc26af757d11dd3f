/* The SIMT back end: from the middle end's program to an executable for the SIMT unit. */
#ifndef WEFT_COMPILER_SIMT_SIMT_H
#define WEFT_COMPILER_SIMT_SIMT_H

#include "compiler/middle/program.h"

/* Completes the program's kernel descriptions, and consumes its module. For the memory checker it leaves gaps
   between `local` variables. `features` brings the FEATURE bits that the code may use, and is left with those
   that it does use. */
struct weft_binary build_for_simt(struct program *program, bool for_checker, uint32_t *features,
                                  const char *scratch);

#endif
