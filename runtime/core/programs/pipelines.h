/* Programs that the compiler made into hardware pipelines. */
#ifndef WEFT_PIPELINES_H
#define WEFT_PIPELINES_H

#include "runtime/core/programs/program.h"

/* Whether WEFT_HLS or the build options, which may be NULL, ask for pipelines. */
bool weft_pipelines_are_wanted(const char *options);

/* If they do, and the code is machine code for the SIMT units, returns why it cannot be used. Else NULL. */
const char *weft_pipelines_refusal(const struct weft_code *code, const char *options);

/* Loads the code's pipelines, if it has any. If the device cannot take them, returns false and replaces
   `*log` with the reason and the way out. */
bool weft_pipelines_load(const struct weft_code *code, cl_device_id device, char **log);

#endif
