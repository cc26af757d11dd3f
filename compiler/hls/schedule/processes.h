/* The order among the processes of a fork. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_PROCESSES_H
#define WEFT_COMPILER_HLS_SCHEDULE_PROCESSES_H

#include "compiler/hls/graph/pipeline.h"

/* Has each wait for as much of the earlier ones as keeps the source's results. Accesses must have requests.
 */
void order_processes(struct pipeline *pipeline);

#endif
