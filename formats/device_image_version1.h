/* The migration of images from version 1 of their format. */
#ifndef WEFT_DEVICE_IMAGE_VERSION1_H
#define WEFT_DEVICE_IMAGE_VERSION1_H

#include "base/bytes.h"
#include "formats/device_image_contents.h"

/* Fills in what that version did not store, and fails `in` if it cannot. Returns false if memory ran out. */
bool weft_device_image_migrate_version1(struct weft_reader *in, struct weft_device_image *image);

#endif
