/* A device image: the versioned, checksummed file that `weft link` writes. It describes the kernels of a slot
   region and their connections, and holds their sources and the region's compiled model. All but the model
   outlasts a change to the region, so an image can be linked again. */
#ifndef WEFT_DEVICE_IMAGE_H
#define WEFT_DEVICE_IMAGE_H

#include "formats/device_image_contents.h"

/* Whether the bytes start as an image does. */
bool weft_is_device_image(const void *data, size_t bytes);

/* The size of the image that starts here, by its header; 0 if it is none, or too old to tell. */
size_t weft_device_image_length(const void *data);

/* As weft_binary_parse. */
struct weft_device_image *weft_device_image_parse(const void *data, size_t bytes, const char **problem);
/* Takes NULL too. */
void weft_device_image_free(struct weft_device_image *image);

struct weft_writer;
void weft_device_image_serialize(const struct weft_device_image *image, struct weft_writer *out);

#endif
