`include "team.svh"
module top #(parameter int Width = 1, parameter Label = "none") (input ap_clk, input ap_rst_n);
  import "DPI-C" context function int count_on(input int from);
  import "DPI-C" function string decorated(input string text);
  import "DPI-C" function real cbrt(input real value);
  import "DPI-C" function void never_defined();
  export "DPI-C" function width;
  function int width();
    return Width;
  endfunction

  int found, kept, depth = 0;
  string name = "nobody";
  logic [3:0] step;
  found_cell by_name (found);
  library_cell from_library (kept);
  always @(posedge ap_clk) begin
    step <= !ap_rst_n ? 0 : step + 4'(step != 15);
    if (step == 1 && ap_rst_n) begin
      void'($value$plusargs("depth=%d", depth));
      void'($value$plusargs("name=%s", name));
      $display("says %s %0s %0d %0d %0d %0d %0d %s", `GREETING, Label, `ANSWER, found + kept, count_on(100), int'(cbrt(27.0)), depth, decorated(name));
    end
    if (step == 2 && $test$plusargs("rare")) begin
      $display("says rare");
    end
    if (step == 3 && $test$plusargs("missing")) never_defined();
  end
  cover property (@(posedge ap_clk) ap_rst_n && step == 7);
endmodule

// This takes the place of the library's.
/* verilator lint_off DECLFILENAME */
/* verilator lint_off FROMTHEFUTURE */
module replaced_cell (output int value);
  assign value = 2;
endmodule
