/* The bytes of a buffer or a program: a copy on each device that has used them, and perhaps one on the host.
 */
#ifndef WEFT_STORAGE_H
#define WEFT_STORAGE_H

#include "runtime/core/context.h"
#include "runtime/core/extents.h"
#include "runtime/core/platform.h"

/* Each piece of hardware is the holder 1 << index. */
enum {
    WEFT_HOST_HOLDER = 1 << WEFT_MAX_DEVICES
};

struct weft_device_copy {
    uint32_t address; /* 0 until first used */
    size_t uploads;   /* in flight */
};

struct weft_storage {
    size_t bytes;
    struct weft_extents extents; /* as they will be once the jobs in flight have ended */
    char *host;
    bool owns_host, keeps_host;
    bool shared;                      /* its context has several pieces of hardware */
    size_t users;                     /* accesses by commands that have not ended */
    size_t downloads;                 /* in flight; `extents` shows their effect only when they have ended */
    const struct weft_command *mover; /* one that has not ended, and will move or replace the contents */
    struct weft_device_copy copies[];
};

/* Its contents are undefined. */
struct weft_storage *weft_storage_create(cl_context context, size_t bytes);
/* These give it contents: the first keeps using `data`, the second copies it. */
void weft_storage_borrow(struct weft_storage *storage, void *data);
bool weft_storage_copy_in(struct weft_storage *storage, const void *data);
void weft_storage_free(struct weft_storage *storage);

bool weft_storage_reserve_host(struct weft_storage *storage);
bool weft_storage_reserve_device(struct weft_storage *storage, const struct weft_hardware *hardware);

/* Declares that only the host's copy is current. */
void weft_storage_yield_to_host(struct weft_storage *storage);

/* Frees a host copy that nobody needs any more. */
void weft_storage_trim(struct weft_storage *storage);

#endif
