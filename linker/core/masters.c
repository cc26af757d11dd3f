/* Connects a core's master to memory. In a core that takes calls, its addresses are offsets into the call's
   buffers. In one that the host drives by registers, they are those of the buffers that the host lends it. */
#include "linker/core/parts.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
    MOST_BUFFERS = 16
};

/* Each buffer gets an equal part of the master's addresses. */
static uint32_t offset_bits(const struct core_bus *bus) {
    return core_address_bits(bus) -
           (bus->buffer_count > 1 ? 32 - (uint32_t)__builtin_clz(bus->buffer_count - 1) : 0);
}

static const char *add_buffers(struct core *core, struct core_bus *bus, const char *port) {
    const char *places = "";
    uint32_t count = bus->buffer_count = MAX(bus->buffer_count, 1);
    if (count > MOST_BUFFERS || core_address_bits(bus) < 16 * (count > 1))
        link_fail(core->linker,
                  "core %s: %s cannot have %u buffers; it takes 1, or up to %d if it has 16 address bits",
                  core->kernel->name, bus->name, count, MOST_BUFFERS);
    EMIT("  logic [63:0] bus_%s_bases[%d];\n", bus->name, MOST_BUFFERS);
    for (uint32_t i = 0; i < MOST_BUFFERS; i++) {
        const char *name = count > 1 ? TEXT("%s%u", bus->name, i) : bus->name;
        const char *base =
            i < count ? core_add_argument(core, name, "void*", LINK_POINTER_BYTES, port, NULL) : "'0";
        EMIT("  assign bus_%s_bases[%u] = %s;\n", bus->name, i, base);
        if (i < count)
            places = TEXT("%s%s %s from its address 0x%" PRIx64, places, i ? "," : "", name,
                          i ? (uint64_t)i << offset_bits(bus) : 0);
    }
    return places;
}

static void add_address(struct core *core, const struct core_bus *bus, const char *pin, const char *own) {
    uint32_t bits = core_address_bits(bus);
    const char *address = TEXT("(%u'(%s) << %u)", bits, own, core_address_shift(bus));
    /* Their data lies in the lanes of a whole word, whatever the lowest bits say. */
    if (bus->kind != BUS_AXI)
        address = TEXT("(%s & ~%u'd%u)", address, bits, core_data_bits(bus) / 8 - 1);
    core_add_port(core, true, core->has_calls ? 64 : bits, pin);
    if (core->has_calls)
        address =
            TEXT("bus_%1$s_bases[4'(%2$s >> %3$u)] + 64'(%3$u'(%2$s))", bus->name, address, offset_bits(bus));
    EMIT("  assign %s = %s;\n", pin, address);
}

static void connect_axi(struct core *core, const struct core_bus *bus, const char *port) {
    WEFT_EACH(signal, bus->signals) {
        const char *pin = TEXT("%s_%s", port, signal->name), *wire = core_wire(core, signal);
        if (link_ends_with(signal->name, link_name_of("addr"))) {
            add_address(core, bus, pin, wire);
        } else {
            bool is_output = signal->pin->pin->is_output;
            core_add_port(core, is_output, signal->bits, pin);
            EMIT("  assign %s = %s;\n", is_output ? pin : wire, is_output ? wire : pin);
        }
    }
}

static void connect_by_bridge(struct core *core, const struct core_bus *bus, const char *port) {
    const char *name = bus->name, *taken = TEXT("bus_%s_taken", name),
               *responds = TEXT("bus_%s_responds", name);
    const char *address = core_read(core, bus, "address", NULL);
    uint32_t bits = core_data_bits(bus);
    if (bus->kind == BUS_APB || core_bits(bus, "burstcount") > 1 ||
        (bus->kind == BUS_AVALON && !core_signal(bus, "waitrequest")))
        link_fail(core->linker,
                  "core %s: %s has no bridge; a master must be AXI, Wishbone, or Avalon with waitrequest and "
                  "no bursts",
                  core->kernel->name, name);
    bool is_wishbone = bus->kind == BUS_WISHBONE;
    const char *selects =
        is_wishbone ? TEXT("%s && %s", core_read(core, bus, "cyc", "1'b1"), core_read(core, bus, "stb", NULL))
                    : core_read(core, bus, "chipselect", "1'b1");
    const char *writes = core_read(core, bus, is_wishbone ? "we" : "write", "1'b0");
    const char *reads = is_wishbone ? TEXT("!%s", writes) : core_read(core, bus, "read", "1'b0");
    add_address(core, bus, TEXT("%s_araddr", port), address);
    add_address(core, bus, TEXT("%s_awaddr", port), address);
    core_add_ports(core, port, ">wdata:D >wstrb:S", bits);
    EMIT("  logic %1$s, %2$s, bus_%3$s_has_read;\n  logic [%4$u-1:0] bus_%3$s_data;\n"
         "  weft_core_master_bridge #(.Bits(%4$u)) bridge_%3$s (\n"
         "      .clk_i(ap_clk), .rst_i(rst), .reads_i(%5$s && %6$s), .writes_i(%5$s && %7$s),\n"
         "      .taken_o(%1$s), .responds_o(%2$s), .has_read_o(bus_%3$s_has_read), "
         ".data_o(bus_%3$s_data)%8$s\n  );\n",
         taken, responds, name, bits, selects, reads, writes,
         core_add_ports(core, port,
                        ">arvalid <arready <rvalid <rdata:D >awvalid <awready >wvalid <wready <bvalid",
                        bits));
    EMIT("  assign %1$s_wdata = %2$s;\n  assign %1$s_wstrb = %3$s;\n", port,
         core_read(core, bus, "writedata", "'0"),
         core_read(core, bus, is_wishbone ? "sel" : "byteenable", "'1"));
    core_drive(core, bus, "readdata", TEXT("bus_%s_data", name));
    core_drive(core, bus, "ack", core_signal(bus, "stall") ? responds : taken);
    core_drive(core, bus, is_wishbone ? "stall" : "waitrequest", TEXT("!%s", taken));
    core_drive(core, bus, "readdatavalid", TEXT("%s && bus_%s_has_read", responds, name));
    core_drive(core, bus, "err", "0");
    core_drive(core, bus, "rty", "0");
}

const char *core_connect_master(struct core *core, struct core_bus *bus) {
    const char *port = link_starts_with(bus->name, "m_axi") ? bus->name : TEXT("m_axi_%s", bus->name);
    EMIT("\n");
    const char *reach =
        core->has_calls ? add_buffers(core, bus, port) : " the buffers that clLendBuffersWEFT gives it";
    (bus->kind == BUS_AXI ? connect_axi : connect_by_bridge)(core, bus, port);
    return TEXT("%s master%s; it reaches%s", core_bus_nouns[bus->kind],
                core_address_shift(bus) ? " that addresses words" : " that addresses bytes", reach);
}
