// Makes an AXI transfer of each request of a core's Wishbone or Avalon master. The core holds a request until it has
// been carried out, so its address and data go straight to the bus.
module weft_core_master_bridge #(
    parameter int Bits = 32
) (
    input  logic            clk_i,
    input  logic            rst_i,
    input  logic            reads_i,
    input  logic            writes_i,
    output logic            taken_o,
    output logic            responds_o,  // in the cycle after that
    output logic            has_read_o,
    output logic [Bits-1:0] data_o,
    output logic            arvalid_o,
    input  logic            arready_i,
    input  logic            rvalid_i,
    input  logic [Bits-1:0] rdata_i,
    output logic            awvalid_o,
    input  logic            awready_i,
    output logic            wvalid_o,
    input  logic            wready_i,
    input  logic            bvalid_i
);
  logic busy_q;

  always_ff @(posedge clk_i) begin
    if (arready_i) arvalid_o <= 1'b0;
    if (awready_i) awvalid_o <= 1'b0;
    if (wready_i) wvalid_o <= 1'b0;
    if (rvalid_i) data_o <= rdata_i;
    taken_o <= rvalid_i || bvalid_i;
    responds_o <= taken_o;
    if (taken_o) busy_q <= 1'b0;
    if (!busy_q && (reads_i || writes_i)) begin
      {busy_q, has_read_o, arvalid_o, awvalid_o, wvalid_o} <= {1'b1, {2{reads_i}}, {2{!reads_i}}};
    end
    if (rst_i) {busy_q, taken_o, responds_o, arvalid_o, awvalid_o, wvalid_o} <= '0;
  end
endmodule
