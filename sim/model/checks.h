// What the checked model does besides running the RTL's assertions. Only tests are built on it, and these
// variables are theirs:
//   WEFT_TEST_SEED        chooses the registers' first values
//   WEFT_TEST_CLOCK_IDLE  if set, an idle device takes every edge
//   WEFT_TEST_COVERAGE    a folder for the counts of lines, if the model keeps them
#ifndef WEFT_SIM_MODEL_CHECKS_H
#define WEFT_SIM_MODEL_CHECKS_H

#include "verilated.h"

#include <cstdlib>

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
