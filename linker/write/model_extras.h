/* What a model has besides its RTL: the C of DPI functions, and counters for coverage. */
#ifndef WEFT_LINKER_MODEL_EXTRAS_H
#define WEFT_LINKER_MODEL_EXTRAS_H

#include "linker/write/write.h"

/* Puts the models' files into the image, so that it can be linked again. They count in its id. */
void link_keep_extras(struct linker *linker, const struct link_design *design, struct link_circuit *circuit,
                      struct weft_device_image *image);

#endif
