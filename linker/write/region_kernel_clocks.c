/* Wires the kernels' clocks and resets. Clocks that are not the device's are shared by their frequency. */
#include "linker/write/region_parts.h"

#include <sys/param.h>

enum {
    RESET_CYCLES = 32 /* of a kernel's slowest clock */
};

static const char *clock_net(struct region *region, const struct weft_device_image_clock *wanted) {
    const struct link_clock clock = {wanted->numerator, wanted->denominator};
    size_t index = 0;
    while (index < region->clocks.count && memcmp(&region->clocks.items[index], &clock, sizeof clock) != 0)
        index++;
    if (index == region->clocks.count)
        *LINK_APPEND(region->linker, region->clocks) = clock;
    return link_format(region->linker, "kernel_clk%zu_i", index);
}

/* The further clock that the pin is, or whose reset it is; else NULL. */
static const struct weft_device_image_clock *clock_for(const struct region *region, size_t slot,
                                                       const struct link_pin *pin) {
    struct linker *linker = region->linker;
    enum link_role role = link_role_of(linker, pin);
    WEFT_EACH(clock, region->design->wiring.clocks) {
        if (clock->slot != slot)
            continue;
        if (role == LINK_CLOCK && !strcmp(clock->pin, pin->name))
            return clock;
        if ((role == LINK_RESET || role == LINK_LOW_RESET) &&
            !strcasecmp(link_domain_of(linker, clock->pin), link_domain_of(linker, pin->name)))
            return clock;
    }
    return NULL;
}

static const char *reset_net(const struct region *region, size_t slot, const struct link_pin *pin) {
    size_t index = pin - link_kernel_in(region->design, slot)->pins.items;
    return link_format(region->linker, clock_for(region, slot, pin) ? "reset%zu_%zu" : "reset%zu", slot,
                       index);
}

void link_emit_resets(struct region *region, size_t slot) {
    WEFT_EACH(pin, link_kernel_in(region->design, slot)->pins) {
        const struct weft_device_image_clock *clock = clock_for(region, slot, pin);
        if (clock && link_role_of(region->linker, pin) != LINK_CLOCK)
            EMIT("  logic %1$s;\n  weft_slot_reset u_%1$s (.clk_i(%2$s), .rst_i(early_reset%3$zu), "
                 ".rst_o(%1$s));\n",
                 reset_net(region, slot, pin), clock_net(region, clock), slot);
    }
}

const char *link_clock_or_reset(struct region *region, size_t slot, const struct link_pin *pin,
                                const char *clock) {
    enum link_role role = link_role_of(region->linker, pin);
    if (role == LINK_RESET || role == LINK_LOW_RESET)
        return link_format(region->linker, "%s%s", role == LINK_LOW_RESET ? "!" : "",
                           reset_net(region, slot, pin));
    if (role != LINK_CLOCK)
        return NULL;
    const struct weft_device_image_clock *own = clock_for(region, slot, pin);
    return own ? clock_net(region, own) : clock;
}

uint32_t link_reset_cycles(const struct region *region, size_t slot) {
    uint32_t slowness = 1;
    WEFT_EACH(clock, region->design->wiring.clocks)
        if (clock->slot == slot)
            slowness = MAX(slowness, (clock->denominator - 1) / clock->numerator + 1);
    return RESET_CYCLES * slowness;
}

/* These lines bring the frequencies into the image's id, and into the key of its model. */
void link_emit_ratios(struct region *region) {
    WEFT_EACH(clock, region->clocks)
        EMIT("  // kernel_clk%td_i has %u edges for each %u of clk_i.\n", clock - region->clocks.items,
             clock->numerator, clock->denominator);
}

void link_emit_clock_pins(struct region *region) {
    for (size_t i = 0; i < region->clocks.count; i++)
        EMIT("    , input logic kernel_clk%zu_i\n", i);
}

void link_emit_clock_sources(struct region *region) {
    WEFT_EACH(clock, region->clocks)
        EMIT("  logic kernel_clk%1$td_i;\n"
             "  weft_kernel_clock #(.ClockKhz(ClockKhz), .Numerator(%2$u), .Denominator(%3$u)) "
             "u_kernel_clock%1$td (\n"
             "      .clk_i, .clk_o(kernel_clk%1$td_i));\n\n",
             clock - region->clocks.items, clock->numerator, clock->denominator);
}
