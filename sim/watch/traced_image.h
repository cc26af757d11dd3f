/* An image's own model is built for speed, with no waves. This has `weft link` build another from its
  sources. */
#ifndef WEFT_SIM_TRACED_IMAGE_H
#define WEFT_SIM_TRACED_IMAGE_H

#include "linker/image/image.h"
#include "runtime/support/message.h"

struct weft_image *weft_trace_image(const struct weft_image *image, struct weft_message *error);

#endif
