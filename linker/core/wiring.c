/* Writes the wrapper's ports and assignments, and lays out the kernel's arguments. */
#include "linker/core/parts.h"

#include <stdlib.h>
#include <sys/param.h>

#define ADDRESSES "awaddr araddr paddr address"

enum {
    MOST_SHIFT = 8
};

const char *core_wire(const struct core *core, const struct core_signal *signal) {
    return TEXT("core_%s[%u:%u]", signal->pin->pin->name, signal->low + signal->bits - 1, signal->low);
}

const char *core_read(const struct core *core, const struct core_bus *bus, const char *name,
                      const char *absent) {
    const struct core_signal *signal = core_signal(bus, name);
    if (!signal && !absent)
        link_fail(core->linker,
                  "core %s: its %s bus %s has no %s; if a pin has another name for that, use --map",
                  core->kernel->name, core_bus_nouns[bus->kind], bus->name, name);
    return signal ? core_wire(core, signal) : absent;
}

void core_drive(struct core *core, const struct core_bus *bus, const char *name, const char *value) {
    const struct core_signal *signal = core_signal(bus, name);
    if (signal)
        EMIT("  assign %s = %u'(%s);\n", core_wire(core, signal), signal->bits, value);
}

static uint32_t widest(const struct core_bus *bus, const char *names) {
    uint32_t bits = 0;
    WEFT_EACH(signal, bus->signals)
        if (link_is_among(link_name_of(signal->name), names, strncmp))
            bits = MAX(bits, signal->bits);
    return bits;
}

uint32_t core_data_bits(const struct core_bus *bus) {
    return widest(bus, "wdata rdata pwdata prdata writedata readdata");
}

/* A pin such as [11:2] has only those bits of a byte's address. Else Avalon's slaves count words, and its
   masters bytes. Wishbone leaves it open: the pipelined kind mostly counts words, and so does an address of
   30 bits. A slave that is narrower than a word has a register in each. */
uint32_t core_address_shift(const struct core_bus *bus) {
    WEFT_EACH(signal, bus->signals)
        if (bus->unit == UNIT_USUAL && signal->pin->pin->lowest &&
            link_is_among(link_name_of(signal->name), ADDRESSES, strncmp))
            return MIN(signal->pin->pin->lowest, MOST_SHIFT);
    uint32_t bytes = MAX(core_data_bits(bus) / 8, bus->is_master ? 1 : WEFT_WORD_BYTES);
    bool counts_words =
        bus->kind == BUS_AVALON
            ? !bus->is_master
            : core_signal(bus, "stall") || core_bits(bus, "address") == 30 || core_data_bits(bus) < 8 * bytes;
    bool is_shifted =
        bus->unit == UNIT_USUAL ? core_signal(bus, "address") && counts_words : bus->unit == UNIT_WORDS;
    return is_shifted ? (uint32_t)__builtin_ctz(bytes) : 0;
}

uint32_t core_address_bits(const struct core_bus *bus) {
    return widest(bus, ADDRESSES) + core_address_shift(bus);
}

void core_add_port(struct core *core, bool is_output, uint32_t bits, const char *name) {
    weft_print(core->ports, ",\n    %s [%u:0] %s", is_output ? "output logic" : "input wire", bits - 1, name);
}

const char *core_add_ports(struct core *core, const char *prefix, const char *pins, uint32_t data_bits) {
    const char *connections = "";
    link_strings list = link_split(core->linker, pins, " ");
    WEFT_EACH(pin, list) {
        const char *width = strchrnul(*pin, ':'), *name = TEXT("%.*s", (int)(width - *pin - 1), *pin + 1);
        uint32_t bits = !*width           ? 1
                        : width[1] == 'D' ? data_bits
                        : width[1] == 'S' ? data_bits / 8
                                          : (uint32_t)strtoul(width + 1, NULL, 10);
        core_add_port(core, **pin == '>', bits, TEXT("%s_%s", prefix, name));
        connections =
            TEXT("%s,\n      .%s_%c(%s_%s)", connections, name, **pin == '>' ? 'o' : 'i', prefix, name);
    }
    return connections;
}

const char *core_add_argument(struct core *core, const char *name, const char *type, uint32_t bytes,
                              const char *port, const char *result) {
    uint32_t offset =
        core->kernel->features.control_offset + WEFT_FIRST_ARGUMENT_OFFSET + core->words * WEFT_WORD_BYTES;
    *LINK_APPEND(core->linker, core->kernel->arguments) =
        (struct link_argument){.name = name,
                               .type = type,
                               .port = port,
                               .space = port ? LINK_GLOBAL : LINK_SCALAR,
                               .offset = offset,
                               .bytes = bytes,
                               .host_bytes = bytes,
                               .alignment = 1};
    const char *value = "";
    for (uint32_t left = link_words_for_bytes(bytes); left; left--, core->words++) {
        value = TEXT("arguments[%u]%s%s", core->words, *value ? ", " : "", value);
        EMIT("  assign results[%u] = %s;\n", core->words, result ? result : "'0");
    }
    return TEXT("{%s}", value);
}
