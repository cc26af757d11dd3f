/* The guest as a card sees it: its RAM and its interrupt controller, both behind its VT-d IOMMU. QEMU's proxy
   device bypasses that IOMMU, so this follows the tables that the guest's kernel has written. */
#ifndef WEFT_SIM_PCIE_HOST_BRIDGE_H
#define WEFT_SIM_PCIE_HOST_BRIDGE_H

#include "base/message.h"

#include <stddef.h>
#include <stdint.h>

enum {
    WEFT_RAM_REGIONS = 8,
    WEFT_CARD_BUS = 1, /* the card is function 0 of device 0 there */
};

struct weft_ram_region {
    uint64_t address, bytes;
    uint8_t *pointer;
};

struct weft_host_bridge {
    int qtest;                            /* a socket that reaches the guest's physical addresses */
    uint64_t root_table, interrupt_table; /* 0 while the IOMMU is off */
    struct weft_ram_region ram[WEFT_RAM_REGIONS];
};

/* Asks the IOMMU for its tables, once the guest's kernel has booted and before the card is plugged in. */
bool weft_bridge_start(struct weft_host_bridge *bridge, int qtest, struct weft_message *error);

/* Replaces one region of the guest's RAM; with no bytes, by nothing. The descriptor stays the caller's. */
bool weft_bridge_map(struct weft_host_bridge *bridge, size_t index, uint64_t address, uint64_t bytes,
                     int descriptor, uint64_t offset);

/* Returns NULL for a DMA fault. The result is good to the end of its 4 KB page. */
uint8_t *weft_bridge_translate(const struct weft_host_bridge *bridge, uint64_t bus_address, bool write);

void weft_bridge_interrupt(const struct weft_host_bridge *bridge, uint32_t address, uint32_t data);

#endif
