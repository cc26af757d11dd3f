/* The steps of the HLS back end, in the order in which they run. */
#ifndef WEFT_HLS_STEPS_H
#define WEFT_HLS_STEPS_H

#include "compiler/hls/graph/pipeline.h"

/* Stands for one word of a struct that is passed by value: (argument, word). */
#define ARGUMENT_WORD "__weft_argument_word"

/* Leaves each kernel as one function, with no switch, no block copy and no loop of several entries. */
void prepare_kernels(const struct program *program);
void find_memories(struct pipeline *pipeline);
/* Makes the stretches and loops, for the pipeline's number of lanes. */
void translate(struct pipeline *pipeline);
void schedule(struct pipeline *pipeline);
/* Gives out ports and tokens, and decides where each value waits. */
void plan(struct pipeline *pipeline);
unsigned estimate_luts(const struct pipeline *pipeline);

void write_verilog(struct weft_writer *out, const struct pipeline *pipeline);
/* Writes the parts that `verilog` uses, directly or not. */
void write_library(struct weft_writer *out, const char *verilog);
void write_description(struct weft_writer *out, const struct pipeline *pipeline);
void write_report(struct weft_writer *out, const struct pipeline *pipeline);

/* How two accesses, of which at least one writes, may meet. */
enum overlap {
    NEVER,
    IF_SAME_BUFFER, /* only if the host passes buffers that overlap */
    POSSIBLE,
};

enum overlap overlap_of(const struct pipeline *pipeline, const struct node *a, const struct node *b);
/* Whether `later` must wait until `earlier` is complete. */
bool must_follow(const struct pipeline *pipeline, const struct node *earlier, const struct node *later);
/* Sets the loop's `limit` if accesses of different iterations may meet, or else `needs_distinct_buffers`. */
void check_carried_accesses(const struct pipeline *pipeline, struct circuit_loop *loop);

/* Where an operand comes from. */
enum storage {
    STORAGE_NONE, /* it is made in the same stage */
    STORAGE_REGISTER,
    STORAGE_DELAY_LINE,
    STORAGE_TABLE, /* indexed by token */
};

/* The stage in which a node reads its operands. */
unsigned issue_stage(const struct node *node);
enum storage storage_for(const struct pipeline *pipeline, const struct node *value, const struct node *user);
unsigned table_bits(const struct pipeline *pipeline, const struct node *value);
unsigned copies_of(const struct pipeline *pipeline, const struct memory *memory);
bool shares_group_state(const struct pipeline *pipeline);
/* The stages on the way through a stretch. */
unsigned depth_of(const struct stretch *stretch);

#endif
