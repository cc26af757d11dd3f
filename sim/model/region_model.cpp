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

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <set>
#include <stdexcept>
#include <strings.h>
#include <utility>
#include <vector>

namespace {

constexpr unsigned slots = 8 * sizeof Vweft_region___024root::halt_i;
constexpr unsigned nanoseconds_per_cycle = 8;
// A halted slot is in reset this soon, if a call has failed for it.
constexpr unsigned cycles_to_trip = 8;
// How long kernels may go on once the host has done with them.
constexpr unsigned finishing_cycles = 4096;
// A look at the whole state costs about as much as a cycle for each of these.
constexpr size_t state_bytes_per_cycle = 512;
constexpr uint64_t least_cycles_between_looks = 32;
// The linker names a kernel's instance slotN_NAME, directly below this.
constexpr char scope[] = "TOP.weft_region.";

VerilatedContext *context;
Vweft_region *top;
weft_region_host host;

char error_message[400];
char report[400]; // printed by an assertion that is about to stop the simulation
char words[slots][sizeof report];
unsigned halted; // the slots whose words stand until they are reset
unsigned halted_for;
bool started;

// A failure in this cycle. Whether a call will hear of it shows only once the cycle is over.
struct Failure {
    std::string place, text;
    unsigned suspects; // 0 if it names no instance
};

// On the heap, since a process that exits destroys this library's statics before it finishes the model.
struct Notes {
    std::vector<Failure> failures;
    std::set<std::string> told; // since a call last began; an assertion may fail in every cycle
    std::vector<char> earlier_state;
    std::string memory_text;
};
Notes *notes;
unsigned was_running;
uint64_t cycles_since_look;
bool at_rest;

void fail(const char *file, int line, const char *what) {
    unsigned suspects = 0, slot = 0;
    std::string place = std::string(file) + ":" + std::to_string(line);
    if (!*report)
        std::snprintf(report, sizeof report, "%s: %s", place.c_str(), what);
    if (char *path = std::strstr(report, scope)) {
        char *instance = path + std::strlen(scope);
        int prefix = 0;
        if (std::sscanf(instance, "slot%u_%n", &slot, &prefix) == 1 && prefix && slot < slots)
            suspects = 1U << slot;
        std::memmove(path, instance + prefix, std::strlen(instance + prefix) + 1);
    }
    // What a kernel's registers hold during its reset means nothing.
    bool counts = started && (suspects ? suspects & top->listening_o : top->listening_o);
    if (!started && !*error_message)
        std::strcpy(error_message, report);
    if (counts && notes->failures.size() < slots)
        notes->failures.push_back({place + " " + std::to_string(suspects), report, suspects});
    *report = '\0';
}

void tell(const std::string &place, const char *text) {
    if (notes->told.insert(place).second)
        host.report_fault(host.context, text);
}

// Without an instance, the culprit is one of the slots that are running.
void pass_on_failures(unsigned running) {
    for (const Failure &failure : notes->failures) {
        unsigned suspects = failure.suspects ? failure.suspects : ~0U,
                 heard = suspects & running & top->listening_o;
        for (unsigned slot = 0; slot < slots; slot++)
            if ((heard & ~halted) >> slot & 1)
                std::strcpy(words[slot], failure.text.c_str());
        halted |= heard;
        if (!(suspects & halted) && suspects & top->listening_o)
            tell(failure.place, failure.text.c_str());
    }
    notes->failures.clear();
}

// The call may have ended just before the halt reached it.
void tell_of_halted() {
    for (unsigned slot = 0; slot < slots; slot++)
        if (halted >> slot & 1)
            tell(words[slot], words[slot]);
}

template <class Action> const char *guarded(Action action) {
    weft_loop_turns = 0;
    try {
        if (!*error_message)
            action();
    } catch (const std::exception &error) {
        std::snprintf(error_message, sizeof error_message, "%s", error.what());
    }
    return *error_message ? error_message : nullptr;
}

const char *start(weft_edge_pins *pins, const weft_region_host *given_host) {
    host = *given_host;
    return guarded([pins] {
        notes = new Notes;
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

void run_cycle() {
    weft_loop_turns = 0;
    top->halt_i = halted &= top->listening_o;
    for (int level = 1; level >= 0; level--) {
        context->timeInc(nanoseconds_per_cycle / 2);
        top->clk_i = level;
        evaluate();
    }
    if (top->running_o & ~was_running)
        notes->told.clear();
    was_running = top->running_o;
    if (!notes->failures.empty())
        pass_on_failures(top->running_o);
    halted_for = halted ? halted_for + 1 : 0;
    if (halted_for == cycles_to_trip)
        tell_of_halted();
}

const char *edge() {
    at_rest = false;
    return guarded(run_cycle);
}

// With inputs that stand still, a cycle that changes nothing is followed by others like it.
bool changes_nothing() {
    const char *state = reinterpret_cast<const char *>(top->rootp->vlSymsp);
    notes->earlier_state.assign(state, state + sizeof(Vweft_region__Syms));
    run_cycle();
    return !halted && !std::memcmp(notes->earlier_state.data(), state, notes->earlier_state.size());
}

const char *rest(uint64_t cycles) {
    constexpr uint64_t interval =
        std::max<uint64_t>(least_cycles_between_looks, sizeof(Vweft_region__Syms) / state_bytes_per_cycle);
    return guarded([&cycles] {
        for (; cycles && !at_rest; cycles--) {
            if (++cycles_since_look % interval)
                run_cycle();
            else
                at_rest = changes_nothing();
        }
        context->timeInc(cycles * nanoseconds_per_cycle);
    });
}

void finish(bool is_idle) {
    if (!started || *error_message)
        return;
    if (is_idle)
        rest(finishing_cycles);
    guarded([] {
        top->final();
        tell_of_halted();
        halted = 0;
        pass_on_failures(0);
    });
    if (*error_message)
        host.report_fault(host.context, error_message);
}

const char *fault_message(unsigned slot) {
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
    delete top;
    delete context;
    delete notes;
}

} // namespace

unsigned weft_loop_turns;
bool weft_opens_memory;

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
    fail(file, line, "$finish");
}

void vl_stop(const char *file, int line, const char *) {
    fail(file, line, "$stop");
}

// Verilator does not expect this one to return, as when a combinational loop does not settle.
void vl_fatal(const char *, int, const char *, const char *message) {
    throw std::runtime_error(std::strstr(message, "converge")
                                 ? "a combinational loop in a kernel's RTL does not settle"
                                 : message);
}

extern "C" FILE *__real_fopen(const char *name, const char *mode);

static FILE *open_file(const char *name, const char *mode) {
    size_t bytes = 0;
    const void *data = *mode == 'r' ? host.find_file(host.context, name, &bytes) : nullptr;
    return data ? fmemopen(const_cast<void *>(data), bytes, "r") : __real_fopen(name, mode);
}

// Verilator only warns of a missing file, and loses a last word that no line end follows.
static FILE *open_memory(const char *name) {
    std::string &text = notes->memory_text;
    text.clear();
    if (FILE *file = open_file(name, "r")) {
        char part[BUFSIZ];
        for (size_t bytes; (bytes = std::fread(part, 1, sizeof part, file));)
            text.append(part, bytes);
        std::fclose(file);
    } else if (*name && strcasecmp(name, "none") != 0) {
        std::snprintf(
            report, sizeof report,
            "the memory file %.200s is neither in the image nor in the working directory; name it on "
            "the command line of `weft link`",
            name);
        if (started && !top->listening_o)
            tell(name, report);
        fail(name, 0, "");
    }
    text += '\n';
    return fmemopen(text.data(), text.size(), "r");
}

extern "C" {

// The aligned `operator new`, which makes the model's state. Its padding is compared too, so it must be set.
void *__real__ZnwmSt11align_val_t(size_t bytes, size_t alignment);

void *__wrap__ZnwmSt11align_val_t(size_t bytes, size_t alignment) {
    return std::memset(__real__ZnwmSt11align_val_t(bytes, alignment), 0, bytes);
}

FILE *__wrap_fopen(const char *name, const char *mode) {
    return std::exchange(weft_opens_memory, false) ? open_memory(name) : open_file(name, mode);
}

__attribute__((visibility("default"))) struct weft_region_model weft_region_model = {
    start, edge, rest, fault_message, finish, stop, sample};
}
