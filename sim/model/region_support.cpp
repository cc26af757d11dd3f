// Turns whatever would end a simulation into the fault of one slot, and gives the RTL the files of its image.
#include "region_support.h"
#include "base/random.h"
#include "formats/stall_line.h"
#include "region_print.h"
#include "verilated.h"

#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <set>
#include <stdexcept>
#include <strings.h>
#include <utility>
#include <vector>

char weft_support::error_message[400];
bool weft_support::started, weft_support::has_failures;

using namespace weft_support;

namespace {

constexpr unsigned slots = 8 * sizeof(slot_set);
// A halted slot is in reset this soon, if a call has failed for it.
constexpr unsigned cycles_to_trip = 8;
// The linker names a kernel's instance slotN_NAME, directly below this.
constexpr char scope[] = "TOP.weft_region.";

weft_region_host host;
const slot_set *listening;
bool (*is_settling)();
bool initial_blocks_are_over;

char report[400]; // printed by an assertion that is about to stop the simulation
char words[slots][sizeof report];
unsigned halted; // the slots whose words stand until they are reset
unsigned halted_for;

// A failure in this cycle. Whether a call will hear of it shows only once the cycle is over.
struct Failure {
    std::string place, text;
    unsigned suspects; // 0 if it names no instance
};

// On the heap, since a process that exits destroys this library's statics before it finishes the model.
struct Notes {
    std::vector<Failure> failures;
    std::set<std::string> told; // since a call last began; an assertion may fail in every cycle
    std::string memory_text;
    std::string stalls[slots], taken_stalls;
    std::string rehearsed_state;
    weft_monitor rehearsal_monitor;
};
Notes *notes;
unsigned was_running;
bool rehearses;

void fail(const char *file, int line, const char *what) {
    if (rehearses)
        return;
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
    // What a kernel's registers hold before and during its reset means nothing.
    bool counts = started && (suspects ? suspects & *listening : *listening);
    initial_blocks_are_over |= started || is_settling();
    if (!initial_blocks_are_over && !*error_message)
        std::strcpy(error_message, report);
    if (counts && notes->failures.size() < slots)
        notes->failures.push_back({place + " " + std::to_string(suspects), report, suspects});
    has_failures = true;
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
                 heard = suspects & running & *listening;
        for (unsigned slot = 0; slot < slots; slot++)
            if ((heard & ~halted) >> slot & 1)
                std::strcpy(words[slot], failure.text.c_str());
        halted |= heard;
        if (!(suspects & halted) && suspects & *listening)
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

} // namespace

void weft_support::open(const weft_region_host &given_host) {
    host = given_host;
    notes = new Notes();
}

void weft_support::watch(const slot_set &pin, bool (*test)()) {
    is_settling = test;
    listening = &pin;
}

void weft_support::close() {
    delete notes;
}

void weft_support::begin_rehearsal() {
    rehearses = true;
}

void weft_support::end_rehearsal(const void *state, size_t bytes) {
    rehearses = false;
    *report = '\0';
    notes->rehearsed_state.assign(static_cast<const char *>(state), bytes);
}

void weft_support::forget_rehearsal() {
    std::string().swap(notes->rehearsed_state);
}

int weft_support::random_seed() {
    struct random mixer = {host.seed};
    return host.seed ? static_cast<int>(random_u32(&mixer) >> 1 | 1) : 1;
}

// The values follow from the names, so a model that is built for waves starts with the same ones.
void weft_give_first_value(void *variable, unsigned bits, uint32_t name, const char *instance,
                           const void *state) {
    static struct random values;
    static uint32_t last_name;
    static const char *last_instance;
    if (!host.seed)
        return;
    size_t bytes = (bits + 7) / 8, offset = static_cast<char *>(variable) - static_cast<const char *>(state);
    if (!rehearses) {
        notes->rehearsed_state.copy(static_cast<char *>(variable), bytes, offset);
        return;
    }
    if (name != last_name || instance != last_instance) {
        last_name = name, last_instance = instance;
        values.state = host.seed;
        values.state = random_u64(&values) ^ name;
        for (const char *next = instance; *next; next++)
            values.state = random_u64(&values) ^ *next;
    }
    random_fill(&values, variable, bytes);
    static_cast<uint8_t *>(variable)[bytes - 1] &= UINT8_MAX >> -bits % 8;
}

slot_set weft_support::let_host_look(slot_set running) {
    weft_region_look look = {weft_cycle - 1, running, UINT64_MAX, 0};
    host.look(host.context, &look);
    weft_next_look = look.next_cycle;
    return look.halts;
}

uint64_t weft_add_monitor(const std::string &scope, unsigned kind) {
    weft_monitor *monitor =
        rehearses ? &notes->rehearsal_monitor
                  : host.add_monitor(host.context, scope.c_str(), static_cast<weft_monitor_kind>(kind));
    if (!monitor)
        throw std::runtime_error("out of host memory");
    return reinterpret_cast<uint64_t>(monitor);
}

void weft_note_counters(uint64_t notes, const uint32_t *idle, const uint32_t *stuck, const uint64_t *age) {
    weft_monitor &monitor = weft_notes_at(notes);
    monitor.idle_cycles = idle;
    monitor.counters[0] = {idle, sizeof *idle};
    monitor.counters[1] = {stuck, sizeof *stuck};
    monitor.counters[2] = {age, sizeof *age};
}

void weft_note_limits(uint64_t notes, uint32_t idle, uint32_t deadlock) {
    weft_notes_at(notes).idle_limit = idle;
    weft_notes_at(notes).deadlock_limit = deadlock;
}

void weft_note_call(uint64_t notes, uint32_t call) {
    if (std::exchange(weft_notes_at(notes).call, call) != call)
        weft_next_look = 0;
}

void weft_note_uncalled_write(uint64_t notes) {
    if (!weft_notes_at(notes).uncalled_write) {
        weft_notes_at(notes).uncalled_write = weft_cycle;
        weft_next_look = 0;
    }
}

// Verilator's library asks this for the time, since the context's own stays at 0.
double sc_time_stamp() {
    return static_cast<double>(weft_time());
}

slot_set weft_support::follow_failures(slot_set running) {
    if (running & ~was_running)
        notes->told.clear();
    was_running = running;
    if (!notes->failures.empty())
        pass_on_failures(running);
    halted_for = halted ? halted_for + 1 : 0;
    if (halted_for == cycles_to_trip)
        tell_of_halted();
    has_failures = halted;
    return halted &= *listening;
}

void weft_support::tell_of_last_failures() {
    tell_of_halted();
    halted = 0;
    pass_on_failures(0);
}

void weft_support::tell_of_error() {
    if (*error_message)
        host.report_fault(host.context, error_message);
}

const char *weft_support::take_stalls(unsigned slot) {
    notes->taken_stalls = slot < slots ? std::exchange(notes->stalls[slot], "") : "";
    return notes->taken_stalls.c_str();
}

const char *weft_support::fault_message(unsigned slot) {
    return slot < slots ? words[slot] : "";
}

uint64_t weft_cycle, weft_next_look;
unsigned weft_phase, weft_loop_turns;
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
    if (rehearses)
        return length;
    for (const char *mark : {"%Error: ", "%Fatal: "}) {
        const char *found = std::strstr(text, mark);
        if (found && std::strstr(found, "Assertion failed in ")) {
            found += std::strlen(mark);
            std::snprintf(report, sizeof report, "%.*s", static_cast<int>(std::strcspn(found, "\n")), found);
            return length;
        }
    }
    unsigned slot = slots;
    int prefix = 0;
    if (std::sscanf(text, WEFT_STALL_MARK "TOP.weft_region.slot%u_%*s %n", &slot, &prefix) == 1 && prefix &&
        slot < slots)
        notes->stalls[slot] += text + prefix;
    else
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
    if (rehearses && *mode != 'r')
        return nullptr;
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
        if (started && !*listening)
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
}
