// Makes the loops of a region's model count their turns, so that an endless one ends in an error.
// Verilator writes each loop of the RTL as a `while`. It also tells memory files from the RTL's other files.
#ifndef WEFT_SIM_REGION_LOOPS_H
#define WEFT_SIM_REGION_LOOPS_H

// Verilator's own headers come first, and stay as they are.
#include "Vweft_region__Syms.h"
#if VM_TRACE
#include "verilated_vcd_c.h"
#endif

#include "region_support.h"

#define VL_READMEM_N(...) (weft_opens_memory = true, VL_READMEM_N(__VA_ARGS__))

// Later versions of Verilator keep an instance's name in a plain member.
template <class Instance> auto weft_name_of(Instance *instance, int) -> decltype(instance->vlNamep) {
    return instance->vlNamep;
}
template <class Instance> const char *weft_name_of(Instance *instance, long) {
    return instance->name();
}

// The linker writes this for the kernels' variables. Any others, such as a function's, start at zero.
#define WEFT_FIRST_VALUE(variable, bits, hash)                                                               \
    weft_give_first_value(&variable, bits, hash, weft_name_of(vlSelf, 0), vlSelf->vlSymsp)
#define VL_MURMUR64_HASH(...) QData(0)
#define VL_SCOPED_RAND_RESET_I(...) IData(0)
#define VL_SCOPED_RAND_RESET_Q(...) QData(0)
#define VL_SCOPED_RAND_RESET_W(bits, words, ...) VL_ZERO_RESET_W(bits, words)
#define VL_RAND_RESET_I(...) IData(0)
#define VL_RAND_RESET_Q(...) QData(0)
#define VL_RAND_RESET_W(bits, words) VL_ZERO_RESET_W(bits, words)

// The formatter would put a space before the parameters.
// clang-format off
#define while(...) \
    while ((__VA_ARGS__) && (++weft_loop_turns < weft_most_loop_turns || (weft_stop_endless_loop(), false)))
// clang-format on

#endif
