// Takes bursts from the two masters in turn, and holds one until it has been dealt with.
// Master 1 is the one for global memory.
module weft_burst_mux
  import weft_axi_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic       [1:0] valid_i,
    output logic       [1:0] ready_o,
    input  axi_burst_t [1:0] burst_i,

    output logic       valid_o,
    input  logic       done_i,
    output logic       windowed_o,
    output axi_burst_t burst_o
);
  logic vacant, chosen;
  logic [1:0] grant;

  assign vacant  = !valid_o || done_i;
  assign ready_o = vacant ? grant : '0;

  weft_round_robin u_arbiter (
      .clk_i, .rst_i, .requests_i(valid_i), .advance_i(vacant), .grant_o(grant), .index_o(chosen));

  always_ff @(posedge clk_i) begin
    if (vacant) valid_o <= |valid_i;
    if (vacant && |valid_i) begin
      windowed_o <= chosen;
      burst_o <= burst_i[chosen];
    end
    if (rst_i) {valid_o, windowed_o} <= '0;
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    BurstStaysIn512Bytes :
    assert (valid_o -> burst_o.addr[4:0] == '0 && 32'(burst_o.addr[8:5]) + 32'(burst_o.len) < 16);
  end
`endif
endmodule
