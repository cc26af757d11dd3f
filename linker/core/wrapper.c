/* Writes the module that makes a kernel of a core, and tells the user how to call it. */
#include "linker/core/parts.h"

#include <sys/param.h>

#define ENABLES "en ena enable ce clken aclken"

enum {
    LEAST_SLAVE_BITS = 12,
    MOST_SLAVE_BITS = 22, /* the offsets of a slave with more start again after 4 MB */
    CALL_BYTES = 1 << LEAST_SLAVE_BITS,
    MOST_ARGUMENT_BITS = 1024,
};

static bool is_slave(const struct core_bus *bus) {
    return bus->kind != BUS_STREAM && !bus->is_master;
}

/* Returns the end of the last. */
static uint32_t place_slaves(struct core *core) {
    uint32_t end = 0;
    WEFT_EACH(bus, core->buses) {
        if (!is_slave(bus))
            continue;
        uint32_t bytes = 1U << MIN(core_address_bits(bus), MOST_SLAVE_BITS);
        bus->base = roundup(end, MAX(bytes, 1U << LEAST_SLAVE_BITS));
        end = bus->base + bytes;
        EMIT(
            "  logic bus_%1$s_selected;\n  assign bus_%1$s_selected = access.offset - 32'h%2$x < 32'h%3$x;\n",
            bus->name, bus->base, bytes);
    }
    return end;
}

/* The signal `suffix` of each bus that passes the test, each after `operator`. */
static const char *over_buses(struct core *core, bool (*test)(const struct core_bus *), const char *operator,
                              const char * suffix) {
    const char *text = "";
    WEFT_EACH(bus, core->buses)
        if (test(bus))
            text = TEXT("%s %s bus_%s_%s", text, operator, bus->name, suffix);
    return text;
}

static bool is_stream(const struct core_bus *bus) {
    return bus->kind == BUS_STREAM;
}

static bool is_output_stream(const struct core_bus *bus) {
    return is_stream(bus) && bus->is_master;
}

static const char *add_scalar(struct core *core, const struct link_pin *pin) {
    if (pin->bits > MOST_ARGUMENT_BITS)
        link_fail(core->linker, "core %s: %s has %u bits, and an argument at most %d", core->kernel->name,
                  pin->name, pin->bits, MOST_ARGUMENT_BITS);
    uint32_t words = link_words_for_bytes((pin->bits + 7) / 8);
    const char *type = words == 1 ? "uint" : words == 2 ? "ulong" : TEXT("uint[%u]", words);
    return core_add_argument(core, pin->name, type, words * WEFT_WORD_BYTES, NULL, NULL);
}

static void add_to_list(struct core *core, const char **list, const char *name) {
    *list = TEXT("%s%s%s", *list, **list ? ", " : "", name);
}

/* Returns the instance of the core. */
static const char *connect_pins(struct core *core) {
    const char *connections = "", *interrupt = "", *tied = "", *enabled = "", *open = "";
    WEFT_EACH(pin, core->pins) {
        const struct link_pin *own = pin->pin;
        const char *wire = TEXT("core_%s", own->name), *outer = wire;
        if (pin->use == PIN_ARGUMENT) {
            pin->value = add_scalar(core, own);
        } else if (pin->use == PIN_INTERRUPT) {
            interrupt = TEXT("%s || %s", interrupt, wire);
        } else if (pin->use == PIN_FREE && own->is_output) {
            add_to_list(core, &open, own->name);
        } else if (pin->use == PIN_FREE) {
            bool enables =
                own->bits == 1 && pin->words.count &&
                link_is_among(link_name_of(pin->words.items[pin->words.count - 1]), ENABLES, strncmp) &&
                (pin->words.count == 1 ||
                 !link_is_among(link_name_of(pin->words.items[0]), "test scan wr rd", strncmp));
            add_to_list(core, enables ? &enabled : &tied, own->name);
            pin->value = enables ? "1" : "0";
        }
        if (pin->is_inverted) {
            outer = TEXT("inverted_%s", own->name);
            EMIT("  logic [%u:0] %s;\n  assign %s = ~%s;\n", own->bits - 1, outer,
                 own->is_output ? wire : outer, own->is_output ? outer : wire);
        }
        if (pin->value)
            EMIT("  assign %s = %u'(%s);\n", wire, own->bits, pin->value);
        add_to_list(core, &connections, TEXT("\n      .\\%s (%s)", own->name, outer));
    }
    if (*interrupt) {
        core_add_port(core, true, 1, "interrupt");
        EMIT("  assign interrupt = 1'b0%s;\n", interrupt);
    }
    if (*tied)
        link_warn(core->linker,
                  "core %s: these inputs are in no bus, and are tied to 0: %s; --map can say otherwise",
                  core->kernel->name, tied);
    if (*enabled)
        link_note(core->linker, "core %s: these inputs are taken for enables, and are tied to 1: %s",
                  core->kernel->name, enabled);
    if (*open)
        link_note(core->linker, "core %s: these outputs are in no bus, and are left open: %s",
                  core->kernel->name, open);
    return TEXT("\n  \\%s core (%s\n  );\n", core->kernel->module, connections);
}

static void emit_control(struct core *core, uint32_t end) {
    uint32_t offset = core->kernel->features.control_offset, address_bits = LEAST_SLAVE_BITS;
    while (1U << address_bits < end)
        address_bits++;
    const char *pins = core_add_ports(
        core, "s_axi_control",
        "<awvalid >awready <wvalid >wready <wdata:D <wstrb:S >bvalid <bready >bresp:2 <arvalid "
        ">arready >rvalid <rready >rdata:D >rresp:2",
        32);
    core_add_ports(core, "s_axi_control", "<awaddr:D <araddr:D", address_bits);
    EMIT("\n  logic calls_selected;\n  answer_t calls_answer;\n"
         "  weft_core_control control (\n      .clk_i(ap_clk), .rst_i(rst), .access_o(access),\n"
         "      .claimed_i(calls_selected%s), .answer_i(calls_answer%s),\n"
         "      .awaddr_i(32'(s_axi_control_awaddr)), .araddr_i(32'(s_axi_control_araddr))%s\n  );\n",
         over_buses(core, is_slave, "||", "selected"), over_buses(core, is_slave, "|", "answer"), pins);
    if (!core->has_calls) {
        EMIT("  assign {calls_selected, calls_answer} = '0;\n");
        return;
    }
    EMIT("  assign pauses = 1'b0%s;\n", over_buses(core, is_output_stream, "||", "is_filling"));
    EMIT("  assign calls_selected = access.offset - 32'h%x < 32'h%x;\n"
         "  assign ends_early = (1'b0%s) && !(1'b0%s);\n"
         "  weft_core_calls #(.Words(%u)) calls (\n"
         "      .clk_i(ap_clk), .rst_i(rst), .selected_i(calls_selected), .access_i(access), "
         ".answer_o(calls_answer),\n"
         "      .start_o(start), .busy_i(1'b0%s), .arguments_o(arguments), .results_i(results)\n  );\n",
         offset, CALL_BYTES, over_buses(core, is_output_stream, "||", "saw_last"),
         over_buses(core, is_output_stream, "||", "busy"), core->words,
         over_buses(core, is_stream, "||", "busy"));
}

static void note_signature(struct core *core, link_strings remarks) {
    const char *arguments = "";
    WEFT_EACH(argument, core->kernel->arguments) {
        int length = (int)strcspn(argument->type, "*[");
        add_to_list(core, &arguments,
                    argument->space == LINK_GLOBAL
                        ? TEXT("global %s%.*s *%s", argument->never_written ? "const " : "", length,
                               argument->type, argument->name)
                        : TEXT("%.*s %s%s", length, argument->type, argument->name, argument->type + length));
    }
    weft_print(core->linker->log, "kernel void %s(%s);%s\n", core->kernel->name, arguments,
               core->has_calls ? "" : " /* it takes no calls: the host drives its registers */");
    WEFT_EACH(remark, remarks)
        weft_print(core->linker->log, "  %s\n", *remark);
}

static void require_a_way_in(struct core *core) {
    bool has_clock = false, has_slave = false;
    WEFT_EACH(pin, core->pins) {
        has_clock |= pin->value && !strcmp(pin->value, "ap_clk");
        core->has_calls |= pin->use == PIN_ARGUMENT;
    }
    WEFT_EACH(bus, core->buses) {
        has_slave |= is_slave(bus);
        core->has_calls |= is_stream(bus);
    }
    const char *name = core->kernel->name;
    if (!has_slave && !*over_buses(core, is_stream, "", ""))
        link_fail(core->linker,
                  "core %s has no stream and no slave that Weft recognises; name its pins by --map, as in "
                  "--map din=in_data",
                  name);
    if (!has_clock)
        link_note(core->linker, "core %s has no clock; if one of its pins is that, say so by --map PIN=clock",
                  name);
}

const char *core_write_wrapper(struct core *core, const char *name) {
    struct link_kernel *kernel = core->kernel;
    core->ports = link_buffer(core->linker);
    core->body = link_buffer(core->linker);
    require_a_way_in(core);
    core_apply_bus_lines(core);
    kernel->protocol = core->has_calls ? WEFT_CONTROL_HANDSHAKE : WEFT_CONTROL_USER;
    WEFT_EACH(pin, core->pins)
        EMIT("  logic [%u:0] core_%s;\n", pin->pin->bits - 1, pin->pin->name);
    uint32_t end = place_slaves(core);
    if (core->has_calls)
        end = (core->kernel->features.control_offset = roundup(end, CALL_BYTES)) + CALL_BYTES;
    link_strings remarks = {0};
    WEFT_EACH(bus, core->buses) {
        const char *remark = is_stream(bus)  ? core_connect_stream(core, bus)
                             : is_slave(bus) ? core_connect_slave(core, bus)
                                             : core_connect_master(core, bus);
        *LINK_APPEND(core->linker, remarks) = TEXT("%s: %s", bus->name, remark);
    }
    static const char *const roles[][2] = {
        {"ap_clk", "clock"}, {"rst", "reset, active high"}, {"!rst", "reset, active low"}};
    WEFT_EACH(pin, core->pins)
        for (size_t i = 0; pin->value && i < WEFT_COUNT(roles); i++)
            if (!strcmp(pin->value, roles[i][0]))
                *LINK_APPEND(core->linker, remarks) = TEXT("%s: %s", pin->pin->name, roles[i][1]);
    const char *instance = connect_pins(core);
    emit_control(core, end);
    note_signature(core, remarks);
    return TEXT(
        "module %s\n  import weft_core_pkg::*;\n(\n    input wire ap_clk,\n    input wire ap_rst_n%s\n);\n"
        "  logic rst, start, ends_early, pauses;\n  logic [31:0] arguments[%u], results[%u];\n  access_t "
        "access;\n"
        "  assign rst = !ap_rst_n;\n%s%sendmodule\n",
        name, link_text(core->linker, core->ports), MAX(core->words, 1), MAX(core->words, 1),
        link_text(core->linker, core->body), instance);
}
