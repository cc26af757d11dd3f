// Tells when a block needs the edges of its clock: while something stirs it, and until its pipelines have run dry.
// Only a simulator listens, and leaves the other edges out.
module weft_sleep_timer #(
    // The most cycles for which the block goes on changing after it was last stirred or busy.
    parameter int Linger = 2
) (
    input  logic clk_i,    // the block's
    // From outside the block. A simulator works this out in every cycle, so it should be cheap. A reset must raise it.
    input  logic stir_i,
    input  logic busy_i,   // from inside
    output logic awake_o
);
  logic [Linger-1:0] recent_q;

  always_ff @(posedge clk_i) recent_q <= stir_i || busy_i ? '1 : recent_q >> 1;
  assign awake_o = stir_i || recent_q[0];
endmodule
