/* The hardware that a schedule needs around it. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_PLAN_H
#define WEFT_COMPILER_HLS_SCHEDULE_PLAN_H

#include "compiler/hls/schedule/schedule.h"

/* Gives out ports and tokens, and decides where each value waits. */
void plan(struct pipeline *pipeline);
/* From the start of a segment to a later time, if memory is as quick as it usually is. */
unsigned cycles_between(const struct hyperblock *hyperblock, unsigned first, struct time end);
/* Of all work-items in flight. */
uint64_t private_bytes(const struct pipeline *pipeline);

/* Where an operand comes from. */
enum storage {
    STORAGE_NONE, /* it is made in the same stage */
    STORAGE_REGISTER,
    STORAGE_DELAY_LINE,
    STORAGE_TABLE, /* indexed by token */
};

enum storage storage_for(const struct pipeline *pipeline, const struct node *value, const struct node *user);
/* By which of the value's `readers` the user reads it; their count if by none. */
size_t read_port_of(struct list readers, const struct node *value, const struct node *user);
unsigned table_bits(const struct pipeline *pipeline, const struct node *value);
unsigned copies_of(const struct pipeline *pipeline, const struct memory *memory);
bool shares_group_state(const struct pipeline *pipeline);

#endif
