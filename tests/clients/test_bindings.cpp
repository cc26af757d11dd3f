// A host program in the style of the C++ bindings: defaults, functors, iterators, exceptions, and objects
// that outlive main.
#undef CL_TARGET_OPENCL_VERSION
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#include <CL/opencl.hpp>

#include <cstdio>
#include <future>
#include <numeric>

#define REQUIRE(condition) ((condition) ? void() : throw std::runtime_error(#condition))

namespace {

const char *const source = R"(
    typedef struct { char tag; float4 scale; long offset; } Rule;
    kernel void mirror(global float *values, local float *tile, Rule rule, global float *unused) {
        size_t i = get_local_id(0);
        tile[i] = values[get_global_id(0)];
        barrier(CLK_LOCAL_MEM_FENCE);
        values[get_global_id(0)] = tile[get_local_size(0) - 1 - i] * rule.scale.w + rule.offset + !!unused;
    })";

struct Rule {
    cl_char tag;
    cl_float4 scale;
    cl_long offset;
};

using Mirror = cl::KernelFunctor<cl::Buffer, cl::LocalSpaceArg, Rule, cl::Buffer>;

cl::Buffer outlives_main;

void CL_CALLBACK keep_promise(cl_event, cl_int status, void *promise) {
    std::unique_ptr<std::promise<cl_int>>(static_cast<std::promise<cl_int> *>(promise))->set_value(status);
}

void check_mirror(const cl::Program &program) {
    std::vector<float> values(32);
    std::iota(values.begin(), values.end(), 0.0F);
    outlives_main = cl::Buffer(values.begin(), values.end(), false);
    cl::Event event =
        Mirror(program, "mirror")(cl::EnqueueArgs(cl::NDRange(32), cl::NDRange(8)), outlives_main,
                                  cl::Local(8 * sizeof(float)), {'r', {{0, 0, 0, 2}}, 100}, {});
    auto *ended = new std::promise<cl_int>;
    std::future<cl_int> status = ended->get_future();
    event.setCallback(CL_COMPLETE, keep_promise, ended);
    REQUIRE(status.get() == CL_COMPLETE);
    cl::copy(outlives_main, values.begin(), values.end());
    for (size_t i = 0; i < values.size(); i++)
        REQUIRE(values[i] == (i ^ 7) * 2 + 100);
}

void programs_come_from_source_binaries_and_links() {
    cl::Program built(source, true), object(source);
    check_mirror(built);
    cl::Program loaded(cl::Context::getDefault(), {cl::Device::getDefault()},
                       built.getInfo<CL_PROGRAM_BINARIES>());
    loaded.build();
    check_mirror(loaded);
    object.compile();
    check_mirror(cl::linkProgram({object}));
}

void a_failed_build_throws_its_log() {
    std::string log;
    try {
        cl::Program("kernel void test(void) { missing(); }").build();
    } catch (const cl::BuildError &error) {
        log = error.getBuildLog().at(0).second;
    }
    REQUIRE(log.find("missing") != std::string::npos);
}

// The bindings retain and release each handle that a query returns.
void an_event_leads_back_to_its_released_queue() {
    cl::Event marker;
    cl::CommandQueue(cl::QueueProperties::Profiling).enqueueMarkerWithWaitList(nullptr, &marker);
    for (int round = 0; round < 2; round++) {
        cl::CommandQueue queue = marker.getInfo<CL_EVENT_COMMAND_QUEUE>();
        REQUIRE(queue.getInfo<CL_QUEUE_DEVICE>() == cl::Device::getDefault());
        queue.enqueueFillBuffer(outlives_main, cl_float2{{1, 2}}, 0, 64);
    }
    std::array<float, 16> values{};
    cl::copy(outlives_main, values.begin(), values.end());
    REQUIRE(std::accumulate(values.begin(), values.end(), 0.0F) == 24);
}

} // namespace

int main() {
    try {
        programs_come_from_source_binaries_and_links();
        a_failed_build_throws_its_log();
        an_event_leads_back_to_its_released_queue();
    } catch (const std::exception &error) {
        std::fprintf(stderr, "failed: %s\n", error.what());
        return 1;
    }
}
