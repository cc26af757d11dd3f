/* Gives the kernels' further clocks their frequencies, as v++'s settings say. A kernel's main clock is the
   device's, whatever its frequency in Vitis, and each other clock keeps its ratio to that one. */
#include "linker/elaborate/elaborate.h"
#include "linker/elaborate/settings.h"

#include <stdlib.h>

#define MAIN_CLOCK "ap_clk"
#define SECOND_CLOCK "ap_clk_2"

enum {
    PLATFORM_CLOCKS = 2,
    KHZ_IN_MHZ = 1000,
    MOST_KHZ = 1000000,
};

struct frequencies {
    struct linker *linker;
    struct link_design *design;
    uint32_t platform_khz[PLATFORM_CLOCKS];
    uint32_t *pin_khz[WEFT_LIMIT_SLOTS]; /* for each of a slot's pins; 0 where no setting names it */
};

/* A number, and then perhaps its unit. Without one, it counts in `unit_khz`. */
static uint32_t parse_khz(struct linker *linker, const char *text, double unit_khz) {
    static const struct {
        const char *name;
        double khz;
    } units[] = {{"Hz", 1e-3}, {"kHz", 1}, {"MHz", 1e3}, {"GHz", 1e6}};
    char *end = NULL;
    double number = strtod(text, &end);
    const char *unit = link_trim(linker, end);
    for (size_t i = 0; i < WEFT_COUNT(units); i++)
        if (!strcasecmp(unit, units[i].name))
            unit_khz = units[i].khz, unit = "";
    double khz = number * unit_khz + 0.5;
    if (*unit || !(khz >= KHZ_IN_MHZ && khz < MOST_KHZ + 1))
        link_fail(linker, "\"%.60s\" is no frequency from 1 MHz to 1 GHz; write it as in 250MHz", text);
    return (uint32_t)khz;
}

/* MHZ, or ID:MHZ|ID:MHZ... */
static void read_kernel_frequency(struct frequencies *all, const char *value) {
    link_strings entries = link_split(all->linker, value, "|");
    WEFT_EACH(entry, entries) {
        link_strings parts = link_split(all->linker, *entry, ":");
        uint32_t id = parts.count == 2
                          ? link_number(all->linker, parts.items[0], "a clock's id in kernel_frequency")
                          : 0;
        if (parts.count > 2)
            link_fail(all->linker, "kernel_frequency=%.100s: expected MHZ or 0:MHZ|1:MHZ", value);
        uint32_t khz = parse_khz(all->linker, parts.items[parts.count - 1], KHZ_IN_MHZ);
        if (id < PLATFORM_CLOCKS)
            all->platform_khz[id] = khz;
    }
}

/* INSTANCE[.PIN],... An instance stands for all its clocks. */
static void set_pins(struct frequencies *all, const char *targets, uint32_t khz) {
    link_strings list = link_split(all->linker, targets, ",");
    WEFT_EACH(target, list) {
        link_strings names = link_split(all->linker, *target, ".");
        size_t slot = link_find_slot(all->linker, all->design, names.items[0], "a clock is set for");
        const struct link_kernel *kernel = link_kernel_in(all->design, slot);
        bool found = false;
        for (size_t i = 0; i < kernel->pins.count; i++) {
            const struct link_pin *pin = &kernel->pins.items[i];
            if (link_role_of(all->linker, pin) == LINK_CLOCK &&
                (names.count == 1 || (names.count == 2 && !strcasecmp(pin->name, names.items[1])))) {
                all->pin_khz[slot][i] = khz;
                found = true;
            }
        }
        if (!found)
            link_fail(all->linker, "a clock is set for %.100s, but kernel %s has no such clock input",
                      *target, kernel->name);
    }
}

static void read_settings(struct frequencies *all) {
    struct linker *linker = all->linker;
    link_strings values = link_settings(linker, all->design, "clock", "kernel_frequency");
    WEFT_EACH(value, values)
        read_kernel_frequency(all, *value);
    values = link_settings(linker, all->design, "clock", "defaultFreqHz freqHz");
    WEFT_EACH(value, values) {
        const char *targets = strchr(*value, ':');
        uint32_t khz = parse_khz(linker, link_split(linker, *value, ":").items[0], 1.0 / KHZ_IN_MHZ);
        if (targets)
            set_pins(all, targets + 1, khz);
        else
            all->platform_khz[0] = khz;
    }
    values = link_settings(linker, all->design, "clock", "id");
    WEFT_EACH(value, values) {
        const char *targets = strchr(*value, ':');
        uint32_t id = link_number(linker, link_split(linker, *value, ":").items[0], "a clock's id");
        if (!targets)
            link_fail(linker, "id=%.100s: expected ID:INSTANCE.PIN", *value);
        if (id >= PLATFORM_CLOCKS)
            link_warn(linker,
                      "id=%.100s: only a platform knows that clock's frequency, so clock 0 takes its place; "
                      "set one with freqHz",
                      *value);
        set_pins(all, targets + 1, all->platform_khz[id < PLATFORM_CLOCKS ? id : 0]);
    }
}

/* Returns the number of pins if there is none. */
static size_t find_main_clock(struct linker *linker, const struct link_kernel *kernel) {
    size_t found = kernel->pins.count;
    for (size_t i = kernel->pins.count; i--;) {
        if (!strcasecmp(kernel->pins.items[i].name, MAIN_CLOCK))
            return i;
        if (link_role_of(linker, &kernel->pins.items[i]) == LINK_CLOCK)
            found = i;
    }
    return found;
}

static bool clocks_a_bus(const struct link_kernel *kernel, const struct link_pin *pin) {
    WEFT_EACH(name, kernel->features.bus_clocks)
        if (!strcasecmp(*name, pin->name))
            return true;
    return false;
}

static uint32_t greatest_common_divisor(uint32_t a, uint32_t b) {
    return b ? greatest_common_divisor(b, a % b) : a;
}

/* Returns the frequency of its main clock. */
static uint32_t add_clocks(struct frequencies *all, uint32_t slot) {
    struct linker *linker = all->linker;
    const struct link_kernel *kernel = link_kernel_in(all->design, slot);
    const char *instance = all->design->slots.items[slot].name;
    assert(all->pin_khz[slot]);
    size_t main_pin = find_main_clock(linker, kernel);
    uint32_t main_khz = all->pin_khz[slot][main_pin] ? all->pin_khz[slot][main_pin] : all->platform_khz[0];
    for (size_t i = 0; i < kernel->pins.count; i++) {
        const struct link_pin *pin = &kernel->pins.items[i];
        uint32_t khz = all->pin_khz[slot][i];
        if (!khz && !strcasecmp(pin->name, SECOND_CLOCK) && link_role_of(linker, pin) == LINK_CLOCK)
            khz = all->platform_khz[1];
        if (i == main_pin || !khz || khz == main_khz)
            continue;
        if (clocks_a_bus(kernel, pin)) {
            link_note(linker, "%s.%s clocks a bus, so it gets the device's clock", instance, pin->name);
            continue;
        }
        if (khz > WEFT_MOST_CLOCK_RATIO * main_khz || main_khz > WEFT_MOST_CLOCK_RATIO * khz)
            link_fail(
                linker, "%s.%s has %u kHz and %s has %u kHz, but they may differ by a factor of at most %d",
                instance, pin->name, khz, kernel->pins.items[main_pin].name, main_khz, WEFT_MOST_CLOCK_RATIO);
        uint32_t divisor = greatest_common_divisor(khz, main_khz);
        *LINK_APPEND(linker, all->design->wiring.clocks) =
            (struct weft_device_image_clock){pin->name, slot, khz / divisor, main_khz / divisor};
    }
    return main_khz;
}

void link_set_frequencies(struct linker *linker, struct link_design *design) {
    /* As on Vitis's platforms for Alveo cards. */
    struct frequencies all = {linker, design, .platform_khz = {300 * KHZ_IN_MHZ, 500 * KHZ_IN_MHZ}};
    if (design->is_relinked)
        return;
    for (size_t slot = 0; slot < design->slots.count; slot++)
        all.pin_khz[slot] =
            link_allocate(linker, (link_kernel_in(design, slot)->pins.count + 1) * sizeof(uint32_t));
    read_settings(&all);
    uint32_t first_khz = add_clocks(&all, 0);
    for (uint32_t slot = 1; slot < design->slots.count; slot++)
        if (add_clocks(&all, slot) != first_khz)
            link_note(linker, "the instances' main clocks are set to different frequencies, but all get the "
                              "device's clock");
}
