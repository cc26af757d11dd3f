/* Programs whose kernels are in slots: their binaries are device images. */
#ifndef WEFT_SLOT_CODE_H
#define WEFT_SLOT_CODE_H

#include "formats/device_image.h"
#include "runtime/core/programs/program.h"

/* If the program's binary for its `index`th device is an image, loads it there, so that it needs no build. */
cl_int weft_slot_code_make_ready(cl_program program, cl_uint index);

/* Gives the program some kernels of the images in its devices' names, sim:IMAGE. Semicolons separate them. */
cl_int weft_slot_code_choose_built_in(cl_program program, const char *names);

/* Takes a name of the form KERNEL:{INSTANCE,...} apart. Returns the kernel, or NULL. */
const struct weft_kernel_info *weft_slot_code_find_instances(const struct weft_code *code, const char *name,
                                                             uint32_t *slots);

/* Where one of a code's kernels is: in which of its images, and at which position. */
struct weft_slot_place {
    const struct weft_device_image *image;
    uint32_t index;
};

struct weft_slot_place weft_slot_code_place(const struct weft_code *code,
                                            const struct weft_kernel_info *kernel);
const struct weft_slot_kernel *weft_slot_code_kernel(const struct weft_code *code,
                                                     const struct weft_kernel_info *kernel);
/* Whether it is a slot's kernel that runs as one work-item only. */
bool weft_slot_code_is_task(const struct weft_code *code, const struct weft_kernel_info *kernel);

#endif
