// The AXI4-Lite registers of an ap_ctrl_hs kernel. Arguments start at 0x10, and can only be written.
module weft_hls_control
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Words = 10
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         awvalid_i,
    output logic         awready_o,
    input  logic  [11:0] awaddr_i,
    input  logic         wvalid_i,
    output logic         wready_o,
    input  word_t        wdata_i,
    input  logic  [ 3:0] wstrb_i,
    output logic         bvalid_o,
    input  logic         bready_i,
    output logic  [ 1:0] bresp_o,
    input  logic         arvalid_i,
    output logic         arready_o,
    input  logic  [11:0] araddr_i,
    output logic         rvalid_o,
    input  logic         rready_i,
    output word_t        rdata_o,
    output logic  [ 1:0] rresp_o,
    output logic         start_o,
    input  logic         busy_i,
    output logic         end_o,
    output word_t        arguments_o[Words]
);
  logic [11:0] address_q;
  logic writes, reads, started_q, done_q;

  assign awready_o = !wready_o && !bvalid_o;
  assign arready_o = !rvalid_o;
  assign bresp_o = '0;
  assign rresp_o = '0;
  assign writes = wvalid_i && wready_o;
  assign reads = arvalid_i && arready_o;
  assign end_o = started_q && !start_o && !busy_i;

  for (genvar w = 0; w < Words; w++) begin : gen_argument
    always_ff @(posedge clk_i) begin
      if (writes && address_q == 12'(16 + 4 * w)) arguments_o[w] <= overlay(arguments_o[w], wdata_i, wstrb_i);
    end
  end

  always_ff @(posedge clk_i) begin
    if (awready_o) address_q <= awaddr_i;
    wready_o <= (awvalid_i && awready_o) || (wready_o && !wvalid_i);
    bvalid_o <= writes || (bvalid_o && !bready_i);
    rvalid_o <= reads || (rvalid_o && !rready_i);
    if (reads) begin
      rdata_o <= araddr_i == '0 ? 32'({done_q, !started_q, done_q, started_q}) : '0;
      if (araddr_i == '0) done_q <= 1'b0;
    end
    start_o <= 1'b0;
    if (!started_q && writes && address_q == '0 && wstrb_i[0] && wdata_i[0]) begin
      start_o   <= 1'b1;
      started_q <= 1'b1;
    end else if (end_o) begin
      started_q <= 1'b0;
      done_q <= 1'b1;
    end
    if (rst_i) {wready_o, bvalid_o, rvalid_o, start_o, started_q, done_q} <= '0;
  end
endmodule
