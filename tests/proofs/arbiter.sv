// weft_round_robin grants the first request after the one that it last granted, and so starves nobody: a request that
// stands is granted before any other is granted twice.
//
// parameters: -GCount=1 -GRegistered=1
// parameters: -GCount=2 -GRegistered=0
// parameters: -GCount=2 -GRegistered=1
// parameters: -GCount=9 -GRegistered=1
// parameters: -GCount=32 -GRegistered=0
// mutant: weft_round_robin.sv s/return set ^ -set/return set | -set/
// mutant: weft_round_robin.sv s/? requests_i & later_q :/? requests_i :/
// mutant: weft_round_robin.sv s/if (advance_i && /if (/
module arbiter
  import weft_pkg::*;
#(
    parameter int Count = 2,
    parameter bit Registered = 1'b0,
    localparam type set_t = logic [Count-1:0],
    localparam type index_t = logic [index_bits(Count)-1:0]
) (
    input logic clk_i, rst_i, advance_i,
    input set_t requests_i,
    input index_t watched_i  // the solver's choice of a requester, taken at the reset
);
  set_t grant;
  index_t index;

  weft_round_robin #(.Count(Count), .Registered(Registered)) dut (
      .clk_i, .rst_i, .requests_i, .advance_i, .grant_o(grant), .index_o(index));

  // How many requesters come between `from` and `to`, going round.
  function automatic logic [7:0] between(index_t from, index_t to);
    return to > from ? 8'(to) - 8'(from) - 8'd1 : 8'(Count - 1) + 8'(to) - 8'(from);
  endfunction

  logic was_reset_q = 1'b0;
  index_t last_q, watched_q, next;
  logic [7:0] passed_over_q;  // grants to others while the watched request has stood

  always_comb begin
    next = last_q;
    for (int i = Count - 1; i >= 0; i--) if (requests_i[i]) next = index_t'(i);
    for (int i = Count - 1; i >= 0; i--) if (requests_i[i] && index_t'(i) > last_q) next = index_t'(i);
  end

  always_ff @(posedge clk_i) begin
    if (advance_i) last_q <= next;
    if (!requests_i[watched_q] || (advance_i && next == watched_q)) passed_over_q <= '0;
    else if (advance_i) passed_over_q <= passed_over_q + 1'b1;
    if (rst_i) begin
      {was_reset_q, watched_q, passed_over_q} <= {1'b1, watched_i, 8'd0};
      last_q <= index_t'(Registered ? 0 : Count - 1);
    end
  end

  always_comb begin
    assume ((was_reset_q || rst_i) && watched_i < Count);
    if (was_reset_q) begin
      if (Registered) GrantStaysWithTheLast : assert (index == last_q && grant == set_t'(1) << last_q);
      else if (requests_i == '0) NoRequestNoGrant : assert (grant == '0);
      else GrantGoesToTheNext : assert (index == next && grant == set_t'(1) << next);
      NobodyStarves : assert (9'(passed_over_q) + 9'(between(last_q, watched_q)) < Count);
      MaskMatchesTheLast : assert (dut.later_q == set_t'('1) << 1 << last_q && last_q < Count && watched_q < Count);
      RequestWaitsItsTurn : cover (passed_over_q == (Count > 1));
    end
  end
endmodule
