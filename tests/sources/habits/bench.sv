// A testbench that lies among the sources.
`include "uvm_macros.svh"
module bench;
  top kernel (0, 0);
endmodule
