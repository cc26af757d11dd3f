// Holds a work-group's tokens until all have come. It also tells each whether any of them voted.
module weft_hls_barrier #(
    parameter int TokenBits = 7,
    parameter int SlotBits  = 2,
    parameter int WarpBits  = 6   // of a warp's number within the largest group
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic [ WarpBits-1:0] last_warp_i,
    input  logic                 valid_i,
    input  logic [TokenBits-1:0] token_i,
    input  logic [ SlotBits-1:0] slot_i,
    input  logic                 vote_i,
    output logic                 valid_o,
    output logic [TokenBits-1:0] token_o,
    output logic                 vote_o
);
  localparam int Slots = 2 ** SlotBits;

  // A token that comes back while its group is leaving takes an entry that has been vacated.
  logic [TokenBits-1:0] parked[Slots * 2 ** WarpBits];
  logic [Slots-1:0][WarpBits-1:0] arrived_q;
  logic [Slots-1:0] voted_q;
  logic [WarpBits-1:0] left_q;
  logic completes, voted, leaving, leaving_vote;
  logic [SlotBits-1:0] leaving_slot;

  assign completes = arrived_q[slot_i] == last_warp_i;
  assign voted = vote_i || voted_q[slot_i];

  weft_hls_queue #(
      .Width(SlotBits + 1),
      .Depth(Slots)
  ) complete_groups (
      .clk_i,
      .rst_i,
      .push_i (valid_i && completes),
      .data_i ({slot_i, voted}),
      .pop_i  (leaving && left_q == last_warp_i),
      .valid_o(leaving),
      .data_o ({leaving_slot, leaving_vote})
  );

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      parked[{slot_i, arrived_q[slot_i]}] <= token_i;
      arrived_q[slot_i] <= completes ? '0 : arrived_q[slot_i] + 1'b1;
      voted_q[slot_i] <= voted && !completes;
    end
    valid_o <= leaving && !rst_i;
    if (leaving) begin
      token_o <= parked[{leaving_slot, left_q}];
      vote_o  <= leaving_vote;
      left_q  <= left_q == last_warp_i ? '0 : left_q + 1'b1;
    end
    if (rst_i) begin
      arrived_q <= '0;
      voted_q <= '0;
      left_q <= '0;
    end
  end
endmodule
