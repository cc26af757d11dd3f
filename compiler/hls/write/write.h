/* The files of `weft hls`. Each function appends to `out`. */
#ifndef WEFT_COMPILER_HLS_WRITE_WRITE_H
#define WEFT_COMPILER_HLS_WRITE_WRITE_H

#include "compiler/hls/graph/pipeline.h"

void write_verilog(struct weft_writer *out, const struct pipeline *pipeline);
/* Writes the hand-written modules that `verilog` uses, directly or not. */
void write_library(struct weft_writer *out, const char *verilog);
void write_description(struct weft_writer *out, const struct pipeline *pipelines, size_t count);
void write_report(struct weft_writer *out, const struct pipeline *pipeline);

#endif
