/* Has `weft link` give an image a new model, from the sources that the image holds. */
#ifndef WEFT_SIM_RELINK_H
#define WEFT_SIM_RELINK_H

#include "base/message.h"
#include "formats/device_image.h"

/* Returns a copy whose model fits this Weft and this machine, and if `traced` has waves; or NULL, with the
   cause. The compile cache keeps the model. */
struct weft_device_image *weft_relink_image(const struct weft_device_image *image, bool traced,
                                            struct weft_message *error);

#endif
