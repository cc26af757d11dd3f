/* Moves the bytes of buffer objects. Hosts seldom look at a run's state, so this also keeps them from
   fetching what a failed run has left, as if it were a result. */
#ifndef WEFT_XRT_TRANSFER_H
#define WEFT_XRT_TRANSFER_H

#include "runtime/xrt/call.h"

/* For each buffer of a run that has just been started. NULL takes that back. */
void weft_xrt_bo_note_run(struct weft_xrt_bo *bo, cl_event run);

/* For a buffer that is one memory, and that a kernel may be using outside a run: passes on what one side has
   changed. */
cl_int weft_xrt_bo_refresh(struct weft_xrt_bo *bo, bool fetches);

#endif
