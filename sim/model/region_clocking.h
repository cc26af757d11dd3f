// Gives weft_region its clock edges. Kernels get them all, and the blocks around them only while they are
// awake.
#ifndef WEFT_SIM_MODEL_REGION_CLOCKING_H
#define WEFT_SIM_MODEL_REGION_CLOCKING_H

#include "Vweft_region.h"
#include "Vweft_region___024root.h"
#include "region_clocks.h"
#include "region_support.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>
#include <utility>

using Root = Vweft_region___024root;

// This runs in every cycle, where a call of memcmp would cost more. The last chunk overlaps the one before.
template <size_t Words> static inline bool is_same(const VlWide<Words> &pins, const void *other) {
    using Chunk = uint64_t __attribute__((vector_size(16), aligned(4), may_alias));
    static_assert(Words >= 4);
    Chunk differences = {};
#pragma GCC unroll 8
    for (size_t word = 0; word < Words; word += 4) {
        size_t first = std::min(word, Words - 4);
        differences |= *reinterpret_cast<const Chunk *>(&pins[first]) ^
                       *reinterpret_cast<const Chunk *>(static_cast<const EData *>(other) + first);
    }
    return !(differences[0] | differences[1]);
}

// A signal is unknown before time 0, so its first value is an edge: an asynchronous reset that is active from
// the start acts at once. Verilator's own --x-initial-edge would give every clock both of its edges too.
static void give_first_edges(Vweft_region &top) {
    for (CData level = 0; level <= 1; level++) {
#define SET_LEVEL(member) top.rootp->member = level;
        WEFT_EACH_LAST_LEVEL(SET_LEVEL)
#undef SET_LEVEL
        top.eval();
    }
}

// Runs one cycle of the device's clock, and the edges that the kernels' other clocks have in it. Edges that
// fall together are evaluated together.
class Edges {
    // A clock has `numerator` periods in `denominator` cycles. Its time is counted in units of which a cycle
    // has 2 * numerator, so that half a period is a whole number of them.
    struct OwnClock {
        CData Root::*pin;
        uint64_t numerator, denominator, next_edge;
    };
#define OWN_CLOCK(pin, numerator, denominator) OwnClock{&Root::pin, numerator, denominator, 0},
#define COUNT_CLOCK(...) +1
    std::array<OwnClock, 0 WEFT_EACH_OWN_CLOCK(COUNT_CLOCK)> clocks = {WEFT_EACH_OWN_CLOCK(OWN_CLOCK)};
#undef OWN_CLOCK
#undef COUNT_CLOCK

    // Fine enough to keep the edges of any two clocks in order.
    static constexpr uint64_t whole_cycle = uint64_t(1) << 42;

    static uint64_t moment_of(const OwnClock &clock) {
        return clock.next_edge < 2 * clock.numerator ? clock.next_edge * (whole_cycle / 2) / clock.numerator
                                                     : whole_cycle;
    }

  public:
    static constexpr bool has_own_clocks = std::tuple_size_v<decltype(clocks)>;

    // `set_level` takes the level of the device's clock.
    template <class Setter, class Evaluator> void cycle(Root *root, Setter set_level, Evaluator evaluate) {
        for (uint64_t moment = 0, next; moment < whole_cycle; moment = next) {
            if (moment % (whole_cycle / 2) == 0)
                set_level(!moment);
            next = moment < whole_cycle / 2 ? whole_cycle / 2 : whole_cycle;
            for (OwnClock &clock : clocks) {
                if (moment_of(clock) == moment)
                    root->*clock.pin ^= 1, clock.next_edge += clock.denominator;
                next = std::min(next, moment_of(clock));
            }
            weft_phase = moment * weft_nanoseconds_per_cycle / whole_cycle;
            evaluate();
        }
        for (OwnClock &clock : clocks)
            clock.next_edge -= 2 * clock.numerator;
        weft_phase = 0;
    }
};

#if VM_TRACE
// A model that writes waves has one clock, as a card has.
class RegionClocking {
    Vweft_region *top;
    Edges edges;

  public:
    void start(Vweft_region *model, bool) {
        top = model;
    }

    void take_inputs() {}

    template <class Condition> void run_alone(Condition) {}

    void cycle(bool) {
        edges.cycle(
            top->rootp, [this](CData level) { top->clk_i = level; }, [this] { top->eval(); });
    }
};
#else
// Verilator's inner names differ between versions, or stay and mean something else. These are the known ones.
#define WEFT_KNOWS_NAMES (VERILATOR_VERSION_INTEGER == 5006000 || VERILATOR_VERSION_INTEGER == 5032000)

#if WEFT_KNOWS_NAMES
void Vweft_region___024root___eval(Root *root);
void Vweft_region___024root___eval_triggers__act(Root *root);
void Vweft_region___024root___eval_nba(Root *root);

// A trigger is one of the events that the RTL waits for, such as `posedge clk`.
template <size_t Count> constexpr size_t count_of(const VlTriggerVec<Count> *) {
    return Count;
}
using Triggers = decltype(Root::__VactTriggered);
constexpr size_t trigger_count = count_of(static_cast<Triggers *>(nullptr));

#if VERILATOR_VERSION_INTEGER == 5006000
static inline bool is_set(Triggers &triggers, size_t index) {
    return triggers.at(index);
}

static inline void set(Triggers &triggers, size_t index, CData value) {
    reinterpret_cast<CData *>(&triggers)[index] = value;
}
#else
static inline bool is_set(Triggers &triggers, size_t index) {
    return triggers.word(index / 64) >> index % 64 & 1;
}

static inline void set(Triggers &triggers, size_t index, CData value) {
    triggers.set(index, value);
}
#endif

// Only the clocks reach logic without passing a register, so any logic that follows the inputs uses a clock
// as data.
template <class, class = void> constexpr bool follows_inputs = false;
template <class Model>
constexpr bool follows_inputs<Model, std::void_t<decltype(Model::__VicoTriggered)>> = true;
#endif

class RegionClocking {
    static constexpr size_t control_block = 0, blocks = sizeof Root::awake_o;

    Vweft_region *top;
    Root *root;
    Edges edges;
    CData wakes_all;
    decltype(Root::device_i) taken_device;
    decltype(Root::halt_i) taken_halt;

    // The monitors take the ports' levels at an edge of the control, so it gets one for each look.
    static CData is_awake(const Root *model, size_t block, CData all, CData looks) {
        return model->awake_o[block] | all | (block == control_block ? looks : 0);
    }

    void set_block_clocks(CData mask, CData looks) {
        CData all = wakes_all | root->awake_o[control_block];
#define SET_CLOCK(block, pin) root->pin = is_awake(root, block, all, looks) & mask;
        WEFT_EACH_BLOCK(SET_CLOCK)
#undef SET_CLOCK
    }

#if WEFT_KNOWS_NAMES
    // Whether the kernels also wait for signals of their own, such as asynchronous resets and divided clocks.
    static constexpr bool has_own_edges = trigger_count != 2 + blocks;
    // Whether a look after the clock's work is enough to follow those. Later versions allow `iff`, which
    // hides from it.
    static constexpr bool can_follow_own_edges = WEFT_WAITS_PLAINLY && VERILATOR_VERSION_INTEGER == 5006000;

    // Whether nothing can see a clock's level or its falling edge. A cycle then needs only the part of one
    // evaluation that does the work, which is about half of the cost.
    bool is_simple;
    Triggers kernel_triggers;
    size_t inputs_trigger, block_triggers[blocks];

    // Runs no logic.
    Triggers &find_edges() {
        Vweft_region___024root___eval_triggers__act(root);
        return root->__VactTriggered;
    }

    // Returns false if the pin's fall is a trigger too.
    bool find_rise(CData &pin, Triggers &rise) {
        pin = 1;
        rise = find_edges();
        pin = 0;
        return !find_edges().any();
    }

    bool find_trigger(CData &pin, size_t &found) {
        Triggers rise;
        size_t count = 0;
        bool only_rises = find_rise(pin, rise);
        for (size_t index = 0; index < trigger_count; index++)
            if (is_set(rise, index))
                found = index, count++;
        return only_rises && count == 1;
    }

    void learn_triggers() {
#define FIND_TRIGGER(block, pin) &&find_trigger(root->pin, block_triggers[block])
        is_simple = !wakes_all && !Edges::has_own_clocks && !follows_inputs<Root> &&
                    (!has_own_edges || can_follow_own_edges) && find_rise(root->clk_i, kernel_triggers) &&
                    find_trigger(root->clk_inputs_i, inputs_trigger) WEFT_EACH_BLOCK(FIND_TRIGGER);
#undef FIND_TRIGGER
        // It stays high from here on, as logic sees it at an edge.
        root->clk_i = is_simple;
        find_edges();
    }

    void clock_inputs_simply() {
        root->__VnbaTriggered.clear();
        set(root->__VnbaTriggered, inputs_trigger, 1);
        Vweft_region___024root___eval_nba(root);
        root->__VnbaTriggered = kernel_triggers;
    }

    void follow_own_edges() {
        root->__VnbaTriggered = root->__VactTriggered;
        Vweft_region___024root___eval_nba(root);
        evaluate();
        root->__VnbaTriggered = kernel_triggers;
    }

    // `all` wakes every block.
    __attribute__((always_inline)) void cycle_simply(Root *model, CData all, CData looks) {
#define SET_TRIGGER(block, pin)                                                                              \
    set(model->__VnbaTriggered, block_triggers[block], is_awake(model, block, all, looks));
        WEFT_EACH_BLOCK(SET_TRIGGER)
#undef SET_TRIGGER
        Vweft_region___024root___eval_nba(model);
        if (has_own_edges && find_edges().any())
            follow_own_edges();
    }

    // What Vweft_region::eval calls, without its bookkeeping for threads.
    void evaluate() {
        Vweft_region___024root___eval(root);
    }
#else
    static constexpr bool is_simple = false;
    void learn_triggers() {}
    void clock_inputs_simply() {}
    void cycle_simply(Root *, CData, CData) {}

    void evaluate() {
        top->eval();
    }
#endif

    void clock_inputs() {
        taken_device = root->device_i, taken_halt = root->halt_i;
        if (is_simple)
            return clock_inputs_simply();
        // It falls with the other clocks, unless it is needed again before then.
        if (std::exchange(root->clk_inputs_i, 0))
            evaluate();
        root->clk_inputs_i = 1;
        evaluate();
    }

    void cycle_in_full(CData looks) {
        auto set_level = [this, looks](CData level) {
            root->clk_i = level, root->clk_inputs_i = 0;
            set_block_clocks(level, looks);
        };
        edges.cycle(root, set_level, [this] { evaluate(); });
    }

  public:
    // The model has been evaluated once, with every pin low.
    void start(Vweft_region *model, bool wants_every_edge) {
        top = model, root = model->rootp;
        wakes_all = wants_every_edge;
        learn_triggers();
        clock_inputs();
    }

    // Call it before a cycle, if device_i or halt_i may have changed.
    void take_inputs() {
        if (taken_halt != root->halt_i || !is_same(root->device_i, &taken_device))
            clock_inputs();
    }

    // Runs cycles while `goes_on()`, and stops before one that may read cycle_i or change an output.
    template <class Condition> void run_alone(Condition goes_on) {
        Root *const model = root;
        while (!model->needs_device_o && goes_on()) {
            if (is_simple)
                cycle_simply(model, 0, 0);
            else
                cycle_in_full(0);
            weft_cycle++;
        }
    }

    void cycle(bool looks) {
        if (is_simple)
            cycle_simply(root, root->awake_o[control_block], looks);
        else
            cycle_in_full(looks);
    }
};
#endif

#endif
