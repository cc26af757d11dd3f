// Gives C the waves of a model that was Verilated with --trace. They travel as VCD text, so that models from
// separate libraries, which come and go, can share one file.
#ifndef WEFT_SIM_TAP_H
#define WEFT_SIM_TAP_H

#include "verilated_vcd_c.h"

#include <string>

class WaveTap : VerilatedVcdFile {
  public:
    // Returns what has changed since the last call; on the first, the declarations and every value.
    template <class Top> char *sample(Top &top) {
        text.clear();
        if (!vcd.isOpen()) {
            top.contextp()->traceEverOn(true);
            top.trace(&vcd, 0);
            vcd.open("tap");
        }
        // The clock stays as it is, so this only lets new inputs settle.
        top.eval();
        vcd.dump(samples++);
        vcd.flush();
        return &text[0];
    }

  private:
    bool open(const std::string &) override {
        return true;
    }
    void close() override {}
    ssize_t write(const char *data, ssize_t bytes) override {
        text.append(data, bytes);
        return bytes;
    }

    std::string text;
    uint64_t samples = 0;
    VerilatedVcdC vcd{this};
};

#endif
