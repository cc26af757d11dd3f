/* How an array is spread over RAMs. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_BANKS_H
#define WEFT_COMPILER_HLS_SCHEDULE_BANKS_H

#include "compiler/hls/graph/pipeline.h"

/* Chooses the groups and banks of each RAM, and gives each access its group. */
void choose_banks(struct pipeline *pipeline);

#endif
