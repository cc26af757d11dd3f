/* Connects a stream to a buffer. A beat lies there as a C struct of its fields would, rounded up to a power
 * of two. */
#include "linker/core/parts.h"

#include <sys/param.h>

enum {
    WIDEST_BEAT_BYTES = 128,
    WIDEST_SCALAR_BYTES = 8,
};

static uint32_t bytes_for(uint32_t bits) {
    uint32_t bytes = 1;
    while (8 * bytes < bits)
        bytes *= 2;
    return bytes;
}

static const char *type_of(struct core *core, uint32_t bytes) {
    static const char *const scalars[] = {"uchar", "ushort", "uint", "ulong"};
    return bytes > WIDEST_SCALAR_BYTES ? TEXT("ulong%u", bytes / WIDEST_SCALAR_BYTES)
                                       : scalars[__builtin_ctz(bytes)];
}

/* Returns the layout, for the user. */
static const char *lay_out_beat(struct core *core, struct core_bus *bus) {
    const char *layout = "";
    uint32_t end = 0;
    WEFT_EACH(field, bus->fields) {
        uint32_t bytes = bytes_for(field->bits);
        field->offset = roundup(end, MIN(bytes, WIDEST_SCALAR_BYTES));
        end = field->offset + bytes;
        layout = TEXT("%s%s%s (%u bit%s) at byte %u", layout, *layout ? ", " : "", field->name, field->bits,
                      field->bits == 1 ? "" : "s", field->offset);
    }
    bus->beat_bytes = bytes_for(8 * end);
    if (bus->beat_bytes > WIDEST_BEAT_BYTES)
        link_fail(core->linker, "core %s: a beat of stream %s takes %u bytes, and the limit is %d",
                  core->kernel->name, bus->name, end, WIDEST_BEAT_BYTES);
    return TEXT("a beat takes %u byte%s%s%s", bus->beat_bytes, bus->beat_bytes == 1 ? "" : "s",
                *layout ? ": " : "", layout);
}

static void emit_source(struct core *core, const struct core_bus *bus, const char *port, const char *shared) {
    const char *name = bus->name,
               *pins = core_add_ports(core, port, ">arvalid <arready >araddr:64 >arlen:8 <rvalid >rready", 0);
    core_add_port(core, false, 8 * bus->beat_bytes, TEXT("%s_rdata", port));
    EMIT("  logic bus_%1$s_valid, bus_%1$s_last;\n"
         "  weft_core_source #(.Bits(%2$u)) feed_%1$s (\n      %3$s,\n"
         "      .stop_i(ends_early), .pause_i(pauses), .valid_o(bus_%1$s_valid), .ready_i(%4$s), "
         ".last_o(bus_%1$s_last)%5$s\n  "
         ");\n",
         name, 8 * bus->beat_bytes, shared, core_read(core, bus, "ready", "1'b1"), pins);
    core_drive(core, bus, "valid", TEXT("bus_%s_valid", name));
    core_drive(core, bus, "last", TEXT("bus_%s_last", name));
    core_drive(core, bus, "first", TEXT("bus_%s_moved == '0", name));
    WEFT_EACH(signal, bus->signals)
        if (link_is_among(link_name_of(signal->name), "tkeep tstrb tuser tid tdest empty", strncmp))
            EMIT("  assign %s = %s;\n", core_wire(core, signal),
                 link_is_among(link_name_of(signal->name), "tkeep tstrb", strncmp) ? "'1" : "'0");
    WEFT_EACH(field, bus->fields)
        EMIT("  assign %s = %s_rdata[%u+:%u];\n", core_wire(core, field), port, 8 * field->offset,
             field->bits);
}

/* Only where tkeep has a bit for each byte of the data is it clear which bytes it means. */
static const struct core_signal *kept_field(const struct core_bus *bus) {
    WEFT_EACH(field, bus->fields)
        if (field->bits == 8 * core_bits(bus, "tkeep") &&
            (bus->fields.count == 1 || strstr(field->name, "data")))
            return field;
    return NULL;
}

static const char *strobes_of(struct core *core, const struct core_bus *bus) {
    const struct core_signal *field = kept_field(bus);
    return field ? TEXT("~(%u'({~%s}) << %u)", bus->beat_bytes, core_read(core, bus, "tkeep", NULL),
                        field->offset)
                 : "'1";
}

/* For the user. */
static const char *unused_signals(struct core *core, const struct core_bus *bus) {
    const char *names = "";
    WEFT_EACH(signal, bus->signals)
        if (link_is_among(link_name_of(signal->name), "tuser tid tdest empty", strncmp) ||
            (bus->is_master && !strcmp(signal->name, "tkeep") && !kept_field(bus)))
            names = TEXT("%s %s", names, signal->name);
    return *names ? TEXT("; %s unless mapped as fields:%s", bus->is_master ? "dropped" : "tied to 0", names)
                  : "";
}

static void emit_sink(struct core *core, const struct core_bus *bus, const char *port, const char *shared) {
    uint32_t bits = 8 * bus->beat_bytes;
    const char *name = bus->name, *beat = TEXT("%u'd0", bits);
    const char *pins = core_add_ports(
        core, port, ">awvalid <awready >awaddr:64 >awlen:8 >wvalid <wready >wdata:D >wstrb:S <bvalid", bits);
    WEFT_EACH(field, bus->fields)
        beat = TEXT("%s | %u'(%s) << %u", beat, bits, core_wire(core, field), 8 * field->offset);
    EMIT("  logic bus_%1$s_ready, bus_%1$s_saw_last, bus_%1$s_is_filling;\n"
         "  weft_core_sink #(.Bits(%2$u), .CanWait(%3$d)) drain_%1$s (\n      %4$s,\n"
         "      .saw_last_o(bus_%1$s_saw_last), .is_filling_o(bus_%1$s_is_filling),\n      .valid_i(%5$s), "
         ".ready_o(bus_%1$s_ready),\n"
         "      .data_i(%6$s),\n      .keep_i(%7$s), .last_i(%8$s)%9$s\n  );\n",
         name, bits, core_signal(bus, "ready") != NULL, shared, core_read(core, bus, "valid", NULL), beat,
         strobes_of(core, bus), core_read(core, bus, "last", "1'b0"), pins);
    core_drive(core, bus, "ready", TEXT("bus_%s_ready", name));
}

const char *core_connect_stream(struct core *core, struct core_bus *bus) {
    const char *layout = lay_out_beat(core, bus), *name = bus->name, *port = TEXT("m_axi_%s", name);
    EMIT("\n  logic bus_%1$s_busy;\n  logic [31:0] bus_%1$s_moved;\n", name);
    const char *type = bus->fields.count > 1 ? "void" : type_of(core, bus->beat_bytes);
    const char *address = core_add_argument(core, name, TEXT("%s*", type), LINK_POINTER_BYTES, port, NULL);
    core->kernel->arguments.items[core->kernel->arguments.count - 1].never_written = !bus->is_master;
    const char *count = core_add_argument(core, TEXT("%s_beats", name), "uint", WEFT_WORD_BYTES, NULL,
                                          TEXT("bus_%s_moved", name));
    uint32_t offset = core->kernel->arguments.items[core->kernel->arguments.count - 1].offset;
    const char *shared =
        TEXT(".clk_i(ap_clk), .rst_i(rst), .start_i(start), .address_i(%1$s), .count_i(%2$s),\n"
             "      .busy_o(bus_%3$s_busy), .moved_o(bus_%3$s_moved)",
             address, count, name);
    (bus->is_master ? emit_sink : emit_source)(core, bus, port, shared);
    return TEXT("%s stream; %s; register 0x%x counts the beats that moved%s",
                bus->is_master ? "output" : "input", layout, offset, unused_signals(core, bus));
}
