/* Allocates and frees the copies of a block of bytes. */
#include "runtime/core/storage.h"

#include "runtime/core/windows.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHECKER_GAP = 8192
};

struct weft_storage *weft_storage_create(cl_context context, size_t bytes) {
    struct weft_storage *storage =
        calloc(1, sizeof *storage + weft_platform.device_count * sizeof *storage->copies);
    /* Any device's memory is as good a copy of undefined contents as any other's. */
    uint32_t holders = 0;
    for (cl_uint i = 0; i < context->device_count; i++)
        holders |= 1U << context->devices[i]->hardware->index;
    if (!storage || !weft_extents_init(&storage->extents, bytes, holders)) {
        free(storage);
        return NULL;
    }
    storage->bytes = bytes;
    storage->shared = __builtin_popcount(holders) > 1;
    return storage;
}

/* An update of the whole block splits no extent, so it cannot fail. */
static void update_all(struct weft_storage *storage, uint32_t keep, uint32_t add) {
    weft_extents_update(&storage->extents, (struct weft_span){0, storage->bytes}, keep, add);
}

void weft_storage_yield_to_host(struct weft_storage *storage) {
    update_all(storage, 0, WEFT_HOST_HOLDER);
}

void weft_storage_borrow(struct weft_storage *storage, void *data) {
    storage->host = data;
    storage->keeps_host = true;
    weft_storage_yield_to_host(storage);
}

bool weft_storage_copy_in(struct weft_storage *storage, const void *data) {
    if (!weft_storage_reserve_host(storage))
        return false;
    memcpy(storage->host, data, storage->bytes);
    weft_storage_yield_to_host(storage);
    return true;
}

/* The checker needs a gap after each, or an overrun would land in the next buffer unseen. */
static uint64_t device_bytes(const struct weft_storage *storage) {
    return storage->bytes + (weft_platform.checks ? CHECKER_GAP : 0);
}

void weft_storage_free(struct weft_storage *storage) {
    if (!storage)
        return;
    weft_windows_forget(storage);
    for (cl_uint i = 0; i < weft_platform.device_count; i++)
        if (storage->copies[i].address)
            weft_driver_free(weft_platform.devices[i]->hardware->driver, storage->copies[i].address,
                             device_bytes(storage));
    if (storage->owns_host)
        free(storage->host);
    weft_extents_free(&storage->extents);
    free(storage);
}

bool weft_storage_reserve_host(struct weft_storage *storage) {
    void *host = NULL;
    if (!storage->host && posix_memalign(&host, WEFT_BASE_ALIGNMENT, storage->bytes) == 0) {
        storage->host = host;
        storage->owns_host = true;
    }
    return storage->host;
}

bool weft_storage_reserve_device(struct weft_storage *storage, const struct weft_hardware *hardware) {
    struct weft_device_copy *copy = &storage->copies[hardware->index];
    if (!copy->address)
        copy->address = weft_driver_allocate(hardware->driver, device_bytes(storage));
    return copy->address;
}

void weft_storage_trim(struct weft_storage *storage) {
    struct weft_extent only_on_host;
    if (!storage->host || storage->keeps_host || storage->users ||
        weft_extents_missing(&storage->extents, (struct weft_span){0, storage->bytes}, WEFT_HOST_HOLDER - 1,
                             &only_on_host))
        return;
    update_all(storage, WEFT_HOST_HOLDER - 1, 0);
    free(storage->host);
    storage->host = NULL;
}
