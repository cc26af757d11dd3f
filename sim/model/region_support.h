// The part of a region's shim that needs no sight of the model, and so is compiled once for all images.
#ifndef WEFT_SIM_MODEL_REGION_SUPPORT_H
#define WEFT_SIM_MODEL_REGION_SUPPORT_H

#include "region_model.h"

#pragma GCC visibility push(hidden)

constexpr unsigned weft_most_loop_turns = 500000000;

// Of all loops, since the clock cycle began.
extern unsigned weft_loop_turns;
[[noreturn]] void weft_stop_endless_loop();

// The next file that is opened is for $readmemh or $readmemb.
extern bool weft_opens_memory;

namespace weft_support {

using slot_set = uint16_t;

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
