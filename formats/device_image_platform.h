/* The part of an image that version 3 added: the kernels' register maps, the banks and the clocks. */
#ifndef WEFT_DEVICE_IMAGE_PLATFORM_H
#define WEFT_DEVICE_IMAGE_PLATFORM_H

#include "base/bytes.h"
#include "formats/device_image_contents.h"

void weft_device_image_put_platform(struct weft_writer *out, const struct weft_device_image *image);

/* These take an image that has its kernels and slots, and return false if memory ran out. The second is for
   earlier versions, which had one bank and one clock. */
bool weft_device_image_get_platform(struct weft_reader *in, struct weft_device_image *image);
bool weft_device_image_assume_platform(struct weft_device_image *image);

#endif
