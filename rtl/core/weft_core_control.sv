// Turns the slot's AXI4-Lite port into single accesses. One that nothing claims is refused.
module weft_core_control
  import weft_core_pkg::*;
(
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic           awvalid_i,
    output logic           awready_o,
    input  logic    [31:0] awaddr_i,
    input  logic           wvalid_i,
    output logic           wready_o,
    input  logic    [31:0] wdata_i,
    input  logic    [ 3:0] wstrb_i,
    output logic           bvalid_o,
    input  logic           bready_i,
    output logic    [ 1:0] bresp_o,
    input  logic           arvalid_i,
    output logic           arready_o,
    input  logic    [31:0] araddr_i,
    output logic           rvalid_o,
    input  logic           rready_i,
    output logic    [31:0] rdata_o,
    output logic    [ 1:0] rresp_o,
    output access_t        access_o,
    input  logic           claimed_i,
    input  answer_t        answer_i
);
  assign wready_o = awready_o;
  assign rresp_o  = bresp_o;

  always_ff @(posedge clk_i) begin
    {awready_o, arready_o} <= '0;
    if (access_o.valid) begin
      if (answer_i.valid || !claimed_i) begin
        access_o.valid <= 1'b0;
        {bvalid_o, rvalid_o} <= {access_o.writes, !access_o.writes};
        rdata_o <= answer_i.value;
        bresp_o <= {answer_i.refused || !claimed_i, !claimed_i};
      end
    end else if (bvalid_o || rvalid_o) begin
      if (bready_i) bvalid_o <= 1'b0;
      if (rready_i) rvalid_o <= 1'b0;
    end else if (awvalid_i && wvalid_i) begin
      awready_o <= 1'b1;
      access_o  <= '{valid: 1'b1, writes: 1'b1, offset: awaddr_i, value: wdata_i, strobes: wstrb_i};
    end else if (arvalid_i) begin
      arready_o <= 1'b1;
      access_o  <= '{valid: 1'b1, writes: 1'b0, offset: araddr_i, value: '0, strobes: '1};
    end
    if (rst_i) {access_o.valid, bvalid_o, rvalid_o, awready_o, arready_o} <= '0;
  end
endmodule
