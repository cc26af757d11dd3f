/* The HLS back end: from the middle end's program to a Verilog pipeline for each kernel. */
#ifndef WEFT_COMPILER_HLS_HLS_H
#define WEFT_COMPILER_HLS_HLS_H

#include "compiler/middle/program.h"

/* For both, `source` is the name of the program's own file, or NULL. */

/* Returns the files of `weft hls`: their count, and a string and a blob for the name and contents of each.
   Unless `kernel` is NULL, they hold only the kernel of that name. */
struct weft_writer write_pipelines(LLVMModuleRef object, const char *source, const char *kernel);
/* Returns a device image, which is a program binary. */
struct weft_writer link_pipelines(LLVMModuleRef object, const char *source, const char *scratch);

#endif
