module helper (output [7:0] value);
  assign value = 42;
endmodule
