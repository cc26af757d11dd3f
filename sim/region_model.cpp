// The shim that `weft link` compiles into each image's model. It turns whatever would end a simulation into
// the fault of one slot. Each loaded copy of the library holds one region, so its state is static.
#include "region_model.h"
#include "Vweft_region.h"
#include "Vweft_region___024root.h"
#include "region_loops.h"
#undef while
#include "region_print.h"
#if VM_TRACE
#include "tap.h"
#endif

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace {

constexpr unsigned slots = 8 * sizeof Vweft_region___024root::halt_i;
constexpr unsigned nanoseconds_per_cycle = 8;
// The linker names a kernel's instance slotN_NAME, directly below this.
constexpr char scope[] = "TOP.weft_region.";

VerilatedContext *context;
Vweft_region *top;
weft_file_finder *find_file;
const void *finder_context;

char complaint[400];
char report[400]; // printed by an assertion that is about to stop the simulation
char words[slots][sizeof report];
unsigned halted; // the slots whose words stand until they are reset
bool started;

// Without a scope in the report, the culprit is one of the slots that are running.
void halt(const char *file, int line, const char *what) {
    unsigned suspects = top ? top->running_o : 0, slot = 0;
    if (!*report)
        std::snprintf(report, sizeof report, "%s:%d: %s", file, line, what);
    if (char *path = std::strstr(report, scope)) {
        char *instance = path + std::strlen(scope);
        int prefix = 0;
        if (std::sscanf(instance, "slot%u_%n", &slot, &prefix) == 1 && prefix && slot < slots)
            suspects = 1U << slot;
        std::memmove(path, instance + prefix, std::strlen(instance + prefix) + 1);
    }
    if (!started) {
        if (!*complaint)
            std::strcpy(complaint, report);
    } else {
        for (slot = 0; slot < slots; slot++)
            if ((suspects & top->listening_o & ~halted) >> slot & 1)
                std::strcpy(words[slot], report);
        halted |= suspects & top->listening_o;
    }
    *report = '\0';
}

template <class Action> const char *guarded(Action action) {
    weft_loop_turns = 0;
    try {
        if (!*complaint)
            action();
    } catch (const std::exception &error) {
        std::snprintf(complaint, sizeof complaint, "%s", error.what());
    }
    return *complaint ? complaint : nullptr;
}

const char *start(weft_edge_pins *pins, weft_file_finder *find, const void *find_context) {
    find_file = find;
    finder_context = find_context;
    return guarded([pins] {
        context = new VerilatedContext;
        context->threads(1);
        context->commandArgs(0, static_cast<const char **>(nullptr));
        // $random and $urandom must repeat, as everything else does.
        context->randSeed(1);
        top = new Vweft_region(context);
        *pins = {top->device_i.data(), top->device_o.data(), sizeof top->device_i, sizeof top->device_o};
        top->eval();
        started = true;
    });
}

} // namespace

#if VERILATOR_VERSION_INTEGER == 5006000
// What Vweft_region::eval calls in this version, without its bookkeeping for threads.
void Vweft_region___024root___eval(Vweft_region___024root *root);

static void evaluate() {
    Vweft_region___024root___eval(top->rootp);
}
#else
static void evaluate() {
    top->eval();
}
#endif

namespace {

const char *edge() {
    return guarded([] {
        top->halt_i = halted &= top->listening_o;
        for (int level = 1; level >= 0; level--) {
            context->timeInc(nanoseconds_per_cycle / 2);
            top->clk_i = level;
            evaluate();
        }
    });
}

const char *last_words(unsigned slot) {
    return slot < slots ? words[slot] : "";
}

#if VM_TRACE
WaveTap *tap;

char *sample(void *) {
    char *text = nullptr;
    guarded([&text] {
        if (!tap)
            tap = new WaveTap;
        text = tap->sample(*top);
    });
    return text;
}
#else
constexpr auto sample = nullptr;
#endif

void stop() {
#if VM_TRACE
    delete tap;
#endif
    if (top)
        guarded([] { top->final(); });
    delete top;
    delete context;
}

} // namespace

unsigned weft_loop_turns;

void weft_stop_endless_loop() {
    throw std::runtime_error(
        "a loop in a kernel's RTL (while, for, repeat or forever) does not end: it turned " +
        std::to_string(weft_most_loop_turns) + " times within one clock cycle");
}

int weft_region_print(const char *format, ...) {
    char text[8192];
    va_list arguments;
    va_start(arguments, format);
    int length = std::vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    for (const char *mark : {"%Error: ", "%Fatal: "}) {
        const char *found = std::strstr(text, mark);
        if (found && std::strstr(found, "Assertion failed in ")) {
            found += std::strlen(mark);
            std::snprintf(report, sizeof report, "%.*s", static_cast<int>(std::strcspn(found, "\n")), found);
            return length;
        }
    }
    std::fputs(text, stdout);
    return length;
}

void vl_finish(const char *file, int line, const char *) {
    halt(file, line, "$finish");
}

void vl_stop(const char *file, int line, const char *) {
    halt(file, line, "$stop");
}

// Verilator does not expect this one to return, as when a combinational loop does not settle.
void vl_fatal(const char *, int, const char *, const char *message) {
    throw std::runtime_error(std::strstr(message, "converge")
                                 ? "a combinational loop in a kernel's RTL does not settle"
                                 : message);
}

extern "C" {

FILE *__real_fopen(const char *name, const char *mode);

FILE *__wrap_fopen(const char *name, const char *mode) {
    size_t bytes = 0;
    const void *data = *mode == 'r' ? find_file(finder_context, name, &bytes) : nullptr;
    return data ? fmemopen(const_cast<void *>(data), bytes, "r") : __real_fopen(name, mode);
}

__attribute__((visibility("default"))) struct weft_region_model weft_region_model = {start, edge, last_words,
                                                                                     stop, sample};
}
