// Takes a warp's accesses to global memory apart into transactions, one for each line that they touch.
module weft_hls_coalescer
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Lanes = 1
) (
    input  logic                      clk_i,
    input  logic                      rst_i,
    input  access_t                   accesses_i[Lanes],
    input  logic                      issue_i,
    output line_address_t             line_o,
    output logic          [Lanes-1:0] lanes_o,
    output logic                      last_o
);
  logic [Lanes-1:0] served_q, pending;

  always_comb begin
    line_o = accesses_i[Lanes-1].address[31:LineShift];
    for (int l = Lanes - 1; l >= 0; l--) begin
      pending[l] = accesses_i[l].wanted && !served_q[l];
      if (pending[l]) line_o = accesses_i[l].address[31:LineShift];
    end
    for (int l = 0; l < Lanes; l++) lanes_o[l] = pending[l] && accesses_i[l].address[31:LineShift] == line_o;
    last_o = lanes_o == pending;
  end

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      served_q <= '0;
    end else if (issue_i) begin
      served_q <= last_o ? '0 : served_q | lanes_o;
    end
  end
endmodule
