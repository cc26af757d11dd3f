/* Keeps the files of DPI models in an image. */
#include "linker/write/model_extras.h"

void link_keep_extras(struct linker *linker, const struct link_design *design, struct link_circuit *circuit,
                      struct weft_device_image *image) {
    (void)circuit, (void)image;
    if (design->extras.models.count)
        link_fail(linker, "%s: DPI models cannot be linked", design->extras.models.items[0]);
}
