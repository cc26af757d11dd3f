/* A kernel.xml, and after a form feed a v++ configuration, go through the linker's steps that need no tool.
   They are refused with an error, or else give an image that the runtime accepts. */
#include "linker/elaborate/elaborate.h"
#include "linker/read/read.h"
#include "linker/write/write.h"
#include "tests/fuzz/fuzz.h"

static void add_pin(struct linker *linker, struct link_kernel *kernel, struct link_pin pin) {
    WEFT_EACH (known, kernel->pins)
        if (!strcasecmp(known->name, pin.name))
            return;
    if (link_is_identifier(pin.name))
        *LINK_APPEND(linker, kernel->pins) = pin;
}

static void add_port(struct linker *linker, struct link_kernel *kernel, const char *name,
                     enum link_port_kind kind, uint32_t data_bits) {
    for (const struct link_signal *signal = link_signals[kind]; signal->name; signal++) {
        uint32_t bits = signal->bits != LINK_DATA ? (uint32_t)signal->bits : data_bits ? data_bits : 32;
        if (signal->required)
            add_pin(linker, kernel,
                    (struct link_pin){.name = link_format(linker, "%s_%s", name, signal->name),
                                      .is_output = signal->role == LINK_FROM_KERNEL,
                                      .bits = bits});
    }
}

/* Stands in for Verilator, with a module that has what its description asks for. */
static void invent_pins(struct linker *linker, struct link_kernel *kernel) {
    add_pin(linker, kernel, (struct link_pin){.name = "ap_clk", .bits = 1});
    if (kernel->protocol != WEFT_CONTROL_NONE)
        add_port(linker, kernel, "s_axi_control", LINK_CONTROL, 0);
    WEFT_EACH (port, kernel->declared_ports)
        if (port->kind != LINK_CONTROL)
            add_port(linker, kernel, port->name, port->kind, port->data_bits);
    WEFT_EACH (argument, kernel->arguments) {
        if (argument->port && argument->space == LINK_GLOBAL)
            add_port(linker, kernel, argument->port, LINK_READ, 0);
        if (argument->port && argument->space == LINK_STREAM)
            add_port(linker, kernel, argument->port, *argument->name == 'i' ? LINK_RECEIVER : LINK_SENDER, 0);
    }
}

static void link_without_tools(struct linker *linker, void *out) {
    struct link_design design = {0};
    struct weft_device_image image = {0};
    link_read_inputs(linker, &design);
    WEFT_EACH (kernel, design.kernels) {
        invent_pins(linker, kernel);
        link_find_ports(linker, kernel);
    }
    link_connect(linker, &design);
    struct link_circuit circuit = {.rtl = link_buffer(linker)};
    for (size_t i = 0; i < design.kernels.count; i++)
        circuit.modules[i] = design.kernels.items[i].module;
    link_lay_out(linker, &design, &circuit, &image);
    link_write_region(linker, &design, &circuit, &image);
    weft_device_image_serialize(&image, out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    const uint8_t *feed = memchr(data, '\f', bytes);
    size_t xml_bytes = feed ? (size_t)(feed - data) : bytes;
    save("kernel.xml", data, xml_bytes);
    if (feed)
        save("links.cfg", feed + 1, bytes - xml_bytes - 1);

    struct weft_link_request request = {.inputs = (const char *[]){"kernel.xml", "links.cfg"},
                                        .input_count = feed ? 2 : 1};
    struct weft_writer log = {0}, file = {0};
    struct linker linker = {.request = &request, .log = &log, .scratch.path = "unused"};
    if (link_run(&linker, link_without_tools, &file)) {
        const char *problem = NULL;
        struct weft_device_image *image = weft_device_image_parse(file.data, file.bytes, &problem);
        REQUIRE(image);
        weft_device_image_free(image);
    } else {
        REQUIRE(strstr((const char *)log.data, "error: "));
    }
    free(log.data);
    free(file.data);
    return 0;
}
