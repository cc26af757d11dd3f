// The shim between the gateway's test and Verilator's C++.
#include "tests/rtl/gateway_bench.h"

#include "Vweft_gateway_bench.h"

#include <memory>

static VerilatedContext context;
static std::unique_ptr<Vweft_gateway_bench> top;

template <class Struct, class Port> static Struct *pins_of(Port &port) {
    static_assert(sizeof(Struct) == sizeof port, "gateway_bench.h and weft_gateway_bench.sv disagree");
    return reinterpret_cast<Struct *>(&port);
}

gateway_pins gateway_open(int seed) {
    top.reset();
    context.randReset(2);
    context.randSeed(seed);
    top = std::make_unique<Vweft_gateway_bench>(&context);
    return {&top->rst_i,
            &top->smallest_i,
            &top->dma_ends_i,
            pins_of<gateway_offer>(top->offers_i[0]),
            pins_of<gateway_reply>(top->reply_o),
            {pins_of<weft_axi_request>(top->axi_o), pins_of<weft_axi_response>(top->axi_i)}};
}

void gateway_evaluate(bool clock) {
    top->clk_i = clock;
    top->eval();
}
