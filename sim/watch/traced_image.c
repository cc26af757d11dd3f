/* Links an image again, with waves. */
#include "sim/watch/traced_image.h"

#include "sim/relink.h"

struct weft_image *weft_trace_image(const struct weft_image *image, struct weft_message *error) {
    return weft_relink_image(image, true, error);
}
