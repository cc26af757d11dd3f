// The shim between C and Verilator's C++.
#include "sim/model/model.h"

#include "Vweft_top.h"
#include "Vweft_top___024root.h"

#if VM_TRACE
#include "sim/model/probe.h"
#include "sim/model/tap.h"
#endif

#include <cstdio>
#include <new>

// By default a context starts a thread for each processor.
struct LoneContext : VerilatedContext {
    LoneContext() {
        threads(1);
    }
};

struct weft_model {
    LoneContext context;
    Vweft_top top{&context};
    char error_message[256] = "";
#if VM_TRACE
    WaveTap tap;
#endif
};

#if VM_TRACE
char *weft_model_sample(void *model) {
    return static_cast<weft_model *>(model)->tap.sample(static_cast<weft_model *>(model)->top);
}
#endif

namespace {

// Models run one at a time, under the driver's lock.
weft_model *evaluating;

void complain(const char *file, int line, const char *what) {
    if (evaluating && !evaluating->error_message[0])
        std::snprintf(evaluating->error_message, sizeof evaluating->error_message, "%s:%d: %s", file, line,
                      what);
}

} // namespace

// A guest in someone else's process must not exit or abort.
void vl_finish(const char *file, int line, const char *) {
    complain(file, line, "$finish");
}

void vl_stop(const char *file, int line, const char *) {
    complain(file, line, "an assertion failed");
}

void vl_fatal(const char *file, int line, const char *, const char *message) {
    complain(file, line, message);
}

#if VERILATOR_VERSION_INTEGER == 5006000
// What Vweft_top::eval calls, without its bookkeeping for threads, which costs as much as an idle cycle.
void Vweft_top___024root___eval(Vweft_top___024root *root);

// Nothing happens on a falling edge, so it is enough to make Verilator believe that the clock was low.
static void run_cycle(Vweft_top &top) {
    top.rootp->__Vtrigrprev__TOP__clk_i = 0;
    Vweft_top___024root___eval(top.rootp);
}
#else
// The inner names differ from one version to the next, or stay and mean something else.
static void run_cycle(Vweft_top &top) {
    for (int level = 0; level <= 1; level++) {
        top.clk_i = level;
        top.eval();
    }
}
#endif

#define BIND_AXI(pins, port, bits)                                                                           \
    pins.awvalid = &top.port##_awvalid_o, pins.awready = &top.port##_awready_i;                              \
    pins.awid = &top.port##_awid_o, pins.awlen = &top.port##_awlen_o;                                        \
    pins.awaddr##bits = &top.port##_awaddr_o, pins.araddr##bits = &top.port##_araddr_o;                      \
    pins.wvalid = &top.port##_wvalid_o, pins.wready = &top.port##_wready_i;                                  \
    pins.wdata = top.port##_wdata_o.data(), pins.wstrb = &top.port##_wstrb_o;                                \
    pins.wlast = &top.port##_wlast_o;                                                                        \
    pins.bvalid = &top.port##_bvalid_i, pins.bready = &top.port##_bready_o;                                  \
    pins.bid = &top.port##_bid_i, pins.bresp = &top.port##_bresp_i;                                          \
    pins.arvalid = &top.port##_arvalid_o, pins.arready = &top.port##_arready_i;                              \
    pins.arid = &top.port##_arid_o, pins.arlen = &top.port##_arlen_o;                                        \
    pins.rvalid = &top.port##_rvalid_i, pins.rready = &top.port##_rready_o;                                  \
    pins.rid = &top.port##_rid_i, pins.rdata = top.port##_rdata_i.data();                                    \
    pins.rresp = &top.port##_rresp_i, pins.rlast = &top.port##_rlast_i

static void bind(Vweft_top &top, weft_pins &pins) {
    pins = {};
    pins.rst = &top.rst_i, pins.irq = &top.irq_o, pins.busy = &top.busy_o, pins.running = &top.running_o;
    weft_bar_pins &bar = pins.bar;
    bar.awvalid = &top.bar_awvalid_i, bar.awready = &top.bar_awready_o, bar.awaddr = &top.bar_awaddr_i;
    bar.wvalid = &top.bar_wvalid_i, bar.wready = &top.bar_wready_o, bar.wdata = &top.bar_wdata_i;
    bar.bvalid = &top.bar_bvalid_o, bar.bready = &top.bar_bready_i;
    bar.arvalid = &top.bar_arvalid_i, bar.arready = &top.bar_arready_o, bar.araddr = &top.bar_araddr_i;
    bar.rvalid = &top.bar_rvalid_o, bar.rready = &top.bar_rready_i, bar.rdata = &top.bar_rdata_o;
    pins.region = {top.region_i.data(), top.region_o.data(), sizeof top.region_i, sizeof top.region_o};
    BIND_AXI(pins.memory, mem, 32);
    BIND_AXI(pins.host, host, 64);
}

weft_model *weft_model_create(weft_pins *pins) {
    try {
        auto *model = new weft_model;
        bind(model->top, *pins);
        model->top.clk_i = 1;
        model->top.eval();
        return model;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void weft_model_destroy(weft_model *model) {
    // Verilator's destructors look for their context here, where another model's may be.
    Verilated::threadContextp(&model->context);
    delete model;
}

const char *weft_model_edge(weft_model *model) {
    evaluating = model;
    run_cycle(model->top);
    return model->error_message[0] ? model->error_message : nullptr;
}
