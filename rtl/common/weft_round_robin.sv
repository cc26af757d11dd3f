// The round-robin arbiter. It grants the first request after the one that it last granted, and request 0 first of all.
module weft_round_robin
  import weft_pkg::*;
#(
    parameter int Count = 2,
    // 0: the grant follows the requests within the cycle, and is empty if there are none.
    // 1: the grant is a register, so a ready that is made from it does not depend on any valid. It stays with a lone
    //    requester, who loses no cycle, and reaches another a cycle after that one asks.
    parameter bit Registered = 1'b0,
    localparam int IndexBits = index_bits(Count)
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic [    Count-1:0] requests_i,
    // Whoever has the grant has had its turn.
    input  logic                 advance_i,
    output logic [    Count-1:0] grant_o,
    output logic [IndexBits-1:0] index_o
);
  typedef logic [Count-1:0] set_t;
  typedef set_t [IndexBits-1:0] masks_t;

  function automatic masks_t index_masks();
    masks_t masks;
    for (int b = 0; b < IndexBits; b++) for (int i = 0; i < Count; i++) masks[b][i] = 1'(i >> b);
    return masks;
  endfunction

  // For each bit of an index, the requesters that have it set.
  localparam masks_t WithIndexBit = index_masks();

  // The requesters after the last that was granted.
  set_t later_q;

  function automatic set_t candidates();
    return (requests_i & later_q) != '0 ? requests_i & later_q : requests_i;
  endfunction

  function automatic set_t lowest(set_t set);
    return set & -set;
  endfunction

  function automatic set_t after_lowest(set_t set);
    return set ^ -set;
  endfunction

  function automatic logic [IndexBits-1:0] index_of(set_t grant);
    logic [IndexBits-1:0] index = '0;
    for (int b = 0; b < IndexBits; b++) index |= IndexBits'((grant & WithIndexBit[b]) != '0) << b;
    return index;
  endfunction

  if (Registered) begin : gen_registered
    always_ff @(posedge clk_i) begin
      if ((requests_i & ~grant_o) != '0) begin
        automatic set_t set = candidates();
        if (advance_i) {grant_o, index_o, later_q} <= {lowest(set), index_of(lowest(set)), after_lowest(set)};
      end
      if (rst_i) {grant_o, index_o, later_q} <= {set_t'(1), IndexBits'(0), ~set_t'(1)};
    end
  end else begin : gen_at_once
    set_t set;

    always_comb begin
      set = '0;
      grant_o = '0;
      index_o = '0;
      if (requests_i != '0) begin
        set = candidates();
        grant_o = lowest(set);
        index_o = index_of(grant_o);
      end
    end

    always_ff @(posedge clk_i) begin
      if (advance_i && requests_i != '0) later_q <= after_lowest(set);
      if (rst_i) later_q <= '0;
    end
  end
endmodule
