// The accesses that make one request. It asks a port for each token in turn, and counts those that are
// complete. A token none of whose lanes wants any of them does not need the port.
module weft_hls_request #(
    parameter int TokenBits = 7,
    // Requests whose order matters take turns, a token each.
    parameter bit TakesTurns = 1'b0,
    parameter bit HasFirstTurn = 1'b0
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 valid_i,
    input  logic [TokenBits-1:0] token_i,
    output logic [TokenBits-1:0] token_o,
    input  logic                 wanted_i,
    input  logic                 held_i,
    input  logic                 turn_i,
    output logic                 turn_o,
    output logic                 request_o,
    input  logic                 grant_i,
    input  logic                 answer_i,
    output logic                 complete_o,
    input  logic                 leave_i,
    // For the profile.
    output logic                 is_held_o,
    output logic                 awaits_o
);
  typedef logic [TokenBits:0] count_t;

  // Both queues are in order, so the oldest token is complete when it was skipped or has its answer.
  logic waiting, is_due, moves, has_moved, was_wanted, has_turn_q;
  count_t answers_q;

  assign is_due = waiting && (!TakesTurns || has_turn_q);
  assign request_o = is_due && wanted_i && !held_i;
  assign moves = is_due && (grant_i || !wanted_i);
  assign turn_o = moves;
  assign is_held_o = is_due && !moves;
  assign awaits_o = has_moved && !complete_o;
  assign complete_o = has_moved && (!was_wanted || answers_q != '0);

  weft_hls_queue #(
      .Width(TokenBits),
      .Depth(2 ** TokenBits)
  ) tokens (
      .clk_i,
      .rst_i,
      .push_i (valid_i),
      .data_i (token_i),
      .pop_i  (moves),
      .valid_o(waiting),
      .data_o (token_o)
  );

  weft_hls_queue #(
      .Width(1),
      .Depth(2 ** TokenBits)
  ) moved (
      .clk_i,
      .rst_i,
      .push_i (moves),
      .data_i (wanted_i),
      .pop_i  (leave_i),
      .valid_o(has_moved),
      .data_o (was_wanted)
  );

  always_ff @(posedge clk_i) begin
    answers_q <= rst_i ? '0 : answers_q + count_t'(answer_i) - count_t'(leave_i && was_wanted);
    has_turn_q <= rst_i ? HasFirstTurn : turn_i || (has_turn_q && !moves);
  end
endmodule
