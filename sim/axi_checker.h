/* Holds one of the device's AXI4 masters to the protocol, and to the narrower promises of weft_top. */
#ifndef WEFT_SIM_AXI_CHECKER_H
#define WEFT_SIM_AXI_CHECKER_H

#include "sim/model/model.h"

/* What a channel offered and was not yet rid of. */
struct weft_axi_offer {
    bool standing;
    uint64_t payload[6];
};

/* Starts zeroed. */
struct weft_axi_checker {
    const char *violation; /* the first, or NULL */
    struct weft_axi_offer read_address, write_address, write_data;
    /* Bursts that one write channel has shown and the other has not: their lengths, oldest first. */
    uint8_t lengths[1024];
    uint32_t addressed, finished;
    uint32_t beats;
};

/* Call before each edge. */
void weft_axi_check(struct weft_axi_checker *checker, const struct weft_axi_request *request,
                    const struct weft_axi_response *response);

#endif
