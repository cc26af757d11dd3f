/* Finds a core's buses by the names of its pins. A name is a row of words: the bus's, and then the signal's,
   which may be one word or several, as in awaddr, aw_addr and aw_payload_addr. */
#include "linker/core/parts.h"

#include <ctype.h>

#define PAYLOAD_WORDS "payload bits fragment"

struct standard_signal {
    const char *names; /* its own, and then others that it goes by */
    bool from_master;
};

/* clang-format off */
#define ADDRESS_CHANNEL(a) \
    {a "valid", true}, {a "ready", false}, {a "addr", true}, {a "len", true}, {a "size", true}, {a "burst", true}, \
    {a "id", true}, {a "lock", true}, {a "cache", true}, {a "prot", true}, {a "qos", true}, {a "region", true}, \
    {a "user", true}

static const struct {
    const char *keys; /* signals of which one shows that there is such a bus */
    struct standard_signal signals[48];
} standards[BUS_KINDS] = {
    [BUS_AXI] = {"awvalid arvalid", {
        ADDRESS_CHANNEL("aw"), ADDRESS_CHANNEL("ar"),
        {"wvalid", true}, {"wready", false}, {"wdata", true}, {"wstrb", true}, {"wlast", true}, {"wid", true},
        {"wuser", true}, {"bvalid", false}, {"bready", true}, {"bresp", false}, {"bid", false}, {"buser", false},
        {"rvalid", false}, {"rready", true}, {"rdata", false}, {"rresp", false}, {"rlast", false}, {"rid", false},
        {"ruser", false}}},
    [BUS_APB] = {"penable", {
        {"penable", true}, {"psel", true}, {"pwrite", true}, {"paddr", true}, {"pwdata", true}, {"pstrb", true},
        {"pprot", true}, {"prdata", false}, {"pready", false}, {"pslverr pslverror", false}}},
    [BUS_WISHBONE] = {"stb", {
        {"stb", true}, {"cyc", true}, {"we", true}, {"address adr addr", true}, {"writedata dat data datw datmosi wdata", true}, {"sel", true}, {"cti", true},
        {"bte", true}, {"lock", true}, {"readdata dat data datr datmiso rdata", false}, {"ack", false},
        {"err", false}, {"rty", false}, {"stall", false}}},
    [BUS_AVALON] = {"address", {
        {"address", true}, {"chipselect cs", true}, {"read", true},
        {"write we", true}, {"writedata", true}, {"byteenable", true}, {"burstcount", true},
        {"readdata", false}, {"readdatavalid", false}, {"waitrequest", false}}},
    [BUS_STREAM] = {"valid", {
        {"valid tvalid vld", true}, {"ready tready rdy", false}, {"last tlast endofpacket eop", true},
        {"first startofpacket sop", true}, {"tkeep keep", true}, {"tstrb", true}, {"tuser", true}, {"tid", true},
        {"tdest", true}, {"empty", true}}},
};
/* clang-format on */

const char *const core_bus_nouns[BUS_KINDS] = {"AXI", "APB", "Wishbone", "Avalon", "stream"};

static bool is_word(const char *word, const char *words) {
    return link_is_among(link_name_of(word), words, strncmp);
}

/* Leaves out the words that only give a pin's direction. Amaranth's i__valid is the valid of a stream i. */
static void find_words(struct core *core, struct core_pin *pin) {
    char *name = TEXT("%s", pin->alias);
    for (char *next = name; *next; next++)
        *next = (char)tolower((unsigned char)*next);
    link_strings words = link_split(core->linker, name, "_");
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        bool is_first = !i && words.count > 1, is_last = i && i == words.count - 1;
        pin->is_payload |= is_word(word, PAYLOAD_WORDS);
        if (*word && !is_word(word, PAYLOAD_WORDS) &&
            !(is_first && *words.items[1] && is_word(word, "io i o")) &&
            !(is_last && is_word(word, "i o in out")))
            *LINK_APPEND(core->linker, pin->words) = word;
    }
}

static const char *joined(const struct core *core, link_strings words, size_t first, size_t end,
                          const char *between) {
    const char *text = "";
    for (size_t i = first; i < end; i++)
        text = TEXT("%s%s%s", text, i > first ? between : "", words.items[i]);
    return text;
}

static bool starts_with(const struct core_pin *pin, link_strings prefix) {
    for (size_t i = 0; i < prefix.count; i++)
        if (i == pin->words.count || strcmp(pin->words.items[i], prefix.items[i]) != 0)
            return false;
    return true;
}

const struct core_signal *core_signal(const struct core_bus *bus, const char *name) {
    WEFT_EACH(signal, bus->signals)
        if (!strcmp(signal->name, name))
            return signal;
    return NULL;
}

uint32_t core_bits(const struct core_bus *bus, const char *name) {
    const struct core_signal *signal = core_signal(bus, name);
    return signal ? signal->bits : 0;
}

static const char *own_name(const struct core *core, const struct standard_signal *signal) {
    return TEXT("%.*s", (int)strcspn(signal->names, " "), signal->names);
}

static void gather_signals(struct core *core, struct core_bus *bus, link_strings prefix) {
    WEFT_EACH(pin, core->pins) {
        if (pin->use != PIN_FREE || !starts_with(pin, prefix))
            continue;
        const char *rest = joined(core, pin->words, prefix.count, pin->words.count, "");
        for (const struct standard_signal *signal = standards[bus->kind].signals; signal->names; signal++) {
            if (!is_word(rest, signal->names) ||
                pin->pin->is_output != (signal->from_master == bus->is_master) ||
                core_signal(bus, own_name(core, signal)))
                continue;
            *LINK_APPEND(core->linker, bus->signals) =
                (struct core_signal){.name = own_name(core, signal), .pin = pin, .bits = pin->pin->bits};
            break;
        }
    }
}

/* A strobe or an address alone does not make a bus. */
static bool is_whole(const struct core_bus *bus) {
    bool has_data = core_signal(bus, "writedata") || core_signal(bus, "readdata");
    return bus->kind == BUS_WISHBONE ? has_data && core_signal(bus, "ack")
           : bus->kind == BUS_AVALON ? has_data
                                     : true;
}

typedef WEFT_VECTOR(link_strings) prefix_list;

/* The longest name of a signal counts, so that aw_valid is not a stream's. */
static void find_bus_at(struct core *core, enum core_bus_kind kind, const struct core_pin *pin,
                        prefix_list *prefixes) {
    for (size_t length = 0; length < pin->words.count && pin->use == PIN_FREE; length++) {
        const char *rest = joined(core, pin->words, length, pin->words.count, "");
        const struct standard_signal *key = standards[kind].signals;
        while (key->names && !is_word(rest, key->names))
            key++;
        if (!key->names || !is_word(own_name(core, key), standards[kind].keys))
            continue;
        link_strings prefix = {pin->words.items, length, length};
        struct core_bus bus = {
            .name = joined(core, prefix, 0, length, "_"), .kind = kind, .is_master = pin->pin->is_output};
        gather_signals(core, &bus, prefix);
        if (!is_whole(&bus))
            return;
        WEFT_EACH(signal, bus.signals)
            core->pins.items[signal->pin - core->pins.items].use = PIN_TAKEN;
        *LINK_APPEND(core->linker, core->buses) = bus;
        *LINK_APPEND(core->linker, *prefixes) = prefix;
    }
}

/* A pin goes to the stream with the longest name that it starts with. One with no name takes only what is
 * plainly data. */
static void give_to_stream(struct core *core, struct core_pin *pin, prefix_list prefixes) {
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < core->buses.count; i++) {
        const struct core_bus *bus = &core->buses.items[i];
        link_strings prefix = prefixes.items[i];
        bool is_data = pin->is_payload || pin->use == PIN_FIELD ||
                       is_word(joined(core, pin->words, 0, pin->words.count, ""), "data tdata din dout");
        if (bus->kind == BUS_STREAM && bus->is_master == pin->pin->is_output && starts_with(pin, prefix) &&
            (prefix.count || is_data) && (best == SIZE_MAX || prefix.count > prefixes.items[best].count))
            best = i;
    }
    if (best == SIZE_MAX && pin->use == PIN_FIELD)
        link_fail(core->linker,
                  "core %s: %s is to be a field, but its name starts with no stream's that goes its way",
                  core->kernel->name, pin->pin->name);
    if (best == SIZE_MAX)
        return;
    const char *name = joined(core, pin->words, prefixes.items[best].count, pin->words.count, "_");
    *LINK_APPEND(core->linker, core->buses.items[best].fields) =
        (struct core_signal){.name = *name ? name : "data", .pin = pin, .bits = pin->pin->bits};
    pin->use = PIN_TAKEN;
}

static core_signals share_of(struct core *core, core_signals signals, uint32_t index, uint32_t count) {
    core_signals share = {0};
    WEFT_EACH(signal, signals) {
        if (signal->bits % count)
            link_fail(core->linker, "core %s: the %u bits of %s cannot be shared among %u streams",
                      core->kernel->name, signal->bits, signal->pin->pin->name, count);
        struct core_signal *part = LINK_APPEND(core->linker, share);
        *part = *signal;
        part->bits /= count;
        part->low = index * part->bits;
    }
    return share;
}

static const char *distinct_name(const struct core *core, const struct core_bus *bus) {
    const char *role =
        bus->kind == BUS_STREAM ? (bus->is_master ? "out" : "in") : (bus->is_master ? "memory" : "registers");
    WEFT_EACH(other, core->buses)
        if (other != bus && *bus->name && !strcmp(other->name, bus->name))
            return TEXT("%s_%s", bus->name, role);
    return *bus->name ? bus->name : role;
}

/* Puts the buses in the order of their pins. A valid of several bits is that of several streams, side by
 * side. */
static void settle_buses(struct core *core) {
    __typeof__(core->buses) settled = {0};
    WEFT_EACH(pin, core->pins) {
        WEFT_EACH(bus, core->buses) {
            if (bus->signals.items[0].pin != pin)
                continue;
            uint32_t count = bus->kind == BUS_STREAM ? core_bits(bus, "valid") : 1;
            if (core_bits(bus, "awvalid") > 1 || core_bits(bus, "arvalid") > 1)
                link_fail(core->linker,
                          "core %s: %s holds several AXI buses side by side; give each its own pins",
                          core->kernel->name, bus->name);
            for (uint32_t i = 0; i < count; i++) {
                struct core_bus *part = LINK_APPEND(core->linker, settled);
                *part = *bus;
                part->name = count > 1 ? TEXT("%s%u", distinct_name(core, bus), i) : distinct_name(core, bus);
                part->signals = share_of(core, bus->signals, i, count);
                part->fields = share_of(core, bus->fields, i, count);
            }
        }
    }
    core->buses = settled;
}

static void find_role(struct core *core, struct core_pin *pin) {
    struct link_pin named = *pin->pin;
    named.name = pin->alias;
    enum link_role role = pin->use == PIN_FREE ? link_role_of(core->linker, &named) : LINK_NO_ROLE;
    if (pin->use == PIN_FREE && named.is_output && named.bits == 1 && pin->words.count == 1 &&
        !strcmp(pin->words.items[0], "int"))
        role = LINK_INTERRUPT;
    if (role == LINK_NO_ROLE)
        return;
    pin->use = role == LINK_INTERRUPT ? PIN_INTERRUPT : PIN_TAKEN;
    pin->value = role == LINK_CLOCK       ? "ap_clk"
                 : role == LINK_RESET     ? "rst"
                 : role == LINK_LOW_RESET ? "!rst"
                                          : NULL;
}

/* So in_clk and in_rst_n are no fields of the stream `in`, but in_reset_sum is one. */
static bool ends_in_role(struct core *core, const struct core_pin *pin) {
    size_t count = pin->words.count;
    while (count > 1 && strlen(pin->words.items[count - 1]) <= strlen("ni"))
        count--;
    struct link_pin last = *pin->pin;
    last.name = count ? pin->words.items[count - 1] : "";
    return link_role_of(core->linker, &last) != LINK_NO_ROLE;
}

void core_find_buses(struct core *core) {
    prefix_list prefixes = {0};
    WEFT_EACH(pin, core->pins) {
        find_words(core, pin);
        if (ends_in_role(core, pin))
            find_role(core, pin);
    }
    for (enum core_bus_kind kind = 0; kind < BUS_KINDS; kind++)
        WEFT_EACH(pin, core->pins)
            find_bus_at(core, kind, pin, &prefixes);
    WEFT_EACH(pin, core->pins)
        if (pin->use == PIN_FREE || pin->use == PIN_FIELD)
            give_to_stream(core, pin, prefixes);
    WEFT_EACH(pin, core->pins)
        find_role(core, pin);
    settle_buses(core);
}
