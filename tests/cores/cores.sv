// Plain cores, each with another kind of bus or another style of names.

// SpinalHDL's names. It multiplies by a gain that lies in register 8, and interrupts after a frame.
module scale (
    input clk, reset,
    input io_input_valid, io_input_payload_last,
    output io_input_ready,
    input [23:0] io_input_payload_fragment,
    output io_output_valid, io_output_payload_last,
    input io_output_ready,
    output [23:0] io_output_payload_fragment,
    input io_ctrl_aw_valid, io_ctrl_w_valid, io_ctrl_b_ready, io_ctrl_ar_valid, io_ctrl_r_ready,
    output io_ctrl_aw_ready, io_ctrl_w_ready, io_ctrl_ar_ready,
    output logic io_ctrl_b_valid, io_ctrl_r_valid,
    input [3:0] io_ctrl_aw_payload_addr, io_ctrl_ar_payload_addr,
    input [31:0] io_ctrl_w_payload_data,
    output logic [31:0] io_ctrl_r_payload_data,
    output logic [1:0] io_ctrl_r_payload_resp,
    output logic io_interrupt,
    input spare
);
  logic [23:0] gain;
  assign {io_output_valid, io_output_payload_last, io_input_ready} = {io_input_valid, io_input_payload_last, io_output_ready};
  assign io_output_payload_fragment = io_input_payload_fragment * gain;
  assign {io_ctrl_aw_ready, io_ctrl_w_ready} = {2{io_ctrl_aw_valid && io_ctrl_w_valid}};
  assign io_ctrl_ar_ready = 1;
  always @(posedge clk) begin
    io_ctrl_b_valid <= io_ctrl_aw_ready;
    io_ctrl_r_valid <= io_ctrl_ar_valid;
    io_ctrl_r_payload_data <= io_ctrl_ar_payload_addr == 8 ? 32'(gain) : 32'hc0de;
    io_ctrl_r_payload_resp <= io_ctrl_ar_payload_addr == 12 ? 2 : 0;
    if (io_ctrl_aw_ready && io_ctrl_aw_payload_addr == 8) gain <= io_ctrl_w_payload_data[23:0];
    if (io_input_valid && io_input_ready && io_input_payload_last) io_interrupt <= 1;
    if (reset) {gain, io_interrupt} <= 2;
  end
endmodule

// Amaranth's names, beats of several fields, and an output that cannot wait.
module pairs (
    input clk, rst, enable,
    input i__valid,
    output i__ready,
    input [11:0] i__payload__small,
    input [32:0] i__payload__large,
    output logic o__valid,
    output logic [33:0] o__payload
);
  assign i__ready = enable;
  always @(posedge clk) {o__valid, o__payload} <= {i__valid && !rst, 34'(i__payload__small) + 34'(i__payload__large)};
endmodule

interface lane_if #(parameter int Bytes = 1, localparam int Bits = 8 * Bytes);
  typedef logic [Bits-1:0] data_t;
  data_t tdata;
  logic [Bytes-1:0] tkeep;
  logic tvalid, tready, tlast;
  modport from(input tdata, tvalid, output tready), to(output tdata, tkeep, tvalid, tlast, input tready);
endinterface

// It ends its frame at the first beat whose second byte is 0, and keeps only that beat's first byte.
module cut (input logic clk_i, rst_ni, lane_if.from whole, lane_if.to part);
  assign {part.tvalid, part.tdata, whole.tready} = {whole.tvalid, whole.tdata, part.tready};
  assign part.tlast = whole.tdata[15:8] == 0;
  assign part.tkeep = part.tlast ? 1 : '1;
endmodule

// A Wishbone slave with the registers FROM, TO and COUNT, and a Wishbone master that copies so many words.
module copier (
    input wb_clk_i, wb_rst_i,
    input wbs_cyc_i, wbs_stb_i, wbs_we_i,
    input [3:0] wbs_adr_i,
    input [31:0] wbs_dat_i,
    output [31:0] wbs_dat_o,
    output logic wbs_ack_o,
    output wbm_cyc_o, wbm_stb_o,
    output logic wbm_we_o,
    output [31:0] wbm_adr_o,
    output logic [31:0] wbm_dat_o,
    input [31:0] wbm_dat_i,
    input wbm_ack_i,
    output logic irq_o
);
  logic [31:0] registers[4];
  assign wbs_dat_o = registers[wbs_adr_i[3:2]];
  assign {wbm_cyc_o, wbm_stb_o} = {2{registers[2] != 0}};
  assign wbm_adr_o = registers[2'(wbm_we_o)];
  always @(posedge wb_clk_i) begin
    wbs_ack_o <= wbs_stb_i && !wbs_ack_o;
    if (wbs_stb_i && wbs_we_i && !wbs_ack_o) {registers[wbs_adr_i[3:2]], irq_o} <= {wbs_dat_i, 1'b0};
    if (wbm_ack_i) begin
      {wbm_we_o, wbm_dat_o} <= {!wbm_we_o, wbm_dat_i};
      registers[2'(wbm_we_o)] <= wbm_adr_o + 4;
      if (wbm_we_o) {registers[2], irq_o} <= {registers[2] - 1, registers[2] == 1};
    end
    if (wb_rst_i) {registers[2], wbm_we_o, irq_o} <= '0;
  end
endmodule

// Looks each address up through an Avalon master, and adds what an Avalon slave holds in its register 1.
module lookup (
    input clock, reset_n,
    input key_valid,
    output key_ready,
    input [15:0] key_data,
    output found_valid,
    output [15:0] found_data,
    output avm_read,
    output [15:0] avm_address,
    input avm_waitrequest, avm_readdatavalid,
    input [15:0] avm_readdata,
    input avs_read, avs_write,
    input [1:0] avs_address,
    input [15:0] avs_writedata,
    output logic [15:0] avs_readdata
);
  logic [15:0] registers[4];
  assign {avm_read, avm_address, key_ready} = {key_valid, key_data, !avm_waitrequest};
  assign {found_valid, found_data} = {avm_readdatavalid, avm_readdata + registers[1]};
  always @(posedge clock) begin
    if (avs_write) registers[avs_address] <= avs_writedata;
    if (avs_read) avs_readdata <= registers[avs_address];
  end
endmodule

// Only its APB slave has standard names. It adds `step` and `bias` to each byte, and counts them in its register 1.
module odd (
    input tick, clear,
    input push,
    output full,
    input [7:0] byte_in, step, bias,
    output [1:0] copies_valid,
    input [1:0] copies_ready,
    output [15:0] copies_data,
    input psel, penable, pwrite,
    input [3:2] paddr,
    output [31:0] prdata
);
  logic [1:0] given;
  logic [31:0] count;
  assign prdata = paddr == 1 ? count : 0;
  assign copies_valid = {2{push}} & ~given;
  assign copies_data = {~byte_in, byte_in + step + bias};
  assign full = !(&(given | copies_ready));
  always @(posedge tick) begin
    given <= push && full ? given | copies_ready : 0;
    count <= clear ? 0 : count + 32'(push && !full);
  end
endmodule
