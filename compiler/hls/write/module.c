/* Writes a kernel's module, under the contract of a kernel slot. */
#include "compiler/hls/write/registers.h"
#include "compiler/hls/write/sections.h"
#include "compiler/hls/write/write.h"

#include <string.h>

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

/* The body has been written with the pins' names in lower case. */
static void write_pins(struct weft_writer *out, struct module *module, const char *prefix,
                       const struct pin *pins) {
    for (const struct pin *pin = pins; pin->name; pin++) {
        const char *plain = format_text("%s_%s", prefix, pin->name),
                   *name = format_text("%s_%s", prefix, spelled(module->pipeline, pin->name));
        append_text(out, ",\n    %-6s logic %7s %s", pin->is_output ? "output" : "input",
                    pin->width > 1 ? format_text("[%u:0]", pin->width - 1) : "", name);
        if (strcmp(name, plain) != 0 && starts_with(prefix + 1, "_axi_"))
            module->body.data = (uint8_t *)replace_all((char *)module->body.data, plain, name);
    }
}

static void write_ports_pins(struct weft_writer *out, struct module *module) {
    const struct pipeline *pipeline = module->pipeline;
    if (pipeline->interface && !pipeline->is_autorun)
        append_text(out, ",\n    // verilator lint_off SYMRSVDWORD\n    output logic         interrupt");
    if (control_port(pipeline))
        write_pins(out, module, control_port(pipeline), control_pins);
    EACH (char, master, pipeline->masters)
        write_pins(out, module, format_text("m_axi_%s", master), master_pins);
    if (pipeline->port_counts[PORT_ATOMICS])
        write_pins(out, module, "atomic", atomic_pins);
    EACH (struct memory, end, pipeline->streams) {
        bool sends = end->kind == MEMORY_SENDER;
        if (argument_of(end) >= 0)
            write_pins(out, module, end->name, stream_pins(end));
        else if (is_port(end))
            write_pins(
                out, module, stream_port(end),
                (struct pin[]){
                    {"tvalid", sends, 1}, {"tready", !sends, 1}, {"tdata", sends, 8 * end->bytes}, {0}});
    }
}

static void write_module(struct weft_writer *out, const struct module *module, const char *name,
                         const char *pins) {
    const struct pipeline *pipeline = module->pipeline;
    append_text(out,
                "module %s\n  import weft_hls_arith_pkg::*;\n  import weft_hls_memory_pkg::*;\n"
                "  import weft_hls_pipeline_pkg::*;\n(\n    input  logic         ap_clk%s"
                "\n);\n  localparam int Lanes = %u;\n  localparam int TokenBits = %u;\n",
                name, pins, pipeline->lanes, pipeline->token_bits);
    if (pipeline->kernel)
        append_text(out,
                    "  localparam int Tokens = 2 ** TokenBits;\n  localparam int SlotBits = %u;\n  "
                    "localparam int WarpBits = %u;\n",
                    pipeline->slot_bits, bits_for(MOST_GROUP_ITEMS / pipeline->lanes));
    append_text(out, "\n  typedef logic [TokenBits-1:0] token_t;\n\n%s%sendmodule\n",
                (char *)module->signals.data, (char *)module->body.data);
}

static void write_circuit(struct weft_writer *out, const struct pipeline *kernel, const struct node *call) {
    struct module module = {.pipeline = call->callee};
    write_straight_flow(&module);
    write_lanes(&module);
    append_text(out, "\n// The function `%s`, which takes %u cycles.\n",
                identifier(source_name(ir_name(call->callee->function))), delay_of(call));
    write_module(out, &module, circuit_name(kernel, call->callee),
                 format_text(",\n    input  logic reset,\n    input  logic valid_i,\n    input  logic [%u:0] "
                             "a_i,\n    output logic [%u:0] result_o",
                             call->operands[0]->width - 1, call->width - 1));
}

void write_verilog(struct weft_writer *out, const struct pipeline *pipeline, const char *source) {
    struct module module = {.pipeline = pipeline};
    declare(&module, "logic reset, launch, busy, ended;");
    append_text(&module.body, "\n  assign reset = !ap_rst_n;\n");
    write_control(&module);
    write_flow(&module);
    write_ports(&module);
    write_masters(&module);
    write_streams(&module);
    write_assertions(&module);
    write_stall_counters(&module, source);
    write_lanes(&module);

    struct weft_writer pins = {0};
    append_text(&pins, ",\n    input  logic         ap_rst_n");
    write_ports_pins(&pins, &module);
    append_text(out,
                "// The %s kernel `%s` as a pipeline, written by `weft hls`.\n\n"
                "// verilator lint_save\n"
                "// verilator lint_off UNUSEDSIGNAL\n// verilator lint_off PINCONNECTEMPTY\n"
                "// Values keep the width of their type, and each part shows all that any kernel may need.\n"
                "// verilator lint_off VARHIDDEN\n// The kernel may have the name of one of its signals.\n"
                "// verilator lint_off DECLFILENAME\n// The functions that it calls follow it.\n",
                pipeline->interface ? "HLS" : "OpenCL", identifier(pipeline->kernel->name));
    write_module(out, &module, module_name(pipeline->kernel), (char *)pins.data);
    struct map written = {0};
    EACH (struct unit, unit, pipeline->units) {
        const struct node *call = first_of(unit->users);
        if (call->callee && !map_get(&written, call->callee)) {
            write_circuit(out, pipeline, call);
            map_set(&written, call->callee, 1);
        }
    }
    append_text(out, "// verilator lint_restore\n");
}
