/* What joins a program's kernels: the streams between them, and the images that they share. */
#ifndef WEFT_COMPILER_HLS_SCHEDULE_NETWORK_H
#define WEFT_COMPILER_HLS_SCHEDULE_NETWORK_H

#include "compiler/hls/graph/pipeline.h"

/* Vitis weighs a kernel against its card only at the link. */
#define NO_BUDGET UINT32_MAX

struct fitted {
    struct list pipelines; /* connected, and in the source's order */
    struct list images;    /* a list of pipelines for each */
    uint32_t budget;       /* of each image */
};

/* Gives each stream's end its peer. It may be called again, for other builds of the same kernels. */
void connect_streams(struct list pipelines);
/* Notes each end that has none. */
void note_open_ends(struct list pipelines);
unsigned depth_of_stream(const struct memory *sender);
/* Returns an image's number for each of the connected pipelines. Those that streams join share one. */
unsigned *assign_images(struct list pipelines);

#endif
