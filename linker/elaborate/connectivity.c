/* Gives each kernel its slots, and joins their streams, as v++'s `nk` and `stream_connect` settings say. */
#include "linker/elaborate/elaborate.h"
#include "linker/elaborate/settings.h"

#define SECTION "connectivity"

enum {
    LEAST_DEPTH = 14, /* fills the smallest queue that passes a beat a cycle */
    MOST_DEPTH = 1 << 20,
};

static void add_slot(struct linker *linker, struct link_design *design, size_t kernel, const char *name) {
    if (!link_is_kernel_name(name))
        link_fail(linker, "the instance name \"%.100s\" is not a plain identifier", name);
    WEFT_EACH(slot, design->slots)
        if (!strcmp(slot->name, name))
            link_fail(linker, "two instances are named %s; give each its own name with --instances or nk",
                      name);
    if (design->slots.count == WEFT_LIMIT_SLOTS)
        link_fail(linker, "an image holds at most %d instances of kernels", WEFT_LIMIT_SLOTS);
    static_assert(WEFT_LIMIT_SLOTS <= 32, "a group has a bit for each slot");
    uint32_t itself = UINT32_C(1) << design->slots.count;
    *LINK_APPEND(linker, design->slots) = (struct link_slot){name, kernel, itself};
}

/* KERNEL:COUNT[:NAME.NAME...] */
static void add_instances(struct linker *linker, struct link_design *design, const char *value) {
    link_strings parts = link_split(linker, value, ":");
    if (parts.count < 2 || parts.count > 3)
        link_fail(linker, "nk=%.100s: expected KERNEL:COUNT or KERNEL:COUNT:NAME.NAME...", value);
    assert(design->kernels.count);
    size_t kernel = 0;
    while (strcmp(design->kernels.items[kernel].name, parts.items[0]) != 0)
        if (++kernel == design->kernels.count)
            link_fail(linker, "nk=%.100s: there is no kernel of that name", value);
    uint32_t count =
        link_number(linker, parts.items[1], link_format(linker, "the count in nk=%.100s", value));
    link_strings names = {0};
    if (parts.count == 3)
        names = link_split(linker, link_erase(link_erase(link_trim(linker, parts.items[2]), "{"), "}"), ".,");
    if (!count || (names.count && names.count != count))
        link_fail(linker, "nk=%.100s: the count must be at least 1, and agree with the names", value);
    for (uint32_t i = 0; i < count; i++)
        add_slot(linker, design, kernel,
                 names.count ? names.items[i] : link_format(linker, "%s_%u", parts.items[0], i + 1));
}

/* INSTANCE.PORT, where the port may go by its argument's name. */
static struct weft_device_image_end find_end(struct linker *linker, const struct link_design *design,
                                             const char *text, enum link_port_kind kind) {
    link_strings parts = link_split(linker, text, ".");
    if (parts.count != 2)
        link_fail(linker, "a stream's end is \"%.100s\", but must be INSTANCE.PORT", text);
    struct weft_device_image_end end = {
        link_find_slot(linker, design, parts.items[0], "a stream is connected to"), 0};
    const struct link_kernel *kernel = link_kernel_in(design, end.slot);
    const char *name = parts.items[1];
    WEFT_EACH(argument, kernel->arguments)
        if (argument->space == LINK_STREAM && argument->port && !strcmp(argument->name, parts.items[1]))
            name = argument->port;
    for (; end.port < kernel->ports.count; end.port++)
        if (kernel->ports.items[end.port].kind == kind &&
            !strcasecmp(kernel->ports.items[end.port].name, name))
            return end;
    link_fail(linker, "cannot connect %.100s: kernel %s has no %s of that name", text, kernel->name,
              link_port_nouns[kind]);
}

static bool is_connected(const struct link_design *design, struct weft_device_image_end end) {
    WEFT_EACH(stream, design->streams)
        if (!memcmp(&stream->sender, &end, sizeof end) || !memcmp(&stream->receiver, &end, sizeof end))
            return true;
    return false;
}

static const struct link_port *port_at(const struct link_design *design, struct weft_device_image_end end) {
    return &link_kernel_in(design, end.slot)->ports.items[end.port];
}

static uint32_t data_bits_at(const struct link_design *design, struct weft_device_image_end end) {
    return link_port_data_bits(port_at(design, end));
}

/* A receiver may have more bits than it is sent, as those are zeros. An image that is linked again stays as
   it was. */
static void check_side_signals(struct linker *linker, const struct link_design *design,
                               const struct weft_device_image_stream *stream, const char *from,
                               const char *to) {
    static const char *const signals[] = {"tkeep", "tstrb", "tlast", "tuser", "tid", "tdest"};
    const char *dropped = "";
    for (size_t i = 0; i < WEFT_COUNT(signals); i++) {
        const struct link_pin *sent = link_port_pin(port_at(design, stream->sender), signals[i]);
        const struct link_pin *received = link_port_pin(port_at(design, stream->receiver), signals[i]);
        bool marks_bytes = !strcmp(signals[i], "tkeep") || !strcmp(signals[i], "tstrb");
        if (sent && received && !design->is_relinked &&
            (received->bits < sent->bits || (marks_bytes && received->bits != sent->bits)))
            link_fail(linker, "cannot connect %s, whose %s has %u bits, to %s, whose %s has %u", from,
                      signals[i], sent->bits, to, signals[i], received->bits);
        if (sent && !received)
            dropped = link_format(linker, "%s%s%s", dropped, *dropped ? ", " : "", signals[i]);
        if (received && !sent && !marks_bytes)
            link_warn(linker, "%s has no %s, so %s gets 0 there", from, signals[i], to);
    }
    if (*dropped)
        link_warn(linker, "%s has no pins for the %s of %s, which the stream drops", to, dropped, from);
}

/* SENDER:RECEIVER[:DEPTH] */
static void add_stream(struct linker *linker, struct link_design *design, const char *value) {
    link_strings parts = link_split(linker, value, ":");
    if (parts.count < 2 || parts.count > 3)
        link_fail(linker, "stream_connect=%.100s: expected INSTANCE.PORT:INSTANCE.PORT[:DEPTH]", value);
    struct weft_device_image_stream stream = {.sender =
                                                  find_end(linker, design, parts.items[0], LINK_SENDER)};
    stream.receiver = find_end(linker, design, parts.items[1], LINK_RECEIVER);
    stream.depth = parts.count == 3 ? link_number(linker, parts.items[2], "a stream's depth") : 0;
    if (stream.depth > MOST_DEPTH)
        link_fail(linker, "stream_connect=%.100s: the depth may be at most %d", value, MOST_DEPTH);
    stream.depth = stream.depth < LEAST_DEPTH ? LEAST_DEPTH : stream.depth;
    if (data_bits_at(design, stream.sender) != data_bits_at(design, stream.receiver))
        link_fail(linker, "cannot connect %s, which has %u data bits, to %s, which has %u", parts.items[0],
                  data_bits_at(design, stream.sender), parts.items[1], data_bits_at(design, stream.receiver));
    if (is_connected(design, stream.sender) || is_connected(design, stream.receiver))
        link_fail(linker, "%s is connected more than once",
                  parts.items[is_connected(design, stream.sender) ? 0 : 1]);
    check_side_signals(linker, design, &stream, parts.items[0], parts.items[1]);
    *LINK_APPEND(linker, design->streams) = stream;

    struct link_slot *slots = design->slots.items;
    uint32_t group = slots[stream.sender.slot].group | slots[stream.receiver.slot].group;
    for (size_t slot = 0; slot < design->slots.count; slot++)
        if (group >> slot & 1)
            slots[slot].group = group;
}

static void check_streams(struct linker *linker, const struct link_design *design, size_t slot) {
    const struct link_kernel *kernel = link_kernel_in(design, slot);
    for (size_t index = 0; index < kernel->ports.count; index++) {
        const struct link_port *port = &kernel->ports.items[index];
        if (link_is_stream(port) && !is_connected(design, (struct weft_device_image_end){slot, index}))
            link_fail(
                linker,
                "the %s %s.%s is not connected: use --connect, or stream_connect in a configuration file",
                link_port_nouns[port->kind], design->slots.items[slot].name, port->name);
    }
}

/* Most other settings steer only Vivado, the platform or a profiler. These few change the circuit. */
static void check_other_settings(struct linker *linker, const struct link_design *design) {
    link_strings values = link_settings(linker, design, SECTION, "connect");
    WEFT_EACH(value, values)
        link_fail(linker,
                  "connect=%.100s: only streams can join kernels here; use stream_connect, or join the pins "
                  "in a module of your own",
                  *value);
    values = link_settings(linker, design, "advanced", "param");
    WEFT_EACH(value, values)
        if (strcasestr(*value, "SysLink"))
            link_warn(linker,
                      "param=%.100s: that script is not run, so whatever it adds to the circuit is absent",
                      *value);
}

void link_connect(struct linker *linker, struct link_design *design) {
    check_other_settings(linker, design);
    link_strings values = link_settings(linker, design, SECTION, "nk");
    WEFT_EACH(value, values)
        add_instances(linker, design, *value);
    for (size_t kernel = 0; kernel < design->kernels.count; kernel++)
        if (!link_count_instances(design, kernel))
            add_slot(linker, design, kernel, link_format(linker, "%s_1", design->kernels.items[kernel].name));
    values = link_settings(linker, design, SECTION, "stream_connect sc");
    WEFT_EACH(value, values)
        add_stream(linker, design, *value);
    WEFT_EACH(kernel, design->kernels)
        WEFT_EACH(port, kernel->declared_ports)
            if (port->connection)
                add_stream(linker, design,
                           link_format(linker, "%s.%s:%s", kernel->name, port->name, port->connection));
    for (size_t slot = 0; slot < design->slots.count; slot++)
        check_streams(linker, design, slot);
    link_connect_banks(linker, design);
    link_set_frequencies(linker, design);
}
