// Holds a channel to AXI's rule that an offer stands, unchanged, until it is taken.
module weft_slot_steady #(
    parameter int Width = 1
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             valid_i,
    input  logic             ready_i,
    input  logic [Width-1:0] payload_i,
    output logic             broken_o,
    output logic             stirs_o     // an offer comes, goes or changes
);
  logic standing_q;
  logic [Width-1:0] payload_q;

  assign stirs_o = standing_q ? !valid_i || ready_i || payload_i != payload_q : valid_i;

  always_ff @(posedge clk_i) begin
    if (standing_q) begin
      if (!valid_i || payload_i != payload_q) broken_o <= 1'b1;
    end else if (valid_i && !ready_i) begin
      payload_q <= payload_i;
    end
    standing_q <= valid_i && !ready_i;
    if (rst_i) begin
      standing_q <= 1'b0;
      broken_o   <= 1'b0;
    end
  end
endmodule
