/* The HLS back end: from the front end's IR to a Verilog pipeline for each kernel. */
#ifndef WEFT_HLS_H
#define WEFT_HLS_H

#include "compiler/middle/program.h"

#define REPORT_FILE "report.txt"

/* Adds what the front end must do for a pipeline. */
void adapt_options_for_hls(struct options *options);
/* An object remembers the request through linking. */
void mark_for_hls(LLVMModuleRef object);
bool is_marked_for_hls(LLVMModuleRef object);

/* Returns the files of `weft hls`: their count, and a string and a blob for the name and contents of each. */
struct weft_writer write_pipelines(struct program *program);
/* Returns a device image, which is a program binary. */
struct weft_writer link_pipelines(struct program *program, const char *scratch);

#endif
