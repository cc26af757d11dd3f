// Seeded random stalls for a kernel's ports: short ones, and others of 32 cycles or more.
module weft_slot_stalls
  import weft_pkg::*;
(
    input  logic  clk_i,
    input  logic  enable_i,
    input  word_t seed_i,    // 0 for no stalls
    output logic  active_o,
    output word_t stalls_o
);
  logic [63:0] random_q;
  logic [4:0] count_q;
  word_t long_q;

  assign active_o = enable_i && random_q != '0;

  always_ff @(posedge clk_i) begin
    if (!enable_i) begin
      random_q <= {seed_i, seed_i};
      count_q  <= '0;
      long_q   <= '0;
      stalls_o <= '0;
    end else if (random_q != '0) begin
      // Marsaglia's xorshift.
      automatic logic [63:0] first = random_q ^ random_q << 13;
      automatic logic [63:0] second = first ^ first >> 7;
      automatic word_t one_in_four = random_q[63:32] & random_q[31:0];
      random_q <= second ^ second << 17;
      count_q  <= count_q + 1'b1;
      if (count_q == '1) long_q <= one_in_four;
      stalls_o <= long_q | one_in_four;
    end
  end
endmodule
