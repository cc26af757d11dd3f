// The ap_ctrl_hs registers through which a slot calls a core. Arguments start at 0x10.
module weft_core_calls
  import weft_core_pkg::*;
#(
    parameter int Words = 1
) (
    input  logic           clk_i,
    input  logic           rst_i,
    input  logic           selected_i,
    input  access_t        access_i,
    output answer_t        answer_o,
    output logic           start_o,
    input  logic           busy_i,
    output logic    [31:0] arguments_o[Words],
    // What a read of each argument's word gives.
    input  logic    [31:0] results_i  [Words]
);
  localparam int FirstWord = 4;

  logic started_q, done_q, unused_strobes;

  // A slot writes whole words.
  assign unused_strobes = ^access_i.strobes;

  always_ff @(posedge clk_i) begin
    start_o  <= 1'b0;
    answer_o <= '0;
    if (selected_i && access_i.valid && !answer_o.valid) begin
      automatic int word = 32'(access_i.offset[11:2]) - FirstWord;
      answer_o.valid <= 1'b1;
      if (word >= 0 && word < Words) begin
        if (access_i.writes) arguments_o[word] <= access_i.value;
        else answer_o.value <= results_i[word];
      end else if (word == -FirstWord && !access_i.writes) begin
        answer_o.value <= 32'({!started_q, done_q, started_q});
        done_q <= 1'b0;
      end else if (word == -FirstWord && access_i.value[0] && !started_q) begin
        {start_o, started_q} <= '1;
      end
    end
    if (started_q && !start_o && !busy_i) {started_q, done_q} <= 2'b01;
    if (rst_i) {start_o, started_q, done_q, answer_o} <= '0;
  end
endmodule
