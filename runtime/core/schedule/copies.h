/* The jobs that bring one copy of a storage up to date for a command. What goes wrong fails the command. */
#ifndef WEFT_COPIES_H
#define WEFT_COPIES_H

#include "runtime/core/graph/command.h"

/* As weft_extents_update. */
void weft_copies_record(struct weft_command *command, struct weft_storage *storage, struct weft_span span,
                        uint32_t keep, uint32_t add);

/* For an extent that the host holds, or that is blank. A blank one needs a job only where the device's memory
   has another's bytes. The second returns whether a job is on its way; an early one counts in early_uploads.
 */
bool weft_upload_needs_job(const struct weft_command *command, const struct weft_storage *storage,
                           struct weft_extent extent);
bool weft_upload(struct weft_command *command, struct weft_storage *storage, struct weft_extent extent,
                 bool early);

/* The host counts as a location of the span once the download has ended. */
void weft_download(struct weft_command *command, struct weft_hardware *source, struct weft_storage *storage,
                   struct weft_span span);

#endif
