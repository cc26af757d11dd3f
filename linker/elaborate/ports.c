/* Groups a kernel's pins into ports by the ends of their names, and holds them to its description. */
#include "linker/elaborate/elaborate.h"

enum {
    WIDEST_MASTER = 1024,
    WORD_BITS = 32,
};

static bool is_output(const struct link_signal *signal) {
    return signal->role == LINK_FROM_KERNEL || signal->role == LINK_IGNORED;
}

static struct link_pin *find_pin(const struct link_kernel *kernel, const char *name) {
    WEFT_EACH(pin, kernel->pins)
        if (!strcasecmp(pin->name, name))
            return pin;
    return NULL;
}

static void check_widths(struct linker *linker, const struct link_kernel *kernel,
                         const struct link_port *port) {
    uint32_t bits = link_port_data_bits(port);
    if (link_is_master(port) && (bits < 8 || bits > WIDEST_MASTER || __builtin_popcount(bits) != 1))
        link_fail(linker, "kernel %s: port %s has %u data bits, but must have a power of two from 8 to %d",
                  kernel->name, port->name, bits, WIDEST_MASTER);
    if ((port->kind == LINK_CONTROL || port->kind == LINK_ATOMIC) && bits != WORD_BITS)
        link_fail(linker, "kernel %s: port %s has %u data bits, but must have 32", kernel->name, port->name,
                  bits);
    for (size_t i = 0; link_signals[port->kind][i].name; i++) {
        int width = link_signals[port->kind][i].bits;
        uint32_t expected = width == LINK_DATA ? bits : width == LINK_STROBES ? bits / 8 : 0;
        if (port->pins[i] && expected && port->pins[i]->bits != expected)
            link_fail(linker, "kernel %s: pin %s has %u bits, but the rest of its port calls for %u",
                      kernel->name, port->pins[i]->name, port->pins[i]->bits, expected);
    }
}

static struct link_port gather_port(struct linker *linker, const struct link_kernel *kernel,
                                    enum link_port_kind kind, const char *prefix) {
    int length = (int)strlen(prefix);
    struct link_port port = {
        .name =
            link_format(linker, "%.*s", length && prefix[length - 1] == '_' ? length - 1 : length, prefix),
        .kind = kind};
    for (size_t i = 0; link_signals[kind][i].name; i++) {
        const struct link_signal *signal = &link_signals[kind][i];
        struct link_pin *pin = find_pin(kernel, link_format(linker, "%s%s", prefix, signal->name));
        if (!pin && signal->required)
            link_fail(linker, "kernel %s: its %s %s lacks the pin %s%s", kernel->name, link_port_nouns[kind],
                      port.name, prefix, signal->name);
        if (pin && pin->is_output != is_output(signal))
            link_fail(linker, "kernel %s: pin %s must be an %s of its %s", kernel->name, pin->name,
                      is_output(signal) ? "output" : "input", link_port_nouns[kind]);
        if (pin)
            pin->in_port = true;
        port.pins[i] = pin;
    }
    check_widths(linker, kernel, &port);
    return port;
}

static void add_port_of(struct linker *linker, struct link_kernel *kernel, const struct link_pin *pin) {
    for (enum link_port_kind kind = 0; kind < LINK_PORT_KINDS; kind++) {
        const struct link_signal *key = link_signals[kind];
        int length = (int)strlen(pin->name) - (int)strlen(key->name);
        if (length < 0 || strcasecmp(pin->name + length, key->name) != 0 || pin->is_output != is_output(key))
            continue;
        const char *prefix = link_format(linker, "%.*s", length, pin->name);
        /* A lone `resultvalid` only happens to end as a stream's pin does. */
        if (length && prefix[length - 1] != '_' &&
            !find_pin(kernel, link_format(linker, "%s%s", prefix, key[1].name)) &&
            !find_pin(kernel, link_format(linker, "%s%s", prefix, key[2].name)))
            continue;
        struct link_port port = gather_port(linker, kernel, kind, prefix);
        if (kind != LINK_CONTROL) {
            *LINK_APPEND(linker, kernel->ports) = port;
        } else if (kernel->control) {
            link_fail(linker, "kernel %s has two AXI slaves, %s and %s, but may have only its control port",
                      kernel->name, kernel->control->name, port.name);
        } else {
            kernel->control = memcpy(link_allocate(linker, sizeof port), &port, sizeof port);
        }
    }
}

static const char *list_ports(struct linker *linker, const struct link_kernel *kernel) {
    const char *list = kernel->control ? kernel->control->name : "", *last = "";
    WEFT_EACH(port, kernel->ports) {
        if (strcmp(port->name, last) != 0)
            list = link_format(linker, "%s%s%s", list, *list ? ", " : "", port->name);
        last = port->name;
    }
    return *list ? list : "none";
}

static bool suits(const struct link_declared_port *declared, enum link_port_kind kind) {
    return kind == declared->kind || (declared->kind == LINK_READ && kind == LINK_WRITE) ||
           (declared->either_way && kind == LINK_SENDER);
}

static void compare_port(struct linker *linker, const struct link_kernel *kernel,
                         const struct link_declared_port *declared, const struct link_port *port) {
    if (!suits(declared, port->kind))
        link_fail(linker, "kernel %s: port %s is an %s in the RTL, but %s declares it as its %s",
                  kernel->name, port->name, link_port_nouns[port->kind], kernel->origin,
                  link_port_nouns[declared->kind]);
    /* Vitis HLS may declare the width that a master had before it was widened. */
    if (declared->data_bits && !kernel->is_packaged && declared->data_bits != link_port_data_bits(port))
        link_fail(linker, "kernel %s: port %s has %u data bits in the RTL, but dataWidth is %u in %s",
                  kernel->name, port->name, link_port_data_bits(port), declared->data_bits, kernel->origin);
}

/* There is only one control port, so its name may differ. */
static void check_declared_port(struct linker *linker, const struct link_kernel *kernel,
                                const struct link_declared_port *declared) {
    bool found = declared->kind == LINK_CONTROL && kernel->control;
    if (found)
        compare_port(linker, kernel, declared, kernel->control);
    WEFT_EACH(port, kernel->ports) {
        if (!strcasecmp(port->name, declared->name)) {
            compare_port(linker, kernel, declared, port);
            found = true;
        }
    }
    if (!found)
        link_fail(linker,
                  "kernel %s: %s declares the %s %s, which module %s does not have; its ports are: %s",
                  kernel->name, kernel->origin, link_port_nouns[declared->kind], declared->name,
                  kernel->module, list_ports(linker, kernel));
}

static void check_argument_port(struct linker *linker, const struct link_kernel *kernel,
                                const struct link_argument *argument) {
    if (argument->space != LINK_STREAM && !kernel->control)
        link_fail(linker, "kernel %s has the argument %s, but no AXI4-Lite control port to take it",
                  kernel->name, argument->name);
    if (!argument->port || (!link_is_buffer(argument) && argument->space != LINK_STREAM))
        return;
    WEFT_EACH(port, kernel->ports)
        if (!strcasecmp(port->name, argument->port))
            return;
    link_fail(linker,
              "kernel %s: %s puts argument %s on port %s, which module %s does not have; its ports are: %s",
              kernel->name, kernel->origin, argument->name, argument->port, kernel->module,
              list_ports(linker, kernel));
}

static bool is_on(const struct link_argument *argument, const struct link_port *port) {
    return argument->space == LINK_STREAM && link_is_stream(port) &&
           !strcasecmp(port->name, argument->port ? argument->port : argument->name);
}

/* An argument that names no port may have any that is left over, as long as they come out even. */
static void check_stream_arguments(struct linker *linker, const struct link_kernel *kernel) {
    const struct link_argument *stray = NULL;
    size_t strays = 0, spare_ports = 0;
    WEFT_EACH(argument, kernel->arguments) {
        bool has_port = argument->space != LINK_STREAM;
        WEFT_EACH(port, kernel->ports)
            has_port |= is_on(argument, port);
        if (!has_port && !(stray && stray->port))
            stray = argument;
        strays += !has_port;
    }
    WEFT_EACH(port, kernel->ports) {
        bool is_spare = link_is_stream(port);
        WEFT_EACH(argument, kernel->arguments)
            is_spare &= !is_on(argument, port);
        spare_ports += is_spare;
    }
    if (stray && (stray->port || strays != spare_ports))
        link_fail(linker,
                  "kernel %1$s: argument %2$s is a stream, but module %3$s has no stream port with the pins "
                  "%4$s_tvalid and %4$s_tdata; its ports are: %5$s",
                  kernel->name, stray->name, kernel->module, stray->port ? stray->port : stray->name,
                  list_ports(linker, kernel));
}

static bool has_buffer(const struct link_kernel *kernel) {
    WEFT_EACH(argument, kernel->arguments)
        if (link_is_buffer(argument))
            return true;
    return false;
}

void link_find_ports(struct linker *linker, struct link_kernel *kernel) {
    WEFT_EACH(pin, kernel->pins)
        add_port_of(linker, kernel, pin);
    if (kernel->ports.count > WEFT_DEVICE_IMAGE_MOST_PORTS)
        link_fail(linker, "kernel %s has more than %d ports", kernel->name, WEFT_DEVICE_IMAGE_MOST_PORTS);
    if (!kernel->protocol)
        kernel->protocol = kernel->control ? WEFT_CONTROL_HANDSHAKE : WEFT_CONTROL_NONE;
    /* Nothing tells when such a kernel is done with memory, so the host must. */
    if (kernel->protocol == WEFT_CONTROL_NONE && kernel->control && has_buffer(kernel))
        kernel->protocol = WEFT_CONTROL_USER;
    WEFT_EACH(declared, kernel->declared_ports)
        check_declared_port(linker, kernel, declared);
    if (!kernel->control && (kernel->protocol != WEFT_CONTROL_NONE || find_pin(kernel, "ap_start")))
        link_fail(linker,
                  "kernel %s has no AXI4-Lite control port, such as s_axi_control, to start it through",
                  kernel->name);
    WEFT_EACH(argument, kernel->arguments)
        check_argument_port(linker, kernel, argument);
    check_stream_arguments(linker, kernel);
}
