// The part of a region's shim that needs no sight of the model, and so is compiled once for all images.
#ifndef WEFT_SIM_MODEL_REGION_SUPPORT_H
#define WEFT_SIM_MODEL_REGION_SUPPORT_H

#include "region_model.h"

#include <string>

#pragma GCC visibility push(hidden)

constexpr unsigned weft_most_loop_turns = 500000000;

// Of all loops, since the clock cycle began.
extern unsigned weft_loop_turns;
[[noreturn]] void weft_stop_endless_loop();

// The next file that is opened is for $readmemh or $readmemb.
extern bool weft_opens_memory;

constexpr unsigned weft_nanoseconds_per_cycle = 8;

// The cycle whose closing edge comes next or is being run, and how many nanoseconds ago that edge rose.
extern uint64_t weft_cycle;
extern unsigned weft_phase;
// After this cycle, or any later one, the simulator wants a look.
extern uint64_t weft_next_look;

// A register changes in the waves when $time says that it does.
static inline uint64_t weft_time() {
    return (weft_cycle + 1) * weft_nanoseconds_per_cycle + weft_phase;
}

// Gives a variable that has no initial value its first one. `name` is a hash of its name within `instance`,
// and `state` is where all variables lie. The elements of an array come one after the other.
void weft_give_first_value(void *variable, unsigned bits, uint32_t name, const char *instance,
                           const void *state);

// For region_monitors.sv, which keeps the address of its notes as a number.
uint64_t weft_add_monitor(const std::string &scope, unsigned kind);
void weft_note_counters(uint64_t notes, const uint32_t *idle, const uint32_t *stuck, const uint64_t *age);
void weft_note_limits(uint64_t notes, uint32_t idle, uint32_t deadlock);
void weft_note_call(uint64_t notes, uint32_t call);
void weft_note_uncalled_write(uint64_t notes);

static inline weft_monitor &weft_notes_at(uint64_t notes) {
    return *reinterpret_cast<weft_monitor *>(notes);
}

static inline void weft_note_levels(uint64_t notes, uint32_t levels) {
    weft_notes_at(notes).levels = levels;
}

static inline void weft_note_transfer(uint64_t notes, unsigned channel) {
    weft_notes_at(notes).channels[channel].transfers++;
    weft_notes_at(notes).channels[channel].last_cycle = weft_cycle;
}

// Call it before the transfer is noted.
static inline void weft_note_burst(uint64_t notes, uint64_t address, unsigned length, unsigned size) {
    weft_monitor &port = weft_notes_at(notes);
    port.bursts[port.channels[WEFT_CHANNEL_REQUEST].transfers % WEFT_REMEMBERED_BURSTS] = {
        address, weft_cycle, port.asked_beats, uint16_t(length + 1), uint16_t(1 << size)};
    port.asked_beats += length + 1;
}

namespace weft_support {

using slot_set = uint32_t;

// Why the model cannot go on, or "".
extern char error_message[400];
// The model has been evaluated once.
extern bool started;
// There are new failures, or halted slots.
extern bool has_failures;

void open(const weft_region_host &host);
// Takes the pin that tells which kernels are out of reset, and a test of whether combinational logic is being
// given its first values.
void watch(const slot_set &listening, bool (*is_settling)());
void close();

// During a rehearsal the RTL prints nothing, writes no file, and fails nothing. Variables that are made
// after it start with what `state` held as it ended.
void begin_rehearsal();
void end_rehearsal(const void *state, size_t bytes);
void forget_rehearsal();
// For Verilator's generator: never 0, with which it would not repeat.
int random_seed();

// Lets the simulator look at the cycle that has just run. Returns the slots that it wants halted.
slot_set let_host_look(slot_set running);

// Call it after each cycle with failures, or in which `running` changed. Returns the slots to halt.
slot_set follow_failures(slot_set running);
// Once the `final` blocks have run, no call will fail for anything.
void tell_of_last_failures();
// Tells of `error_message`, if there is one.
void tell_of_error();
const char *fault_message(unsigned slot);
const char *take_stalls(unsigned slot);

} // namespace weft_support

#pragma GCC visibility pop

#endif
