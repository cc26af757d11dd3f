/* Writes a kernel's module, under the contract of a kernel slot. */
#include "compiler/hls/write/registers.h"
#include "compiler/hls/write/sections.h"
#include "compiler/hls/write/write.h"

#include <string.h>

struct pin {
    const char *name;
    bool is_output;
    unsigned width;
};

static const struct pin control_pins[] = {{"awvalid", false, 1}, {"awready", true, 1},  {"awaddr", false, 12},
                                          {"wvalid", false, 1},  {"wready", true, 1},   {"wdata", false, 32},
                                          {"wstrb", false, 4},   {"bvalid", true, 1},   {"bready", false, 1},
                                          {"bresp", true, 2},    {"arvalid", false, 1}, {"arready", true, 1},
                                          {"araddr", false, 12}, {"rvalid", true, 1},   {"rready", false, 1},
                                          {"rdata", true, 32},   {"rresp", true, 2},    {0}};

static const struct pin master_pins[] = {
    {"arvalid", true, 1},  {"arready", false, 1}, {"araddr", true, 64}, {"arlen", true, 8},
    {"arsize", true, 3},   {"arburst", true, 2},  {"rvalid", false, 1}, {"rready", true, 1},
    {"rdata", false, 256}, {"rlast", false, 1},   {"awvalid", true, 1}, {"awready", false, 1},
    {"awaddr", true, 64},  {"awlen", true, 8},    {"awsize", true, 3},  {"awburst", true, 2},
    {"wvalid", true, 1},   {"wready", false, 1},  {"wdata", true, 256}, {"wstrb", true, 32},
    {"wlast", true, 1},    {"bvalid", false, 1},  {"bready", true, 1},  {0}};

static const struct pin atomic_pins[] = {
    {"req_valid", true, 1},  {"req_ready", false, 1}, {"req_op", true, 5},
    {"req_addr", true, 64},  {"req_data", true, 32},  {"req_compare", true, 32},
    {"rsp_valid", false, 1}, {"rsp_data", false, 32}, {0}};

static void write_pins(struct weft_writer *out, const char *prefix, const struct pin *pins) {
    for (const struct pin *pin = pins; pin->name; pin++)
        append_text(out, ",\n    %-6s logic %7s %s_%s", pin->is_output ? "output" : "input",
                    pin->width > 1 ? format_text("[%u:0]", pin->width - 1) : "", prefix, pin->name);
}

static void name_words(struct module *module, const char *type, const char *name, unsigned first,
                       unsigned count) {
    declare(module, "logic %s %s;", type, name);
    append_text(&module->body, "  assign %s = {", name);
    for (unsigned word = first + count; word-- > first;)
        append_text(&module->body, "registers[%u]%s", word, word > first ? ", " : "};");
}

static void write_control(struct module *module) {
    const struct weft_kernel_info *kernel = module->pipeline->kernel;
    unsigned words = (has_size_words(kernel) ? size_word : argument_word)(kernel, kernel->argument_count);
    struct weft_writer connections = {0};
    for (const struct pin *pin = control_pins; pin->name; pin++)
        append_text(&connections, ";%s_%c(s_axi_control_%s)", pin->name, pin->is_output ? 'o' : 'i',
                    pin->name);
    declare(module, "logic reset, launch, busy, ended;\n  logic [31:0] registers[%u];", words);
    append_text(&module->body, "\n  assign reset = !ap_rst_n;\n");
    put_instance(
        &module->body, 2,
        "control #(.Words(%u)) control%s;start_o(launch);busy_i(busy);end_o(ended);arguments_o(registers)",
        words, (char *)connections.data);
    for (unsigned word = 0; word < RANGE_WORDS; word += 3) {
        const char *name = range_names[word];
        bool has_dimensions = word + 1 < RANGE_WORDS;
        name_words(module, has_dimensions ? "[2:0][31:0]" : "[31:0]",
                   format_text("%.*s", (int)strlen(name) - 2 * has_dimensions, name), word,
                   has_dimensions ? 3 : 1);
        append_text(&module->body, "\n");
    }
    for (unsigned i = 0; i < kernel->argument_count; i++) {
        unsigned count = (kernel->arguments[i].bytes + 3) / 4;
        assert(count);
        name_words(module, format_text("[%u:0]", 32 * count - 1), format_text("argument%u", i),
                   argument_word(kernel, i), count);
        append_text(&module->body, "  // `%s`\n", identifier(kernel->arguments[i].name));
    }
}

void write_verilog(struct weft_writer *out, const struct pipeline *pipeline) {
    struct module module = {.pipeline = pipeline};
    write_control(&module);
    write_flow(&module);
    write_ports(&module);
    write_assertions(&module);
    write_lanes(&module);

    append_text(out,
                "// The OpenCL kernel `%s` as a pipeline, written by `weft hls`.\n\n"
                "// verilator lint_off UNUSEDSIGNAL\n"
                "// Values keep the width of their type, and each part shows all that any kernel may need.\n"
                "// verilator lint_off VARHIDDEN\n// The kernel may have the name of one of its signals.\n"
                "module %s\n  import weft_hls_arith_pkg::*;\n  import weft_hls_memory_pkg::*;\n"
                "  import weft_hls_pipeline_pkg::*;\n(\n    input  logic         ap_clk,\n"
                "    input  logic         ap_rst_n",
                identifier(pipeline->kernel->name), module_name(pipeline->kernel));
    write_pins(out, "s_axi_control", control_pins);
    write_pins(out, "m_axi_gmem", master_pins);
    if (pipeline->port_counts[PORT_ATOMICS])
        write_pins(out, "atomic", atomic_pins);
    append_text(out,
                "\n);\n  localparam int Lanes = %u;\n  localparam int TokenBits = %u;\n"
                "  localparam int Tokens = 2 ** TokenBits;\n  localparam int SlotBits = %u;\n"
                "  localparam int WarpBits = %u;\n\n  typedef logic [TokenBits-1:0] token_t;\n\n"
                "%s%sendmodule\n// verilator lint_on UNUSEDSIGNAL\n// verilator lint_on VARHIDDEN\n",
                pipeline->lanes, pipeline->token_bits, pipeline->slot_bits,
                bits_for(MOST_GROUP_ITEMS / pipeline->lanes), (char *)module.signals.data,
                (char *)module.body.data);
}
