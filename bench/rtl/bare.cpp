// Runs the kernel `churn` under the least bench that Verilator allows: a clock, a memory that is always ready
// and checks nothing, and a caller that polls. It prints the CPU seconds and cycles of the second call.
#include "Vchurn.h"
#include "bench/rtl/job.h"

#include <cinttypes>
#include <ctime>
#include <vector>

namespace {

class Bench {
    Vchurn kernel;
    uint32_t *memory;
    // The kernel's bursts follow one another, so counts of words stand for queues of addresses.
    uint32_t asked = 0, read = 0, written = 0;

    void cycle() {
        kernel.ap_clk = 0;
        kernel.eval();
        bool stores = kernel.memory_wvalid, ends_burst = stores && kernel.memory_wlast;
        asked += kernel.memory_arvalid * JOB_BURST;
        read += kernel.memory_rvalid && kernel.memory_rready;
        if (stores)
            memory[written++] = kernel.memory_wdata;
        kernel.ap_clk = 1;
        kernel.eval();
        kernel.memory_bvalid = ends_burst;
        if ((kernel.memory_rvalid = read != asked))
            kernel.memory_rdata = memory[read];
        cycles++;
    }

    void write_register(uint32_t offset, uint32_t value) {
        kernel.control_awaddr = offset, kernel.control_wdata = value;
        kernel.control_awvalid = kernel.control_wvalid = 1;
        cycle();
        kernel.control_awvalid = kernel.control_wvalid = 0;
    }

  public:
    uint64_t cycles = 0;

    explicit Bench(uint32_t *memory) : memory(memory) {
        cycle();
        kernel.ap_rst_n = kernel.memory_arready = kernel.memory_awready = kernel.memory_wready = 1;
    }

    void call(job job) {
        constexpr uint32_t start = 1, done = 2;
        cycles = asked = read = written = 0;
        write_register(0x10, 0);
        write_register(0x1c, job.words);
        write_register(0x24, job.rounds);
        write_register(0, start);
        kernel.control_arvalid = 1;
        do
            cycle();
        while (!(kernel.control_rdata & done));
        kernel.control_arvalid = 0;
    }
};

} // namespace

int main(int argc, char **argv) {
    const job job = job_of_arguments(argc, argv);
    std::vector<uint32_t> data(job.words);
    Bench bench(data.data());
    std::clock_t ticks = 0;
    for (int call = 0; call < 2; call++) {
        job_fill(job, data.data());
        std::clock_t start = std::clock();
        bench.call(job);
        ticks = std::clock() - start;
        job_check(job, data.data());
    }
    std::printf("%.6f %" PRIu64 "\n", static_cast<double>(ticks) / CLOCKS_PER_SEC, bench.cycles);
}
