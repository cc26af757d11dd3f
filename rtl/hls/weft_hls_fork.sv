// Starts each of several processes as soon as it may, and passes the token on when all have ended.
module weft_hls_fork #(
    parameter int Processes = 2,
    parameter logic [Processes-1:0] Endless = '0  // these start only once, and count as ended from then on
) (
    input  logic                 clk_i,
    input  logic                 rst_i,
    input  logic                 valid_i,
    input  logic [Processes-1:0] may_start_i,
    output logic [Processes-1:0] start_o,
    input  logic [Processes-1:0] end_i,
    output logic [Processes-1:0] ended_o,
    output logic                 valid_o
);
  logic [Processes-1:0] waiting_q, running_q, starts;

  assign starts  = waiting_q & may_start_i;
  assign valid_o = ended_o == '1;

  always_ff @(posedge clk_i) begin
    start_o   <= starts & ~running_q;
    running_q <= running_q | (starts & Endless);
    waiting_q <= valid_i ? '1 : waiting_q & ~may_start_i;
    ended_o   <= valid_o ? '0 : ended_o | end_i | (starts & Endless);
    if (rst_i) {start_o, running_q, waiting_q, ended_o} <= '0;
  end
endmodule
