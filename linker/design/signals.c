/* The table of signals. Defaults are AXI's, and DataBits is the port's width. */
#include "linker/design/signals.h"

/* clang-format off */
#define OUTPUT(name, bits) {name, LINK_FROM_KERNEL, bits, true, NULL}
#define OUTPUT_OR(name, bits, value) {name, LINK_FROM_KERNEL, bits, false, value}
#define INPUT(name, bits) {name, LINK_TO_KERNEL, bits, true, NULL}
#define INPUT_IF_ANY(name, bits) {name, LINK_TO_KERNEL, bits, false, NULL}
#define IGNORED(name) {name, LINK_IGNORED, 0, false, NULL}
#define TIED(name, value) {name, LINK_CONSTANT_INPUT, 0, false, value}

#define ADDRESS_CHANNEL(a) \
    OUTPUT(a "valid", 1), INPUT(a "ready", 1), OUTPUT(a "addr", 64), OUTPUT_OR(a "len", 8, "'0"), \
    OUTPUT_OR(a "size", 3, "3'($clog2(DataBits / 8))"), OUTPUT_OR(a "burst", 2, "2'b01"), \
    OUTPUT_OR(a "id", LINK_ID, "'0"), IGNORED(a "lock"), IGNORED(a "cache"), IGNORED(a "prot"), \
    IGNORED(a "qos"), IGNORED(a "region"), IGNORED(a "user")

const struct link_signal link_signals[LINK_PORT_KINDS][LINK_MOST_SIGNALS] = {
    [LINK_CONTROL] = {
        INPUT("awvalid", 1), OUTPUT("awready", 1), INPUT("awaddr", 32), TIED("awprot", "'0"),
        INPUT("wvalid", 1), OUTPUT("wready", 1), INPUT("wdata", LINK_DATA), TIED("wstrb", "'1"),
        OUTPUT("bvalid", 1), TIED("bready", "'1"), OUTPUT_OR("bresp", 2, "'0"),
        INPUT("arvalid", 1), OUTPUT("arready", 1), INPUT_IF_ANY("araddr", 32), TIED("arprot", "'0"),
        OUTPUT("rvalid", 1), TIED("rready", "'1"), OUTPUT("rdata", LINK_DATA), OUTPUT_OR("rresp", 2, "'0"),
    },
    [LINK_READ] = {
        ADDRESS_CHANNEL("ar"),
        INPUT("rvalid", 1), OUTPUT_OR("rready", 1, "'1"), INPUT("rdata", LINK_DATA), INPUT_IF_ANY("rlast", 1),
        INPUT_IF_ANY("rid", LINK_ID), TIED("rresp", "'0"), TIED("ruser", "'0"),
    },
    [LINK_WRITE] = {
        ADDRESS_CHANNEL("aw"),
        OUTPUT("wvalid", 1), INPUT("wready", 1), OUTPUT("wdata", LINK_DATA),
        OUTPUT_OR("wstrb", LINK_STROBES, "'1"), OUTPUT_OR("wlast", 1, "'0"), IGNORED("wid"), IGNORED("wuser"),
        INPUT_IF_ANY("bvalid", 1), OUTPUT_OR("bready", 1, "'1"), INPUT_IF_ANY("bid", LINK_ID),
        TIED("bresp", "'0"), TIED("buser", "'0"),
    },
    [LINK_ATOMIC] = {
        OUTPUT("req_op", 5), OUTPUT("req_valid", 1), INPUT("req_ready", 1), OUTPUT("req_addr", 64),
        OUTPUT("req_data", LINK_DATA), OUTPUT_OR("req_compare", LINK_DATA, "'0"),
        INPUT_IF_ANY("rsp_valid", 1), OUTPUT_OR("rsp_ready", 1, "'1"), INPUT_IF_ANY("rsp_data", LINK_DATA),
    },
    /* These two list the same signals in the same order, and the payload follows valid and ready. */
    [LINK_SENDER] = {
        OUTPUT("tvalid", 1), INPUT("tready", 1), OUTPUT("tdata", LINK_DATA),
        OUTPUT_OR("tkeep", 0, "'1"), OUTPUT_OR("tstrb", 0, "'1"), OUTPUT_OR("tlast", 0, "'0"),
        OUTPUT_OR("tuser", 0, "'0"), OUTPUT_OR("tid", 0, "'0"), OUTPUT_OR("tdest", 0, "'0"),
    },
    [LINK_RECEIVER] = {
        INPUT("tvalid", 1), OUTPUT_OR("tready", 1, "'1"), INPUT("tdata", LINK_DATA),
        INPUT_IF_ANY("tkeep", 0), INPUT_IF_ANY("tstrb", 0), INPUT_IF_ANY("tlast", 0),
        INPUT_IF_ANY("tuser", 0), INPUT_IF_ANY("tid", 0), INPUT_IF_ANY("tdest", 0),
    },
};
/* clang-format on */

const char *const link_port_nouns[LINK_PORT_KINDS] = {
    [LINK_CONTROL] = "control port", [LINK_READ] = "AXI master",      [LINK_WRITE] = "AXI master",
    [LINK_ATOMIC] = "atomic port",   [LINK_SENDER] = "output stream", [LINK_RECEIVER] = "input stream",
};

const struct link_pin *link_port_pin(const struct link_port *port, const char *signal) {
    for (size_t i = 0; link_signals[port->kind][i].name; i++)
        if (!strcmp(link_signals[port->kind][i].name, signal))
            return port->pins[i];
    return NULL;
}

uint32_t link_port_data_bits(const struct link_port *port) {
    size_t i = 0;
    while (link_signals[port->kind][i].bits != LINK_DATA)
        i++;
    assert(port->pins[i]); /* every kind of port requires its data */
    return port->pins[i]->bits;
}

#define CLOCK_WORDS "clk aclk pclk hclk clock"
#define RESET_WORDS "rst reset arst areset"
#define LOW_RESET_WORDS "rstn resetn arstn aresetn presetn hresetn nrst nreset rstb resetb"
#define LOW_WORDS "n ni b l low"

/* Whether any of the words between the underscores of the pin's name is in the list. */
static bool has_word(struct linker *linker, const struct link_pin *pin, const char *list) {
    link_strings words = link_split(linker, pin->name, "_0123456789");
    WEFT_EACH(word, words)
        if (link_is_among(link_name_of(*word), list, strncasecmp))
            return true;
    return false;
}

enum link_role link_role_of(struct linker *linker, const struct link_pin *pin) {
    if (pin->in_port || pin->bits != 1 || has_word(linker, pin, "en enable"))
        return LINK_NO_ROLE;
    if (pin->is_output)
        return has_word(linker, pin, "interrupt irq intr") ? LINK_INTERRUPT : LINK_NO_ROLE;
    bool is_reset = has_word(linker, pin, RESET_WORDS);
    if (has_word(linker, pin, LOW_RESET_WORDS) || (is_reset && has_word(linker, pin, LOW_WORDS)))
        return LINK_LOW_RESET;
    if (is_reset)
        return LINK_RESET;
    return has_word(linker, pin, CLOCK_WORDS) ? LINK_CLOCK : LINK_NO_ROLE;
}

const struct link_pin *link_interrupt_pin(struct linker *linker, link_pins pins) {
    const struct link_pin *found = NULL;
    WEFT_EACH(pin, pins)
        if (link_role_of(linker, pin) == LINK_INTERRUPT && (!found || !strcasecmp(pin->name, "interrupt")))
            found = pin;
    return found;
}

const char *link_domain_of(struct linker *linker, const char *pin) {
    const char *domain = "";
    link_strings words = link_split(linker, pin, "_");
    WEFT_EACH(word, words) {
        size_t letters = strcspn(*word, "0123456789");
        bool is_role =
            link_is_among((struct link_name){*word, letters},
                          CLOCK_WORDS " " RESET_WORDS " " LOW_RESET_WORDS " " LOW_WORDS " i", strncasecmp);
        domain = link_format(linker, "%s%s", domain, *word + (is_role ? letters : 0));
    }
    return domain;
}
