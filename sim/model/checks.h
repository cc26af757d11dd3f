// What the checked model does besides running the RTL's assertions. Only tests are built on it, and these
// variables are theirs:
//   WEFT_TEST_SEED        chooses the registers' first values
//   WEFT_TEST_CLOCK_IDLE  if set, an idle device takes every edge, and has a twin in which no block sleeps.
//                         No block of its region sleeps either.
//   WEFT_TEST_COVERAGE    a folder for the counts of lines, if the model keeps them
#ifndef WEFT_SIM_MODEL_CHECKS_H
#define WEFT_SIM_MODEL_CHECKS_H

#include "sim/model/clocking.h"

#include <cstdlib>
#include <cstring>
#include <memory>
#include <utility>

// Each further model of a process starts with other values.
static void start_at_random(VerilatedContext &context) {
    static int models;
    const char *seed = std::getenv("WEFT_TEST_SEED");
    context.randReset(2);
    context.randSeed(1000 * (seed ? std::atoi(seed) : 0) + ++models);
}

static const uint8_t *needs_edges(const uint8_t *busy) {
    static const uint8_t always = 1;
    return std::getenv("WEFT_TEST_CLOCK_IDLE") ? &always : busy;
}

// A second model with the same first values and the same inputs, whose blocks take every edge, and which
// takes nobody's word that its inputs have stood still.
class Twin {
    struct Model {
        Vweft_top top;
        Clocking clocking{top};
        bool started = false;

        explicit Model(VerilatedContext &context) : top(&context, "twin") {}
    };
    std::unique_ptr<Model> model;

  public:
    explicit Twin(VerilatedContext &context) {
        if (!std::getenv("WEFT_TEST_CLOCK_IDLE"))
            return;
        context.randSeed(context.randSeed());
        model = std::make_unique<Model>(context);
    }

    // Takes the edge that `first` has just taken. Returns the name of an output in which they differ, or
    // nullptr.
    const char *follow(Vweft_top &first) {
        if (!model)
            return nullptr;
        Vweft_top &top = model->top;
        top.rst_i = first.rst_i, top.bar_i = first.bar_i, top.region_i = first.region_i;
        top.mem_i = first.mem_i, top.host_i = first.host_i, top.skipped_i = first.skipped_i;
        if (!std::exchange(model->started, true))
            model->clocking.start();
        model->clocking.cycle(WEFT_CHANGE_ANY | all_blocks);
#define COMPARE(pins)                                                                                        \
    if (std::memcmp(&top.pins, &first.pins, sizeof top.pins) != 0)                                           \
    return #pins
        COMPARE(irq_o);
        COMPARE(busy_o);
        COMPARE(running_o);
        COMPARE(bar_o);
        COMPARE(mem_o);
        COMPARE(host_o);
        COMPARE(cycle_o);
        COMPARE(region_o);
#undef COMPARE
        return nullptr;
    }
};

#if VM_COVERAGE
#include "verilated_cov.h"

#include <set>
#include <string>
#include <unistd.h>

// Writes a model's counts when it is destroyed or, as most never are, when the process exits.
class CoverageFile {
    // On the heap, so that it outlives every handler of the exit.
    static inline auto &unwritten = *new std::set<CoverageFile *>;
    VerilatedContext &context;

    void write() {
        static int files;
        const char *folder = std::getenv("WEFT_TEST_COVERAGE");
        if (unwritten.erase(this) && folder) {
            std::string name = std::to_string(getpid()) + "-" + std::to_string(files++) + ".dat";
            context.coveragep()->write((folder + ("/" + name)).c_str());
        }
    }

    static void write_all() {
        while (!unwritten.empty())
            (*unwritten.begin())->write();
    }

  public:
    explicit CoverageFile(VerilatedContext &context) : context(context) {
        [[maybe_unused]] static int registered = std::atexit(write_all);
        unwritten.insert(this);
    }

    ~CoverageFile() {
        write();
    }
};
#endif

#endif
