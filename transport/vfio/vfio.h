/* One PCI function, held through Linux's VFIO. Linux resets it when it is opened, and when it is closed or
   its process dies. Each error reads "cause; remedy". */
#ifndef WEFT_VFIO_VFIO_H
#define WEFT_VFIO_VFIO_H

#include "transport/transport.h"
#include "transport/vfio/pci.h"

#include <sys/queue.h>

struct weft_vfio {
    LIST_ENTRY(weft_vfio) link;
    int container, group, device;
    int interrupt, eviction; /* event counters: MSIs, and Linux's requests to let go of the function */
    bool evicted;
    volatile uint32_t *bar; /* NULL in a forked child, which holds nothing of the function */
    uint64_t config_offset;
    struct weft_mappings mappings;
};

/* Leaves nothing open if it fails. `vfio` must not move until it is closed. */
bool weft_vfio_open(struct weft_vfio *vfio, const struct weft_pci_function *function,
                    struct weft_message *error);
void weft_vfio_close(struct weft_vfio *vfio);

/* Registers of the BAR. In a forked child a read gives all ones, and a write does nothing. */
uint32_t weft_vfio_read(const struct weft_vfio *vfio, uint32_t offset);
void weft_vfio_write(const struct weft_vfio *vfio, uint32_t offset, uint32_t value);

/* Returns the MSIs since the last call, after waiting less than a second for one. Sets `evicted`. */
uint64_t weft_vfio_await_interrupts(struct weft_vfio *vfio, double seconds);

bool weft_vfio_reset(const struct weft_vfio *vfio, struct weft_message *error);

/* As a transport's map_host. A forked child sees zeros there. */
bool weft_vfio_map(struct weft_vfio *vfio, struct weft_host_memory *memory, struct weft_message *error);
void weft_vfio_unmap(struct weft_vfio *vfio, const struct weft_host_memory *memory);

#endif
