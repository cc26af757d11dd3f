// The shim between C and Verilator's C++.
#include "sim/model/model.h"

#include "sim/model/clocking.h"

#if VM_TRACE
#include "sim/model/probe.h"
#include "sim/model/tap.h"
#endif

#if WEFT_CHECKED
#include "sim/model/checks.h"
#endif

#include <cstdio>
#include <new>

// By default a context starts a thread for each processor.
struct LoneContext : VerilatedContext {
    LoneContext() {
        threads(1);
#if WEFT_CHECKED
        start_at_random(*this);
#endif
    }
};

struct weft_model {
    LoneContext context;
    Vweft_top top{&context};
    Clocking clocking{top};
#if WEFT_CHECKED
    Twin twin{context};
#endif
    char error_message[256] = "";
#if VM_TRACE
    WaveTap tap;
#endif
#if VM_COVERAGE
    CoverageFile coverage{context};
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

template <class Struct, class Port> static void bind(Struct *&pins, Port &port) {
    static_assert(sizeof *pins == sizeof port, "model.h and weft_axi_pkg.sv disagree");
    pins = reinterpret_cast<Struct *>(&port);
}

// Verilator gives inputs the same first values as registers.
template <class Struct, class Port> static void bind_input(Struct *&pins, Port &port) {
    bind(pins, port);
    *pins = {};
}

static void bind(Vweft_top &top, weft_pins &pins) {
    pins.rst = &top.rst_i, pins.irq = &top.irq_o, pins.busy = &top.busy_o, pins.running = &top.running_o;
#if WEFT_CHECKED
    pins.needs_edges = needs_edges(pins.busy);
#else
    pins.needs_edges = pins.busy;
#endif
    bind_input(pins.bar.request, top.bar_i), bind(pins.bar.response, top.bar_o);
    bind_input(pins.memory.response, top.mem_i), bind(pins.memory.request, top.mem_o);
    bind_input(pins.host.response, top.host_i), bind(pins.host.request, top.host_o);
    top.region_i = {};
    pins.region = {top.region_i.data(), top.region_o.data(), sizeof top.region_i, sizeof top.region_o,
                   &top.cycle_o};
    pins.awake = &top.awake_o;
    bind_input(pins.skipped, top.skipped_i);
}

weft_model *weft_model_create(weft_pins *pins) {
    try {
        auto *model = new weft_model;
        bind(model->top, *pins);
        model->top.rst_i = 1;
        model->clocking.start();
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

const char *weft_model_edge(weft_model *model, weft_change change) {
    evaluating = model;
#if WEFT_CHECKED
    // The reset takes a few edges to reach every register.
    model->context.assertOn(!model->top.rst_i);
#endif
#if VM_TRACE
    // Waves show even the wires that lead from the pins to their registers.
    change = change ? WEFT_CHANGE_ANY : change;
#endif
    model->clocking.cycle(change);
#if WEFT_CHECKED
    const char *pins = model->twin.follow(model->top);
    if (pins && !model->error_message[0])
        std::snprintf(model->error_message, sizeof model->error_message,
                      "a block slept through a change of %s", pins);
#endif
    return model->error_message[0] ? model->error_message : nullptr;
}

#if WEFT_LOADED
extern "C" __attribute__((visibility("default"))) const weft_model_library weft_loaded_model = {
    {weft_model_create, weft_model_destroy, weft_model_edge},
#if VM_TRACE
    weft_model_sample,
#endif
};
#endif
