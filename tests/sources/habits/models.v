// Models in the style of a vendor's library, and in Verilog-2001.
module glbl;
  reg GSR = 1;
  initial #100 GSR = 0;
endmodule

module flop (input C, input D, input CE, input CLR, output Q);
  reg do;
  wire enable = (CE === 1'bz) || CE;
  wire reset = glbl.GSR || CLR;
  assign Q = do;
  initial begin
    assign do = 0;
    while (C !== 1'b0) #10;
    deassign do;
  end
  always @(reset) if (reset) assign do = 0; else deassign do;
  always @(posedge C) if (enable) do <= D;
endmodule

module chooser (input pick, input [7:0] a, input [7:0] b, output reg [7:0] y);
  always @(pick) if (pick) assign y = a; else assign y = b;
  initial assign y = b;
endmodule

primitive vote (y, a, b, c);
  output y;
  input a, b, c;
  table
    1 1 ? : 1;  1 ? 1 : 1;  ? 1 1 : 1;
    0 0 ? : 0;  0 ? 0 : 0;  ? 0 0 : 0;
  endtable
endprimitive

primitive toggle (output reg q = 1'b1, input clock, input clear);
  table
    ?    1    : ? : 0;
    (01) 0    : 0 : 1;
    r    0    : 1 : 0;
    (1?) 0    : ? : -;
    ?    (10) : ? : -;
    (0x) 0    : ? : x;
  endtable
endprimitive

primitive latch (q, open, d);
  output q; reg q;
  input open, d;
  initial q = 0;
  table
    1 1 : ? : 1;
    1 0 : ? : 0;
    0 ? : ? : -;
  endtable
endprimitive

module redeclared (input clock, input [7:0] in, output [7:0] late, output [7:0] sum);
  wire clock;
  reg [7:0] late = 50, unused;
  wire [7:0] one;
  wire [7:0] one = 1, sum = in + one;
  always @(posedge clock) late <= in;
endmodule
