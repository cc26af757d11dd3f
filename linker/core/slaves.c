/* Connects a core's slave to the kernel's control port, through weft_core_slave_bridge. */
#include "linker/core/parts.h"

#include <sys/param.h>

/* What the bridge's inputs are on a bus. */
struct handshake {
    const char *address_taken, *data_taken, *responds, *refuses, *data;
};

struct slave {
    struct core *core;
    const struct core_bus *bus;
    const char *busy, *is_first, *asks, *offers,
        *offset; /* the bridge's outputs, and the address within the slave */
};

#define READ(name, absent) core_read(slave->core, slave->bus, name, absent)
#define DRIVE(name, ...)                                                                                     \
    core_drive(slave->core, slave->bus, name, link_format(slave->core->linker, __VA_ARGS__))

static struct handshake connect_axi(const struct slave *slave) {
    struct core *core = slave->core;
    static const char *const constants[][2] = {{"len", "0"},    {"size", "2"},  {"burst", "1"}, {"id", "0"},
                                               {"lock", "0"},   {"cache", "0"}, {"prot", "0"},  {"qos", "0"},
                                               {"region", "0"}, {"user", "0"}};
    for (size_t i = 0; i < WEFT_COUNT(constants); i++) {
        DRIVE(TEXT("aw%s", constants[i][0]), "%s", constants[i][1]);
        DRIVE(TEXT("ar%s", constants[i][0]), "%s", constants[i][1]);
    }
    DRIVE("awvalid", "%s && access.writes", slave->asks);
    DRIVE("arvalid", "%s && !access.writes", slave->asks);
    DRIVE("awaddr", "%s", slave->offset);
    DRIVE("araddr", "%s", slave->offset);
    DRIVE("wvalid", "%s", slave->offers);
    DRIVE("wdata", "bus_%s_data", slave->bus->name);
    DRIVE("wstrb", "bus_%s_strobes", slave->bus->name);
    DRIVE("wlast", "1");
    DRIVE("wid", "0");
    DRIVE("wuser", "0");
    DRIVE("bready", "1");
    DRIVE("rready", "1");
    /* A slave with only one side refuses the other. */
    return (struct handshake){
        TEXT("access.writes ? %s : %s", READ("awready", "1'b1"), READ("arready", "1'b1")),
        READ("wready", "1'b1"),
        TEXT("access.writes ? %s : %s", READ("bvalid", "1'b1"), READ("rvalid", "1'b1")),
        TEXT("access.writes ? %s > 1 : %s > 1", READ("bresp", core_signal(slave->bus, "awvalid") ? "0" : "2"),
             READ("rresp", core_signal(slave->bus, "arvalid") ? "0" : "2")),
        READ("rdata", "'0")};
}

static struct handshake connect_apb(const struct slave *slave) {
    struct core *core = slave->core;
    DRIVE("psel", "%s", slave->busy);
    DRIVE("penable", "%s && !%s", slave->busy, slave->is_first);
    DRIVE("pwrite", "access.writes");
    DRIVE("paddr", "%s", slave->offset);
    DRIVE("pwdata", "bus_%s_data", slave->bus->name);
    DRIVE("pstrb", "access.writes ? bus_%s_strobes : '0", slave->bus->name);
    DRIVE("pprot", "0");
    return (struct handshake){"1'b0", "1'b0", TEXT("!%s && %s", slave->is_first, READ("pready", "1'b1")),
                              READ("pslverr", "1'b0"), READ("prdata", "'0")};
}

static void drive_address_and_data(const struct slave *slave, const char *strobes) {
    DRIVE("address", "%s", slave->offset);
    DRIVE("writedata", "bus_%s_data", slave->bus->name);
    DRIVE(strobes, "bus_%s_strobes", slave->bus->name);
}

/* A classic cycle holds its strobe until the response, and a pipelined one until the stall ends. */
static struct handshake connect_wishbone(const struct slave *slave) {
    struct core *core = slave->core;
    drive_address_and_data(slave, "sel");
    DRIVE("cyc", "%s", slave->busy);
    DRIVE("stb", "%s", slave->asks);
    DRIVE("we", "access.writes");
    DRIVE("cti", "0");
    DRIVE("bte", "0");
    DRIVE("lock", "0");
    const char *refuses = TEXT("%s || %s", READ("err", "1'b0"), READ("rty", "1'b0"));
    return (struct handshake){TEXT("!%s", READ("stall", "1'b1")), "1'b0",
                              TEXT("%s || %s", READ("ack", NULL), refuses), refuses, READ("readdata", "'0")};
}

/* With no pin that times it, a read lasts two cycles, which suits data that is registered and data that is
 * not. */
static struct handshake connect_avalon(const struct slave *slave) {
    struct core *core = slave->core;
    drive_address_and_data(slave, "byteenable");
    DRIVE("chipselect", "%s", slave->asks);
    DRIVE("read", "%s && !access.writes", slave->asks);
    DRIVE("write", "%s && access.writes", slave->asks);
    DRIVE("burstcount", "1");
    const char *waits =
        core_signal(slave->bus, "readdatavalid") ? "1'b0" : TEXT("(%s && !access.writes)", slave->is_first);
    const char *taken = TEXT("!%s", READ("waitrequest", waits));
    return (struct handshake){taken, "1'b0",
                              TEXT("access.writes ? %s : %s", taken, READ("readdatavalid", taken)), "1'b0",
                              READ("readdata", "'0")};
}

const char *core_connect_slave(struct core *core, struct core_bus *bus) {
    static struct handshake (*const connect[BUS_KINDS])(const struct slave *) = {
        connect_axi, connect_apb, connect_wishbone, connect_avalon};
    const char *name = bus->name;
    uint32_t bits = core_data_bits(bus), lanes = MAX(bits / 32, 1);
    if (!bits || (bits > 32 && __builtin_popcount(bits) != 1))
        link_fail(core->linker,
                  "core %s: its slave %s has %u data bits, but must have up to 32, or a power of two",
                  core->kernel->name, name, bits);
    struct slave slave = {core,
                          bus,
                          TEXT("bus_%s_busy", name),
                          TEXT("bus_%s_is_first", name),
                          TEXT("bus_%s_asks", name),
                          TEXT("bus_%s_offers", name),
                          TEXT("((access.offset - 32'h%x) >> %u)", bus->base, core_address_shift(bus))};
    EMIT("  logic %s, %s, %s, %s;\n", slave.busy, slave.is_first, slave.asks, slave.offers);
    EMIT("  logic [%2$u:0] bus_%1$s_data;\n  logic [%3$u:0] bus_%1$s_strobes;\n  answer_t bus_%1$s_answer;\n",
         name, 32 * lanes - 1, 4 * lanes - 1);
    struct handshake handshake = connect[bus->kind](&slave);
    EMIT("  weft_core_slave_bridge #(.Bits(%2$u)) bridge_%1$s (\n"
         "      .clk_i(ap_clk), .rst_i(rst), .selected_i(bus_%1$s_selected), .access_i(access), "
         ".answer_o(bus_%1$s_answer),\n"
         "      .busy_o(bus_%1$s_busy), .is_first_o(bus_%1$s_is_first), .address_valid_o(bus_%1$s_asks),\n"
         "      .data_valid_o(bus_%1$s_offers), .data_o(bus_%1$s_data), .strobes_o(bus_%1$s_strobes),\n"
         "      .address_taken_i(%3$s), .data_taken_i(%4$s),\n      .responds_i(%5$s),\n      "
         ".refuses_i(%6$s), .data_i(%7$s)\n  );\n",
         name, bits, handshake.address_taken, handshake.data_taken, handshake.responds, handshake.refuses,
         handshake.data);
    uint32_t shift = core_address_shift(bus);
    return TEXT("%s slave; its registers start at offset 0x%x%s", core_bus_nouns[bus->kind], bus->base,
                shift ? TEXT(", with its address N at %u * N from there", 1U << shift)
                      : ", and its addresses count bytes");
}
