// The shim that `weft link` compiles into each image's model. Each loaded copy of the library holds one
// region, so its state is static.
#include "Vweft_region.h"
#include "Vweft_region___024root.h"
#include "region_loops.h"
#include "region_model.h"
#undef while
#include "region_clocking.h"
#include "region_habits.h"
#include "region_variables.h"
#if VM_TRACE
#include "tap.h"
#endif

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <exception>
#include <utility>

using namespace weft_support;

namespace {

// How long kernels may go on once the host has done with them.
constexpr unsigned finishing_cycles = 4096;
// Enough for a reset to pass any synchroniser, at a sixteenth of the device's clock.
constexpr unsigned rehearsed_cycles = 128;
// A look at the whole state costs about as much as a cycle for each of these.
constexpr size_t state_bytes_per_cycle = 512;
constexpr uint64_t least_cycles_between_looks = 32;

VerilatedContext *context;
Vweft_region *top;
RegionClocking clocking;

slot_set was_running;
char *earlier_state;
uint64_t cycles_since_look;
bool at_rest;
const char *plusargs, *coverage_folder;

template <class Action> const char *guarded(Action action) {
    weft_loop_turns = 0;
    try {
        if (!*error_message)
            action();
    } catch (const std::exception &error) {
        std::snprintf(error_message, sizeof error_message, "%s", error.what());
    }
    return *error_message ? error_message : nullptr;
}

// Verilator does so after the `initial` blocks, under a trigger of its own.
bool is_settling() {
    const char *triggers = reinterpret_cast<const char *>(&top->rootp->__VstlTriggered);
    return std::any_of(triggers, triggers + sizeof top->rootp->__VstlTriggered, [](char set) { return set; });
}

// Its `initial` blocks have yet to run, and find the time at 0.
void make_model() {
    weft_cycle = UINT64_MAX;
    context = new VerilatedContext;
    context->threads(1);
    give_plusargs(*context, plusargs);
    context->randSeed(random_seed());
    top = new Vweft_region(context);
    clocking = {};
}

void delete_model() {
    delete std::exchange(top, nullptr);
    delete std::exchange(context, nullptr);
}

// Until a synchronous reset has acted, a register that starts at random could write over a memory or a
// register that has an initial value, as it cannot on a chip. So a first model goes through its reset, and
// the one that counts starts with what that left in the variables that have none.
void rehearse_reset() {
    begin_rehearsal();
    make_model();
    // Random values may keep logic from settling. A fault that outlasts the reset shows in the second model.
    auto attempt = [](void (*step)()) { guarded(step), *error_message = '\0'; };
    attempt([] { top->eval(); });
    attempt([] { give_first_edges(*top); });
    std::memset(&top->device_i, UINT8_MAX, sizeof top->device_i);
    attempt([] { clocking.start(top, true); });
    attempt([] {
        for (unsigned cycle = 0; cycle < rehearsed_cycles; cycle++)
            clocking.cycle(false);
    });
    end_rehearsal(top->rootp->vlSymsp, sizeof(Vweft_region__Syms));
    delete_model();
}

const char *start(weft_edge_pins *pins, const weft_region_host *host) {
    return guarded([pins, host] {
        weft_support::open(*host);
        earlier_state = new char[sizeof(Vweft_region__Syms)];
        plusargs = host->plusargs, coverage_folder = host->coverage_folder;
        if (host->seed && !WEFT_HAS_C_MODELS)
            rehearse_reset();
        make_model();
        forget_rehearsal();
        watch(top->listening_o, is_settling);
        *pins = {top->device_i.data(), top->device_o.data(), sizeof top->device_i, sizeof top->device_o,
                 &top->cycle_i};
        top->eval();
        started = true;
        give_first_edges(*top);
        clocking.start(top, host->wants_every_edge);
    });
}

__attribute__((noinline)) void attend() {
    was_running = top->running_o;
    top->halt_i = follow_failures(was_running) | let_host_look(was_running);
    clocking.take_inputs();
}

void run_cycle() {
    weft_loop_turns = 0;
    clocking.cycle(weft_cycle >= weft_next_look);
    if (weft_cycle++ >= weft_next_look || has_failures || top->running_o != was_running)
        attend();
}

const char *edge(uint64_t cycle) {
    at_rest = false;
    weft_cycle = cycle;
    return guarded([] {
        clocking.take_inputs();
        run_cycle();
    });
}

// Returns how many of the cycles it ran, which is until the device has something new to see.
uint64_t run_alone(const weft_edge_pins &device, uint64_t cycles) {
    Root *root = top->rootp;
    uint64_t left = cycles;
    while (left && is_same(root->device_o, device.in)) {
        // The last cycle is run below, and so is one that needs a look, as each does after a failure.
        uint64_t first = weft_cycle, end = std::min(first + left - 1, weft_next_look);
        clocking.run_alone([end] {
            weft_loop_turns = 0;
            return weft_cycle < end && !has_failures;
        });
        left -= weft_cycle - first;
        if (has_failures && weft_cycle != first)
            attend();
        root->cycle_i = *device.cycle + (cycles - left--);
        run_cycle();
    }
    return cycles - left;
}

const char *take_turn(const weft_edge_pins *device, weft_region_turn *turn) {
    at_rest = false;
    uint64_t most = std::exchange(turn->alone, 0);
    return guarded([device, turn, most] {
        Root *root = top->rootp;
        std::memcpy(&root->device_i, device->out, sizeof root->device_i);
        clocking.take_inputs();
        if (most)
            turn->alone = run_alone(*device, most);
        turn->has_changed = !is_same(root->device_o, device->in);
        if (turn->has_changed)
            std::memcpy(device->in, &root->device_o, sizeof root->device_o);
        root->cycle_i = *device->cycle + turn->alone;
        run_cycle();
    });
}

// With inputs that stand still, a cycle that changes nothing is followed by others like it.
bool changes_nothing() {
    const char *state = reinterpret_cast<const char *>(top->rootp->vlSymsp);
    std::memcpy(earlier_state, state, sizeof(Vweft_region__Syms));
    run_cycle();
    return !has_failures && !std::memcmp(earlier_state, state, sizeof(Vweft_region__Syms));
}

const char *rest(uint64_t cycles) {
    constexpr uint64_t interval =
        std::max<uint64_t>(least_cycles_between_looks, sizeof(Vweft_region__Syms) / state_bytes_per_cycle);
    return guarded([&cycles] {
        clocking.take_inputs();
        for (; cycles && !at_rest; cycles--) {
            // The phase of another clock is state too, and never rests. A model in C has state of its own.
            if (Edges::has_own_clocks || WEFT_HAS_C_MODELS || ++cycles_since_look % interval)
                run_cycle();
            else
                at_rest = changes_nothing();
        }
        weft_cycle += cycles;
    });
}

void find_banks([[maybe_unused]] weft_bank_pins *pins) {
#if WEFT_BANKS
    *pins = {&top->rootp->banks_o[0], &top->rootp->banks_i[0], WEFT_BANKS};
#endif
}

void find_state(weft_region_state *state) {
    *state = {reinterpret_cast<const uint8_t *>(top->rootp->vlSymsp), sizeof(Vweft_region__Syms), weft_logic,
              weft_offsets};
}

void finish(bool is_idle) {
    if (started && *error_message)
        save_coverage(*context, coverage_folder);
    if (!started || *error_message)
        return;
    if (is_idle)
        rest(finishing_cycles);
    guarded([] {
        top->final();
        tell_of_last_failures();
    });
    save_coverage(*context, coverage_folder);
    tell_of_error();
}

#if VM_TRACE
WaveTap *tap;

char *sample(void *) {
    char *text = nullptr;
    guarded([&text] {
        if (!tap)
            tap = new WaveTap;
        text = tap->sample(*top);
    });
    return text;
}
#else
constexpr auto sample = nullptr;
#endif

void stop() {
#if VM_TRACE
    delete tap;
#endif
    delete_model();
    delete[] earlier_state;
    weft_support::close();
}

} // namespace

extern "C" {
__attribute__((visibility("default"))) struct weft_region_model weft_region_model = {
    start, edge, take_turn, rest, fault_message, take_stalls, find_banks, find_state, finish, stop, sample};
}
