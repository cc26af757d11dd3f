/* The Verilated weft_top, as C sees it: its pins, and a clock edge. */
#ifndef WEFT_SIM_MODEL_H
#define WEFT_SIM_MODEL_H

#include "sim/model/region_model.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The structs of weft_axi_pkg.sv, from their lowest bit up, as Verilator keeps them in 32-bit words. */
#define WEFT_RTL_STRUCT struct __attribute__((packed, aligned(4), may_alias))

WEFT_RTL_STRUCT weft_axi_request {
    uint32_t wdata[8], wstrb;
    uint64_t wlast : 1, araddr : 64, arlen : 8, arid : 1, awaddr : 64, awlen : 8, awid : 1;
    bool rready : 1, arvalid : 1, bready : 1, wvalid : 1, awvalid : 1;
};

WEFT_RTL_STRUCT weft_axi_response {
    uint32_t rdata[8];
    unsigned rresp : 2, bresp : 2, rlast : 1, rid : 1, bid : 1;
    bool rvalid : 1, arready : 1, bvalid : 1, wready : 1, awready : 1;
};

WEFT_RTL_STRUCT weft_lite_request {
    uint32_t wdata, araddr, awaddr;
    bool rready : 1, arvalid : 1, bready : 1, wvalid : 1, awvalid : 1;
};

WEFT_RTL_STRUCT weft_lite_response {
    uint32_t rdata;
    unsigned rresp : 2, bresp : 2;
    bool rvalid : 1, arready : 1, bvalid : 1, wready : 1, awready : 1;
};

struct weft_axi_pins {
    const struct weft_axi_request *request;
    struct weft_axi_response *response;
};

struct weft_bar_pins {
    struct weft_lite_request *request;
    const struct weft_lite_response *response;
};

/* The bit of `awake` for the registers, the command queues and the DMA engine. While they sleep, the
   interrupt, the BAR and the host's bus stand still, the busy pin does not fall, and nothing reads the cycle
   counter. */
enum {
    WEFT_HOST_BLOCK = 1
};

/* What has happened to the inputs since the last edge, but for `skipped`. Several can be joined by `|`. */
enum weft_change {
    WEFT_CHANGE_NONE,
    /* Global memory answers, or the region's pins have changed. While the host's block sleeps, these reach
       only registers of the gateway's. The value is that block's bit. */
    WEFT_CHANGE_GATEWAY = 2,
    WEFT_CHANGE_ANY = 0x100 | WEFT_CHANGE_GATEWAY,
};

struct weft_pins {
    uint8_t *rst;
    const uint8_t *irq, *busy, *running;
    const uint8_t *awake; /* a bit for each block that needs the next edge, if no input changes before it */
    uint32_t *skipped;
    const uint8_t *needs_edges; /* the busy pin, unless a test has turned the skipping of idle cycles off */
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
const char *weft_model_edge(struct weft_model *model, enum weft_change change);

/* The same three, of a model in another library. */
struct weft_model_ops {
    struct weft_model *(*create)(struct weft_pins *pins);
    void (*destroy)(struct weft_model *model);
    const char *(*edge)(struct weft_model *model, enum weft_change change);
};

/* What the library of another shape's model exports. */
struct weft_model_library {
    struct weft_model_ops ops;
    char *(*sample)(void *model); /* of a watching model, as weft_model_sample; else NULL */
};
#define WEFT_MODEL_LIBRARY_SYMBOL "weft_loaded_model"

#ifdef __cplusplus
}
#endif

#endif
