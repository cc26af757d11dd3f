// Dispatches a range's work-items in order, a warp a cycle, each with a free token. With Shared, a
// work-group also holds a slot, its copy of local memory, until all its tokens are back.
module weft_hls_dispatcher
  import weft_pkg::*;
#(
    parameter int Lanes = 1,
    parameter int TokenBits = 7,
    parameter int Tokens = 128,
    parameter int SlotBits = 2,
    parameter int WarpBits = 6,
    parameter bit Shared = 1'b0,
    parameter bit OneGroup = 1'b0  // at a time
) (
    input  logic                          clk_i,
    input  logic                          rst_i,
    input  logic                          start_i,
    input  word_t [2:0]                   local_size_i,
    input  word_t [2:0]                   group_count_i,
    input  word_t [2:0]                   global_offset_i,
    output logic                          busy_o,
    output logic                          valid_o,
    output logic  [TokenBits-1:0]         token_o,
    output logic  [ SlotBits-1:0]         slot_o,
    output logic  [    Lanes-1:0]         active_o,
    output logic  [    Lanes-1:0][2:0][7:0] local_id_o,
    output word_t [2:0]                   group_id_o,
    output word_t [2:0]                   group_start_o,  // the global id of the group's first item
    output logic  [ WarpBits-1:0]         last_warp_o,    // all ones until a whole group is out
    input  logic                          retire_i,
    input  logic  [TokenBits-1:0]         retired_token_i,
    input  logic  [ SlotBits-1:0]         retired_slot_i
);
  typedef logic [TokenBits:0] count_t;

  logic running_q, dispatches, has_fresh, has_used;
  logic [2:0][7:0] item_q, last_item_q;
  word_t [2:0] group_q, start_q;
  logic [SlotBits-1:0] slot_q;
  logic [WarpBits-1:0] warp_q;
  logic [TokenBits-1:0] used_token;
  count_t fresh_q, live_q;
  count_t slot_tokens_q[2 ** SlotBits];

  weft_hls_queue #(
      .Width(TokenBits),
      .Depth(2 ** TokenBits)
  ) used_tokens (
      .clk_i,
      .rst_i,
      .push_i (retire_i),
      .data_i (retired_token_i),
      .pop_i  (dispatches && !has_fresh),
      .valid_o(has_used),
      .data_o (used_token)
  );

  assign has_fresh = fresh_q != count_t'(Tokens);
  assign dispatches = running_q && (has_fresh || has_used) &&
      (warp_q != '0 || (OneGroup ? live_q == '0 : !Shared || slot_tokens_q[slot_q] == '0));
  assign busy_o = running_q || live_q != '0;

  task automatic next_group();
    logic carry = 1'b1;
    for (int d = 0; d < 3; d++) begin
      if (carry) begin
        carry = group_q[d] + 1 >= group_count_i[d];
        group_q[d] <= carry ? '0 : group_q[d] + 1;
        start_q[d] <= carry ? global_offset_i[d] : start_q[d] + local_size_i[d];
      end
    end
    running_q <= !carry;
    slot_q <= slot_q + 1'b1;
    last_warp_o <= warp_q;
  endtask

  task automatic dispatch();
    logic [2:0][7:0] item = item_q;
    logic ended = 1'b0;
    for (int l = 0; l < Lanes; l++) begin
      logic carry = 1'b1;
      active_o[l]   <= !ended;
      local_id_o[l] <= item;
      for (int d = 0; d < 3; d++) begin
        if (carry) begin
          carry   = item[d] == last_item_q[d];
          item[d] = carry ? '0 : item[d] + 1'b1;
        end
      end
      ended |= carry;
    end
    token_o <= has_fresh ? fresh_q[TokenBits-1:0] : used_token;
    slot_o <= slot_q;
    group_id_o <= group_q;
    group_start_o <= start_q;
    fresh_q <= fresh_q + count_t'(has_fresh);
    item_q <= ended ? '0 : item;
    warp_q <= ended ? '0 : warp_q + 1'b1;
    if (ended) next_group();
  endtask

  always_ff @(posedge clk_i) begin
    valid_o <= dispatches && !rst_i;
    live_q  <= live_q + count_t'(dispatches) - count_t'(retire_i);
    if (dispatches) dispatch();
    for (int s = 0; s < 2 ** SlotBits; s++) begin
      if (rst_i || !Shared) slot_tokens_q[s] <= '0;
      else
        slot_tokens_q[s] <= slot_tokens_q[s] + count_t'(dispatches && slot_q == SlotBits'(s)) -
            count_t'(retire_i && retired_slot_i == SlotBits'(s));
    end
    if (start_i) begin
      running_q <= 1'b1;
      for (int d = 0; d < 3; d++) last_item_q[d] <= local_size_i[d] == '0 ? '0 : 8'(local_size_i[d] - 1);
      item_q <= '0;
      group_q <= '0;
      start_q <= global_offset_i;
      slot_q <= '0;
      warp_q <= '0;
      last_warp_o <= '1;
    end
    if (rst_i) begin
      running_q <= 1'b0;
      fresh_q <= '0;
      live_q <= '0;
    end
  end
endmodule
