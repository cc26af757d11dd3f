/* Writes the AXI masters, which the readers and the writers share. */
#include "compiler/hls/write/sections.h"

static void write_read_bus(struct module *module, const char *master) {
    unsigned readers = count_clients(module->pipeline, master, PORT_READER, NULL);
    if (!readers) {
        append_text(&module->body,
                    "  assign {m_axi_%1$s_arvalid, m_axi_%1$s_araddr, m_axi_%1$s_arlen} = '0;\n", master);
        return;
    }
    declare(module,
            "logic [%2$u:0] m_%1$s_read_valid, m_%1$s_read_take, m_%1$s_line_valid;\n  burst_t "
            "m_%1$s_reads[%3$u];",
            master, readers - 1, readers);
    put_instance(
        &module->body, 2,
        "read_bus #(.Clients(%2$u)) m_%1$s_read_bus;burst_valid_i(m_%1$s_read_valid);bursts_i(m_%1$s_reads);"
        "burst_take_o(m_%1$s_read_take);line_valid_o(m_%1$s_line_valid);arvalid_o(m_axi_%1$s_arvalid);"
        "arready_i(m_axi_%1$s_arready);araddr_o(m_axi_%1$s_araddr);arlen_o(m_axi_%1$s_arlen);"
        "rvalid_i(m_axi_%1$s_rvalid);rlast_i(m_axi_%1$s_rlast)",
        master, readers);
}

static void write_write_bus(struct module *module, const char *master) {
    unsigned writers = count_clients(module->pipeline, master, PORT_WRITER, NULL);
    if (!writers) {
        append_text(
            &module->body,
            "  assign {m_axi_%1$s_awvalid, m_axi_%1$s_awaddr, m_axi_%1$s_awlen} = '0;\n"
            "  assign {m_axi_%1$s_wvalid, m_axi_%1$s_wdata, m_axi_%1$s_wstrb, m_axi_%1$s_wlast} = '0;\n",
            master);
        return;
    }
    declare(module,
            "logic [%2$u:0] m_%1$s_write_valid, m_%1$s_write_take, m_%1$s_beat_valid, m_%1$s_beat_take;",
            master, writers - 1);
    declare(module,
            "burst_t m_%1$s_writes[%2$u];\n  beat_t m_%1$s_beats[%2$u];\n  logic [2:0] "
            "m_%1$s_acknowledged[%2$u];",
            master, writers);
    put_instance(
        &module->body, 2,
        "write_bus #(.Clients(%2$u)) "
        "m_%1$s_write_bus;burst_valid_i(m_%1$s_write_valid);bursts_i(m_%1$s_writes);"
        "burst_take_o(m_%1$s_write_take);beat_valid_i(m_%1$s_beat_valid);beats_i(m_%1$s_beats);"
        "beat_take_o(m_%1$s_beat_take);acknowledged_o(m_%1$s_acknowledged);awvalid_o(m_axi_%1$s_awvalid);"
        "awready_i(m_axi_%1$s_awready);awaddr_o(m_axi_%1$s_awaddr);awlen_o(m_axi_%1$s_awlen);"
        "wvalid_o(m_axi_%1$s_wvalid);wready_i(m_axi_%1$s_wready);wdata_o(m_axi_%1$s_wdata);"
        "wstrb_o(m_axi_%1$s_wstrb);wlast_o(m_axi_%1$s_wlast);bvalid_i(m_axi_%1$s_bvalid)",
        master, writers);
}

void write_masters(struct module *module) {
    const struct pipeline *pipeline = module->pipeline;
    const char *written = pipeline->port_counts[PORT_ATOMICS] ? "atomic_rsp_valid" : "1'b0";
    EACH (char, master, pipeline->masters) {
        append_text(
            &module->body,
            "\n  // A master moves whole lines, and takes every answer at once.\n"
            "  assign {m_axi_%1$s_arsize, m_axi_%1$s_arburst, m_axi_%1$s_rready} = {3'd5, 2'd1, 1'b1};\n"
            "  assign {m_axi_%1$s_awsize, m_axi_%1$s_awburst, m_axi_%1$s_bready} = {3'd5, 2'd1, 1'b1};\n",
            master);
        write_read_bus(module, master);
        write_write_bus(module, master);
        written = format_text("%s || m_axi_%s_bvalid", written, master);
    }
    declare(module, "logic written;");
    append_text(&module->body, "  always_ff @(posedge ap_clk) written <= %s;\n", written);
}
