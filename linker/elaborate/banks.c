/* Puts the kernels' masters on the banks that v++'s `sp` settings name, gives each bank in use a channel to
   memory, and says which ports their channel will throttle. */
#include "linker/elaborate/elaborate.h"
#include "linker/elaborate/settings.h"

#include <ctype.h>
#include <sys/param.h>

enum {
    CHANNEL_BITS = 8 * WEFT_LIMIT_LINE_BYTES,
    MOST_CHANNELS = 64,
    MOST_INDEX = 1023,
    MOST_NAMED_PORTS = 4, /* in a note */
};

/* KIND, KIND[FIRST] or KIND[FIRST:LAST]. One memory of such a range has `first` and `last` equal. */
struct range {
    const char *kind;
    uint32_t first, last;
    bool has_index;
};

/* What follows the bracket picks a port of the HBM's switch, or a core before it, and changes no result. */
static struct range parse_range(struct linker *linker, const char *text) {
    size_t length = strcspn(text, "[");
    char *kind = link_trim(linker, link_format(linker, "%.*s", (int)length, text));
    const char *end = strchr(text, ']'), *what = link_format(linker, "an index in the bank %.100s", text);
    for (char *letter = kind; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    if (!link_is_identifier(kind) || (text[length] && (!end || (end[1] && end[1] != '.'))))
        link_fail(linker, "\"%.100s\" is no bank's name, such as DDR[1], HBM[0:3], PLRAM[0] or HOST[0]",
                  text);
    struct range range = {.kind = kind, .has_index = text[length]};
    if (range.has_index) {
        link_strings ends = link_split(
            linker, link_format(linker, "%.*s", (int)(end - text - length - 1), text + length + 1), ":");
        range.first = link_number(linker, ends.items[0], what);
        range.last = link_number(linker, ends.items[ends.count - 1], what);
        if (ends.count > 2 || range.first > range.last || range.last > MOST_INDEX)
            link_fail(linker, "the bank %.100s must have one index, or a rising range, up to %d", text,
                      MOST_INDEX);
    } else if (link_starts_with(kind, "BANK") && isdigit((unsigned char)kind[strlen("BANK")])) {
        uint32_t index = link_number(linker, kind + strlen("BANK"), what);
        return parse_range(linker, link_format(linker, "DDR[%u]", index));
    }
    return range;
}

static const char *name_of(struct linker *linker, struct range range) {
    if (!range.has_index)
        return range.kind;
    return link_format(linker, range.first == range.last ? "%s[%u]" : "%s[%u:%u]", range.kind, range.first,
                       range.last);
}

static uint32_t bank_named(struct linker *linker, struct link_wiring *wiring, const char *text) {
    const char *name = name_of(linker, parse_range(linker, text));
    for (uint32_t bank = 0; bank < wiring->banks.count; bank++)
        if (!strcmp(wiring->banks.items[bank].name, name))
            return bank;
    if (wiring->banks.count == WEFT_DEVICE_IMAGE_MOST_BANKS)
        link_fail(linker, "an image names at most %d banks", WEFT_DEVICE_IMAGE_MOST_BANKS);
    LINK_APPEND(linker, wiring->banks)->name = name;
    return (uint32_t)wiring->banks.count - 1;
}

static uint32_t *unnamed_banks(struct linker *linker, size_t count) {
    return memset(link_allocate(linker, count * sizeof(uint32_t) + 1), UINT8_MAX, count * sizeof(uint32_t));
}

/* INSTANCE.NAME:BANK, where the name is an argument's or a master's. A master that reaches several banks has
   the bandwidth of the first. */
static void add_connection(struct linker *linker, struct link_design *design, const char *value) {
    struct link_wiring *wiring = &design->wiring;
    size_t length = strcspn(value, ":");
    link_strings names = link_split(linker, link_format(linker, "%.*s", (int)length, value), ".");
    if (names.count != 2 || !value[length])
        link_fail(linker, "sp=%.100s: expected INSTANCE.ARGUMENT:BANK or INSTANCE.PORT:BANK", value);
    size_t slot = link_find_slot(linker, design, names.items[0], "a bank is connected to");
    const struct link_kernel *kernel = link_kernel_in(design, slot);
    uint32_t bank = bank_named(linker, wiring, value + length + 1);
    const char *master = names.items[1];
    for (size_t i = 0; i < kernel->arguments.count; i++) {
        const struct link_argument *argument = &kernel->arguments.items[i];
        if (!link_is_buffer(argument) || strcmp(argument->name, names.items[1]) != 0)
            continue;
        uint32_t port = link_port_of(kernel, argument);
        if (port == WEFT_NO_PORT)
            link_fail(linker,
                      "sp=%.100s: nothing says which master argument %s is on; name that master in its place",
                      value, argument->name);
        master = kernel->ports.items[port].name;
        if (wiring->argument_banks[slot][i] == WEFT_NO_BANK)
            wiring->argument_banks[slot][i] = bank;
    }
    bool found = false;
    for (size_t i = 0; i < kernel->ports.count; i++) {
        if (!link_is_master(&kernel->ports.items[i]) || strcasecmp(kernel->ports.items[i].name, master) != 0)
            continue;
        found = true;
        if (wiring->port_banks[slot][i] == WEFT_NO_BANK)
            wiring->port_banks[slot][i] = bank;
    }
    if (!found)
        link_fail(linker, "sp=%.100s: kernel %s has no buffer argument and no AXI master of that name", value,
                  kernel->name);
}

static void fill_in_banks(struct link_design *design, size_t slot) {
    const struct link_kernel *kernel = link_kernel_in(design, slot);
    uint32_t *ports = design->wiring.port_banks[slot], *arguments = design->wiring.argument_banks[slot];
    for (size_t i = 0; i < kernel->ports.count; i++)
        ports[i] = ports[i] == WEFT_NO_BANK ? 0 : ports[i];
    for (size_t i = 0; i < kernel->arguments.count; i++) {
        uint32_t port = link_port_of(kernel, &kernel->arguments.items[i]);
        if (arguments[i] == WEFT_NO_BANK)
            arguments[i] = port == WEFT_NO_PORT ? 0 : ports[port];
    }
}

static void read_connections(struct linker *linker, struct link_design *design) {
    struct link_wiring *wiring = &design->wiring;
    bank_named(linker, wiring, WEFT_DEFAULT_BANK);
    wiring->has_one_channel = linker->request->card_folder;
    for (size_t slot = 0; slot < design->slots.count; slot++) {
        wiring->port_banks[slot] = unnamed_banks(linker, link_kernel_in(design, slot)->ports.count);
        wiring->argument_banks[slot] = unnamed_banks(linker, link_kernel_in(design, slot)->arguments.count);
    }
    link_strings values = link_settings(linker, design, "connectivity", "sp");
    WEFT_EACH(value, values)
        add_connection(linker, design, *value);
    for (size_t slot = 0; slot < design->slots.count; slot++)
        fill_in_banks(design, slot);
}

/* One memory, and the ports on it. */
struct channel {
    const char *name;
    uint32_t bits[LINK_PORT_KINDS]; /* of data, for each direction */
    link_strings masters;
};
typedef WEFT_VECTOR(struct channel) channels;

static struct channel *find_channel(const channels *all, const char *name) {
    WEFT_EACH(channel, *all)
        if (!strcmp(channel->name, name))
            return channel;
    return NULL;
}

/* A master that reaches a range gets the memory in it that has the fewest others. */
static struct channel *choose_channel(struct linker *linker, channels *all, struct range range) {
    struct channel *best = NULL;
    for (uint32_t index = range.first; index <= range.last; index++) {
        const char *name = name_of(linker, (struct range){range.kind, index, index, range.has_index});
        struct channel *channel = find_channel(all, name);
        if (!channel) {
            if (all->count == MOST_CHANNELS)
                link_fail(linker, "the masters of an image can be on at most %d banks", MOST_CHANNELS);
            LINK_APPEND(linker, *all)->name = name;
            return &all->items[all->count - 1];
        }
        best = !best || channel->masters.count < best->masters.count ? channel : best;
    }
    return best;
}

/* Atomics execute in the device, and a kernel's reads must see them. */
static bool needs_device(const struct link_design *design, size_t slot) {
    return design->wiring.has_one_channel || link_has_port(link_kernel_in(design, slot), LINK_ATOMIC);
}

static void place_master(struct linker *linker, struct link_design *design, channels *all, size_t slot,
                         const char *name, struct range range) {
    const struct link_kernel *kernel = link_kernel_in(design, slot);
    struct channel *channel = choose_channel(linker, all, range);
    assert(channel);
    *LINK_APPEND(linker, channel->masters) =
        link_format(linker, "%s.%s", design->slots.items[slot].name, name);
    for (size_t i = 0; i < kernel->ports.count; i++) {
        const struct link_port *port = &kernel->ports.items[i];
        if (!link_is_master(port) || strcasecmp(port->name, name) != 0)
            continue;
        design->wiring.port_channels[slot][i] = (uint32_t)(channel - all->items);
        /* A pipeline's ports are Weft's choice. */
        channel->bits[port->kind] += kernel->is_pipeline ? 0 : link_port_data_bits(port);
    }
}

/* The default bank comes first, to be the device's channel, and ranges last, to fill the gaps. */
enum turn {
    DEFAULT_BANK,
    SINGLE_BANKS,
    RANGES,
};

static void place_masters(struct linker *linker, struct link_design *design, channels *all, enum turn turn) {
    const struct link_wiring *wiring = &design->wiring;
    for (size_t slot = 0; slot < design->slots.count; slot++) {
        const struct link_kernel *kernel = link_kernel_in(design, slot);
        for (size_t i = 0; i < kernel->ports.count; i++) {
            if (!link_is_master(&kernel->ports.items[i]) || wiring->port_channels[slot][i] != WEFT_NO_BANK)
                continue;
            uint32_t bank = needs_device(design, slot) ? 0 : wiring->port_banks[slot][i];
            struct range range = parse_range(linker, wiring->banks.items[bank].name);
            if (turn == (!bank ? DEFAULT_BANK : range.first == range.last ? SINGLE_BANKS : RANGES))
                place_master(linker, design, all, slot, kernel->ports.items[i].name, range);
        }
    }
}

static const char *list_masters(struct linker *linker, link_strings masters) {
    const char *list = masters.items[0];
    size_t named = masters.count <= MOST_NAMED_PORTS + 1 ? masters.count : MOST_NAMED_PORTS;
    for (size_t i = 1; i < named; i++)
        list = link_format(linker, "%s%s%s", list, i + 1 == masters.count ? " and " : ", ", masters.items[i]);
    return named == masters.count ? list
                                  : link_format(linker, "%s and %zu more", list, masters.count - named);
}

static uint32_t demand_on(const struct channel *channel) {
    return MAX(channel->bits[LINK_READ], channel->bits[LINK_WRITE]);
}

static void tell_of_throttling(struct linker *linker, const struct link_design *design, const channels *all) {
    link_strings lone = {0};
    WEFT_EACH(channel, *all) {
        if (demand_on(channel) <= CHANNEL_BITS)
            continue;
        if (channel->masters.count == 1)
            *LINK_APPEND(linker, lone) = link_format(linker, "%s (%u bits, on %s)", channel->masters.items[0],
                                                     demand_on(channel), channel->name);
        else
            link_note(linker,
                      "%s are throttled when they work at once: they are %u bits wide together, and share "
                      "%s, which moves %d bits a cycle each way",
                      list_masters(linker, channel->masters), demand_on(channel), channel->name,
                      CHANNEL_BITS);
    }
    if (lone.count)
        link_note(linker, "%s %s throttled: a bank moves %d bits a cycle each way",
                  list_masters(linker, lone), lone.count == 1 ? "is" : "are", CHANNEL_BITS);
    if (design->wiring.has_one_channel && design->wiring.banks.count > 1)
        link_note(linker,
                  "a card has one way to memory, so with --card all banks share that of " WEFT_DEFAULT_BANK);
}

void link_connect_banks(struct linker *linker, struct link_design *design) {
    struct link_wiring *wiring = &design->wiring;
    channels all = {0};
    if (!design->is_relinked)
        read_connections(linker, design);
    for (size_t slot = 0; slot < design->slots.count; slot++)
        wiring->port_channels[slot] = unnamed_banks(linker, link_kernel_in(design, slot)->ports.count);
    for (enum turn turn = DEFAULT_BANK; turn <= RANGES; turn++)
        place_masters(linker, design, &all, turn);
    for (size_t slot = 0; slot < design->slots.count; slot++)
        for (size_t i = 0; i < link_kernel_in(design, slot)->ports.count; i++)
            if (wiring->port_channels[slot][i] == WEFT_NO_BANK)
                wiring->port_channels[slot][i] = 0;
    wiring->channels = MAX((uint32_t)all.count, 1);
    if (!design->is_relinked)
        tell_of_throttling(linker, design, &all);
}
