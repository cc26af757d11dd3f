// Its code for simulation is beyond Verilator, so it is read as synthesis reads it.
module modelled (input clock, output logic simulated);
`ifndef SYNTHESIS
  always @(posedge clock) begin
    @(negedge clock) simulated = 0;
  end
`else
  assign simulated = 1;
`endif
  // pragma translate_off
  covergroup seen @(posedge clock); coverpoint simulated; endgroup
  seen counts = new;
  // pragma translate_on
endmodule

module never_used;
  int split /* verilator split_var */;
  initial fork #1 split = 1; join_any
  not_verilog at all;
endmodule
