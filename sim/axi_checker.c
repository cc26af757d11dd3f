/* The AXI protocol checker. */
#include "sim/axi_checker.h"

#include "protocol/protocol.h"

#include <string.h>

enum {
    BURST_BLOCK = 512
};

static void require(struct weft_axi_checker *checker, bool holds, const char *violation) {
    if (!holds && !checker->violation)
        checker->violation = violation;
}

/* Returns whether the edge transfers the offer. */
static bool check_offer(struct weft_axi_checker *checker, struct weft_axi_offer *before,
                        const struct weft_axi_offer *now, bool ready) {
    if (before->standing) {
        require(checker, now->standing, "AXI: valid fell before ready");
        require(checker, !memcmp(before->payload, now->payload, sizeof now->payload),
                "AXI: a payload changed before ready");
    }
    *before = *now;
    before->standing &= !ready;
    return now->standing && ready;
}

static void check_burst(struct weft_axi_checker *checker, uint64_t address, uint64_t length) {
    require(checker, address % WEFT_LIMIT_LINE_BYTES == 0, "AXI: a burst is not aligned to a line");
    require(checker, address % BURST_BLOCK + length * WEFT_LIMIT_LINE_BYTES < BURST_BLOCK,
            "AXI: a burst crosses a 512-byte boundary");
}

/* Whichever write channel shows a burst second must agree with the first on its length. */
static void match_length(struct weft_axi_checker *checker, uint32_t *own, uint32_t other, uint32_t length) {
    uint8_t *slot = &checker->lengths[*own % sizeof checker->lengths];
    if ((int32_t)(other - *own) > 0)
        require(checker, *slot == length, "AXI: WLAST disagrees with AWLEN");
    *slot = length;
    ++*own;
}

void weft_axi_check(struct weft_axi_checker *checker, const struct weft_axi_request *request,
                    const struct weft_axi_response *response) {
    struct weft_axi_offer read = {request->arvalid, {request->araddr, request->arlen, request->arid}};
    struct weft_axi_offer write = {request->awvalid, {request->awaddr, request->awlen, request->awid}};
    struct weft_axi_offer data = {request->wvalid, {request->wstrb, request->wlast}};
    memcpy(&data.payload[2], request->wdata, WEFT_LIMIT_LINE_BYTES);

    require(checker, request->rready && request->bready, "AXI: the device was not ready for an answer");
    if (check_offer(checker, &checker->read_address, &read, response->arready))
        check_burst(checker, read.payload[0], request->arlen);
    if (check_offer(checker, &checker->write_address, &write, response->awready)) {
        check_burst(checker, write.payload[0], request->awlen);
        match_length(checker, &checker->addressed, checker->finished, request->awlen);
    }
    if (check_offer(checker, &checker->write_data, &data, response->wready)) {
        if (request->wlast)
            match_length(checker, &checker->finished, checker->addressed, checker->beats);
        checker->beats = request->wlast ? 0 : checker->beats + 1;
    }
}
