/* A program's slots as Vitis hosts know them: as compute units, which are numbered through all its images. */
#ifndef WEFT_COMPUTE_UNITS_H
#define WEFT_COMPUTE_UNITS_H

#include "runtime/core/programs/kernel.h"

struct weft_compute_unit {
    const struct weft_device_image *image; /* NULL if there is no such unit */
    uint32_t slot;
};

struct weft_compute_unit weft_compute_unit_at(const struct weft_device_image *first, uint32_t index);
const struct weft_slot_kernel *weft_compute_unit_kernel(struct weft_compute_unit unit);

/* Those that a kernel's launches may run on. A kernel for the SIMT units has none. */
struct weft_compute_units {
    uint32_t count;
    uint32_t indices[WEFT_LIMIT_SLOTS];
    size_t base_addresses[WEFT_LIMIT_SLOTS];
};

struct weft_compute_units weft_compute_units_of(cl_kernel kernel);

/* An argument's first register, and its bank; 0 if it has none. */
uint32_t weft_compute_unit_offset(struct weft_compute_unit unit, uint32_t argument);
uint32_t weft_compute_unit_bank(struct weft_compute_unit unit, uint32_t argument);

/* The same for a kernel's first unit; 0 if it has none. */
uint32_t weft_compute_units_offset(cl_kernel kernel, uint32_t argument);
uint32_t weft_compute_units_bank(cl_kernel kernel, uint32_t argument);

#endif
