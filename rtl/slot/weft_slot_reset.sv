// Carries a slot's reset into another clock of its kernel. Registers start at 0, so the reset is active from the start.
module weft_slot_reset (
    input  logic clk_i,
    input  logic rst_i,
    output logic rst_o
);
  (* ASYNC_REG = "TRUE" *) logic [1:0] released_q = '0;

  always_ff @(posedge clk_i) released_q <= {released_q[0], !rst_i};
  assign rst_o = !released_q[1];
endmodule
