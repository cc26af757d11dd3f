/* Reads and writes the endpoint's half of the BAR. */
#include "transport/vfio/endpoint.h"

#include "base/clock.h"
#include "protocol/meaning.h"
#include "protocol/protocol.h"

#include <unistd.h>

#define WAKING_SECONDS 0.25

bool weft_endpoint_check_presence(const struct weft_vfio *vfio, struct weft_message *finding) {
    if (!vfio->bar)
        return weft_fail(finding, "the card belongs to the process that this one was forked from; make the "
                                  "first OpenCL call after the fork");
    if (vfio->evicted)
        return weft_fail(finding,
                         "the card is being removed or unbound; Linux waits for this process to end");
    uint32_t magic = weft_vfio_read(vfio, WEFT_CARD_MAGIC);
    if (magic == UINT32_MAX)
        return weft_fail(finding, "the card was removed, or its link is down: its registers read all ones; "
                                  "check its power and seating, and look for PCIe errors in `dmesg`");
    if (magic != WEFT_ENDPOINT_MAGIC)
        return weft_fail(finding,
                         "the card's CARD_MAGIC register reads 0x%08x, not 0x%08x; load a Weft bitstream",
                         magic, WEFT_ENDPOINT_MAGIC);
    return true;
}

static const char *error_text(uint32_t bit) {
    return weft_protocol_meaning("ERROR", bit, "an error that this runtime does not know");
}

bool weft_endpoint_check_errors(const struct weft_vfio *vfio, struct weft_message *finding) {
    uint32_t errors = weft_vfio_read(vfio, WEFT_CARD_ERRORS);
    if (errors == UINT32_MAX && !weft_endpoint_check_presence(vfio, finding))
        return false;
    if (errors & WEFT_ERROR_DEVICE_SILENT)
        return weft_fail(finding,
                         "the card's clock has stopped, or it is held in reset: %s; look at its LEDs",
                         error_text(WEFT_ERROR_DEVICE_SILENT));
    if (errors & WEFT_ERROR_MASTER_OFF)
        return weft_fail(finding, "%s; look in `dmesg` for what turned it off, and run `weft reset`",
                         error_text(WEFT_ERROR_MASTER_OFF));
    if (errors & WEFT_ERROR_BAD_ACCESS)
        return weft_fail(finding, "%s; stop whatever else uses the card's BAR",
                         error_text(WEFT_ERROR_BAD_ACCESS));
    if (errors)
        return weft_fail(finding, "DMA fault: %s; look for DMAR, AMD-Vi or AER lines in `dmesg`",
                         error_text(errors & -errors));
    return true;
}

/* The endpoint ends a reset without waiting for the device's clock. */
void weft_endpoint_await_device(const struct weft_vfio *vfio) {
    double deadline = weft_host_seconds() + WAKING_SECONDS;
    while (weft_vfio_read(vfio, WEFT_REG_MAGIC) == UINT32_MAX) {
        if (weft_host_seconds() > deadline)
            return;
        usleep(1000);
    }
    weft_vfio_write(vfio, WEFT_CARD_ERRORS, UINT32_MAX);
}

bool weft_endpoint_needs_window(const struct weft_vfio *vfio) {
    return weft_vfio_read(vfio, WEFT_REG_PROTOCOL) == WEFT_ID_PROTOCOL &&
           weft_vfio_read(vfio, WEFT_CARD_MEMORY) == WEFT_MEMORY_WINDOW;
}

void weft_endpoint_place_window(const struct weft_vfio *vfio, const struct weft_host_memory *window) {
    weft_vfio_write(vfio, WEFT_REG_MEMORY_PAGES, window->bytes / WEFT_PAGE_BYTES);
    weft_vfio_write(vfio, WEFT_CARD_WINDOW_LO, window->bus_address);
    weft_vfio_write(vfio, WEFT_CARD_WINDOW_HI, window->bus_address >> 32);
}
