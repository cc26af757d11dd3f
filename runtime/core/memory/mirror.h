/* Keeps a program's array and a buffer alike, as if they were one memory. The storage's host copy holds the
   bytes as both sides last had them, so a comparison with it tells which side has changed which bytes. */
#ifndef WEFT_MIRROR_H
#define WEFT_MIRROR_H

#include "runtime/core/memory/storage.h"

/* The program has had control, or a read has filled host memory, so any array may have changed. */
void weft_mirror_suspect(void);

/* Takes in what the program has changed in its array, wherever the host's copy is current. Only a migration
   looks at bytes that an earlier one has pinned, or that a running kernel has. Returns false if memory ran
   out. */
bool weft_mirror_absorb(struct weft_storage *storage, struct weft_span span, bool migrates);

/* Takes in a device's bytes of `span`, and passes those that have changed on to the array. */
void weft_mirror_merge(struct weft_storage *storage, struct weft_span span, const char *from_device);

#endif
