// Gives weft_top its clock edges, and leaves out those of the blocks that sleep.
#ifndef WEFT_SIM_MODEL_CLOCKING_H
#define WEFT_SIM_MODEL_CLOCKING_H

#include "Vweft_top.h"
#include "Vweft_top___024root.h"

// Verilator's inner names differ between versions, or stay and mean something else. These are the known ones.
#define WEFT_OLD_NAMES (VERILATOR_VERSION_INTEGER <= 5032000)
#define WEFT_NEW_NAMES (VERILATOR_VERSION_INTEGER == 5052000)

// A bit for each block of weft_top.
constexpr unsigned all_blocks = 31;

// A user's RTL inside the device may make clocks of its own, which only Verilator's own loop follows.
#if (WEFT_OLD_NAMES || WEFT_NEW_NAMES) && !WEFT_REGION_INSIDE
using Root = Vweft_top___024root;
using Edges = decltype(Root::__VactTriggered);

#if WEFT_OLD_NAMES
void Vweft_top___024root___eval_ico(Root *root);
void Vweft_top___024root___eval_triggers__act(Root *root);
void Vweft_top___024root___eval_nba(Root *root);

static void settle_inputs(Root *root) {
    // Its one trigger is a bool, or the lowest bit of a word.
    *reinterpret_cast<unsigned char *>(&root->__VicoTriggered) = 1;
    Vweft_top___024root___eval_ico(root);
}

static void find_edges(Root *root) {
    Vweft_top___024root___eval_triggers__act(root);
}
#else
bool Vweft_top___024root___eval_ico(Root *root, CData is_first_iteration);
bool Vweft_top___024root___eval_act(Root *root);
bool Vweft_top___024root___eval_nba(Root *root);

static void settle_inputs(Root *root) {
    Vweft_top___024root___eval_ico(root, true);
}

static void find_edges(Root *root) {
    Vweft_top___024root___eval_act(root);
}
#endif

// Vweft_top::eval costs as much as an idle cycle, and would need a call for each level of the clock. Nothing
// happens on a falling edge, and no clock depends on logic, so this calls the two parts of it that do the
// work.
class Clocking {
    Vweft_top &top;
    Edges edges[all_blocks + 1]; // for each set of blocks, as Verilator numbers them

    void find_edges_of(unsigned level, unsigned blocks) {
        top.clk_i = level, top.block_clk_i = blocks;
        settle_inputs(top.rootp);
        find_edges(top.rootp);
    }

  public:
    explicit Clocking(Vweft_top &top) : top(top) {}

    // The clocks stay high from here on, so that a call of Vweft_top::eval finds no edge.
    void start() {
        top.clk_i = top.block_clk_i = 0;
        top.eval();
        for (unsigned blocks = 0; blocks <= all_blocks; blocks++) {
            find_edges_of(0, 0);
            find_edges_of(1, blocks);
            edges[blocks] = top.rootp->__VactTriggered;
        }
        top.rootp->__VnbaTriggered = Edges{};
    }

    // Takes a weft_change, and the bits of any further blocks that are to wake.
    void cycle(unsigned change) {
        Root *root = top.rootp;
        if (change > all_blocks)
            settle_inputs(root);
        root->__VnbaTriggered = edges[(root->awake_o | change) & all_blocks];
        Vweft_top___024root___eval_nba(root);
        root->__VnbaTriggered = Edges{};
    }
};
#else
class Clocking {
    Vweft_top &top;

  public:
    explicit Clocking(Vweft_top &top) : top(top) {}

    void start() {
        top.clk_i = top.block_clk_i = 0;
        top.eval();
    }

    void cycle(unsigned change) {
        start();
        top.clk_i = 1, top.block_clk_i = (top.awake_o | change) & all_blocks;
        top.eval();
    }
};
#endif

#endif
