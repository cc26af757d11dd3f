/* The files of `weft hls`. Each function appends to `out`. */
#ifndef WEFT_COMPILER_HLS_WRITE_WRITE_H
#define WEFT_COMPILER_HLS_WRITE_WRITE_H

#include "compiler/hls/schedule/network.h"

void write_verilog(struct weft_writer *out, const struct pipeline *pipeline, const char *source);
/* Writes the hand-written modules that `verilog` uses, directly or not. */
void write_library(struct weft_writer *out, const char *verilog);
void write_description(struct weft_writer *out, struct list pipelines);
void write_report(struct weft_writer *out, const struct fitted *fitted, struct list hints);
/* What became of each of the program's hints. */
void write_verdicts(struct weft_writer *out, struct list hints, struct list pipelines);
/* For Graphviz. */
void write_picture(struct weft_writer *out, struct list pipelines);

#endif
