// For simulation alone, and so not packaged.
module helper (output [7:0] value);
  assign value = 0;
endmodule
