// The head of a single work-item's pipelined loop. Each iteration gets a token of its own, as soon as
// the one before it has decided to go on.
module weft_hls_iterator #(
    parameter int TokenBits = 7,
    parameter int Interval = 1,
    parameter int Most = 2 ** TokenBits  // iterations at once
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 enter_i,
    input  logic                 one_at_a_time_i,
    output logic                 due_o,
    input  logic                 may_start_i,
    input  logic                 deciding_i,
    input  logic                 again_i,  // a cycle later
    input  logic                 finished_i,
    output logic                 valid_o,
    output logic [TokenBits-1:0] token_o,
    output logic                 first_o,
    output logic                 running_o,
    output logic                 exit_o
);
  localparam int PauseBits = $clog2(Interval + 1);

  logic decided_q, due, due_q, last_q;
  logic [TokenBits:0] running_q;
  logic [PauseBits-1:0] pause_q;

  assign due = due_q || (decided_q && again_i);
  assign due_o = due && pause_q == '0 && running_q != (one_at_a_time_i ? 1 : (TokenBits + 1)'(Most));
  assign valid_o = due_o && may_start_i;
  assign running_o = running_q != '0;
  assign exit_o = last_q && !running_o;

  always_ff @(posedge clk_i) begin
    decided_q <= deciding_i && !rst_i;
    due_q <= enter_i || (due && !valid_o);
    first_o <= enter_i || (first_o && !valid_o);
    last_q <= (decided_q && !again_i) || (last_q && !exit_o);
    running_q <= running_q + (TokenBits + 1)'(valid_o) - (TokenBits + 1)'(finished_i);
    if (valid_o) token_o <= token_o + 1'b1;
    if (valid_o) pause_q <= PauseBits'(Interval - 1);
    else if (pause_q != '0) pause_q <= pause_q - 1'b1;
    if (rst_i) begin
      due_q <= 1'b0;
      first_o <= 1'b0;
      last_q <= 1'b0;
      running_q <= '0;
      token_o <= '0;
      pause_q <= '0;
    end
  end
endmodule
