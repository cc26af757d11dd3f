/* The Verilated weft_top, as C sees it: its pins, and a clock edge. */
#ifndef WEFT_SIM_MODEL_H
#define WEFT_SIM_MODEL_H

#include "sim/model/region_model.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* An AXI4 master's pins. Of each pair of address pointers, the one that suits the port's width is set. */
struct weft_axi_pins {
    const uint8_t *awvalid, *awid, *awlen, *wvalid, *wlast, *bready, *arvalid, *arid, *arlen, *rready;
    const uint32_t *awaddr32, *araddr32, *wstrb, *wdata;
    const uint64_t *awaddr64, *araddr64;
    uint8_t *awready, *wready, *bvalid, *bid, *bresp, *arready, *rvalid, *rid, *rresp, *rlast;
    uint32_t *rdata;
};

struct weft_bar_pins {
    uint8_t *awvalid, *wvalid, *bready, *arvalid, *rready;
    uint16_t *awaddr, *araddr;
    uint32_t *wdata;
    const uint8_t *awready, *wready, *bvalid, *arready, *rvalid;
    const uint32_t *rdata;
};

struct weft_pins {
    uint8_t *rst;
    const uint8_t *irq, *busy, *running;
    struct weft_bar_pins bar;
    struct weft_axi_pins memory, host;
    struct weft_edge_pins region;
};

struct weft_model;

/* Returns NULL if memory ran out. */
struct weft_model *weft_model_create(struct weft_pins *pins);
void weft_model_destroy(struct weft_model *model);

/* One rising edge, with the inputs as they stand. Returns NULL, or why the RTL stopped: a failed assertion,
   $fatal or $finish. */
const char *weft_model_edge(struct weft_model *model);

/* The same three, of a model in another library. */
struct weft_model_ops {
    struct weft_model *(*create)(struct weft_pins *pins);
    void (*destroy)(struct weft_model *model);
    const char *(*edge)(struct weft_model *model);
};

#ifdef __cplusplus
}
#endif

#endif
