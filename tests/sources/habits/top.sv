// Verilator and Vivado agree on this kernel, which prints what its parts hold in their first cycles.
// synopsys_translate_on
/* verilator lint_off SOMETHING_OF_A_LATER_RELEASE */
/* verilator lint_off WIDTH */  // verilator_like prose
interface lane #(parameter int Bits = 8);
  logic [Bits-1:0] data;
  modport sink(input data);
endinterface

module sized #(parameter int Bits = 1) (
    input int more = 1,
    (* keep = "true" *) output int bits
);
  assign bits = Bits + more;
endmodule

module silent (output wire done);
endmodule

module measured (lane.sink in, output int bits);
  sized #(.Bits($bits(in.data))) inner (.bits);
endmodule

module top (input ap_clk, input ap_rst_n);
  int cycle = 0, bits;
  wire clear = cycle >= 3 && cycle < 6;
  wire cleared, open_enable, late_enable, majority, toggled, latched, set_early, simulated;
  wire [1:0] shared;
  wire [7:0] chosen, again, sum;

  flop held (.C(ap_clk), .D(1'b1), .CE(1'b1), .CLR(clear), .Q(cleared));
  flop open (.C(ap_clk), .D(1'b1), .CE(), .CLR(1'b0), .Q(open_enable));
  if (1) flop late (.C(ap_clk), .D(1'b1), .CE(cycle > 4), .CLR(1'b0), .Q(late_enable));
  chooser mux (cycle[2], 8'(cycle), 8'd99, chosen);
  vote #1 (majority, cycle[0], cycle[1], cycle[2]);
  toggle (strong0, strong1) divider (toggled, ap_clk, clear);
  latch #(1, 2) (latched, cycle[1], cycle[0]);
  redeclared twice (ap_clk, 8'(cycle), again, sum);
  watched checks (ap_clk, cycle[0], set_early);
  modelled model (ap_clk, shared[1]);
  assign simulated = shared[0];
  assign shared[0] = shared[1];
  silent idle (.done(shared[0]));
  lane #(23) wide ();
  measured measure (wide, bits);
  assign wide.data = 0;

  always @(posedge ap_clk) begin
    cycle <= cycle + 1;
    if (cycle < 9)
      $display("says %0d: %b%b%b %0d %b%b%b %0d %0d %b%b %0d", cycle, cleared, open_enable, late_enable, chosen, majority,
               toggled, latched, again, sum, set_early, simulated, bits);
  end
endmodule
