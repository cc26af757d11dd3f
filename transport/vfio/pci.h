/* Finds cards, and what Linux knows about them, in sysfs. Nothing here needs any right, or touches a card. */
#ifndef WEFT_VFIO_PCI_H
#define WEFT_VFIO_PCI_H

#include "base/message.h"

#include <stddef.h>

enum {
    WEFT_PCI_MOST_CARDS = 16,
    /* The subsystem id of QEMU's devices, and so of the card in `weft vm`. */
    WEFT_PCI_EMULATED_SUBSYSTEM = 0x11001af4,
};

struct weft_pci_address {
    char text[24]; /* such as 0000:03:00.0 */
};

struct weft_pci_link {
    double gigatransfers; /* a second; 0 if unknown */
    unsigned lanes;
};

struct weft_pci_function {
    struct weft_pci_address address;
    unsigned vendor, device;
    bool emulated; /* its clock and its link are not real */
    struct weft_pci_link link, best_link;
    char driver[64]; /* empty if there is none */
    int group;       /* in the IOMMU; -1 if there is none */
    char group_file[32];
};

/* Lists the functions that have the id in WEFT_PCI_ID, in the order of their addresses. */
bool weft_pci_find_cards(struct weft_pci_address cards[WEFT_PCI_MOST_CARDS], size_t *count,
                         struct weft_message *error);

/* `name` is "pcie:ADDRESS", or "pcie" for the first card. Fails unless a Weft card is there. */
bool weft_pci_describe(const char *name, struct weft_pci_function *function, struct weft_message *error);

#endif
