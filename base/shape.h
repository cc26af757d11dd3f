/* The shape of a simulated device: how many it has of each part, and how large its memories are. */
#ifndef WEFT_SHAPE_H
#define WEFT_SHAPE_H

#include "base/message.h"

#include <stddef.h>
#include <stdint.h>

/* In the order of the columns of rtl/shapes.tsv. */
enum weft_shape_part {
    WEFT_SHAPE_UNITS,
    WEFT_SHAPE_LANES,
    WEFT_SHAPE_WARPS,
    WEFT_SHAPE_LOCAL,
    WEFT_SHAPE_CACHE,
    WEFT_SHAPE_INSTRUCTION_CACHE,
    WEFT_SHAPE_DOUBLE,
    WEFT_SHAPE_MEMORY, /* is outside the RTL, so shapes that differ only in it share a model and an area */
    WEFT_SHAPE_PARTS,
    WEFT_SHAPE_RTL_PARTS = WEFT_SHAPE_MEMORY,
};

struct weft_shape {
    uint32_t parts[WEFT_SHAPE_PARTS]; /* sizes are in bytes */
};

struct weft_shape_part_info {
    const char *key;       /* in a shape's text */
    const char *parameter; /* of weft_top */
    bool is_size;
    uint32_t least, most;
    uint32_t step;     /* between its values; 0 if they are powers of two */
    const char *legal; /* all that, in words */
};

extern const struct weft_shape_part_info weft_shape_parts[WEFT_SHAPE_PARTS];

/* What `scripts/synth area` found; zeros if it has not been run. */
struct weft_area {
    double luts, flip_flops, dsps, block_rams;
};

struct weft_named_shape {
    const char *name;
    struct weft_shape shape; /* with no memory */
    struct weft_area area;
};

/* The last has no name. */
extern const struct weft_named_shape weft_named_shapes[];
/* As the build's options set it. Its model is linked in. */
extern const struct weft_shape weft_default_shape;

/* Takes a name, changes to the default such as "lanes=4,local=16K", or a name and changes. NULL gives the
   default. The error says what is wrong, and leaves it to the caller to say where. */
bool weft_shape_parse(const char *text, struct weft_shape *shape, struct weft_message *error);

bool weft_shapes_share_rtl(const struct weft_shape *a, const struct weft_shape *b);
/* Returns NULL unless a named shape has the same RTL, and has been measured. */
const struct weft_area *weft_shape_area(const struct weft_shape *shape);

#endif
