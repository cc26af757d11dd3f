// Nobody calls it. Long after its reset it prints how its registers came out, in one line for each kind.
module starter (
    input ap_clk, ap_rst_n
);
  // A reset that is delayed by 100 cycles, then stretched by 4,000, and is low from time 0 in all its forms.
  logic [99:0] delay = '0;
  logic [11:0] stretch = 0;
  logic [1:0] ready = 0;
  always @(posedge ap_clk) delay <= {delay[98:0], ap_rst_n};
  always @(posedge ap_clk or negedge delay[99]) stretch <= delay[99] ? stretch + (stretch != 4000) : 0;
  always @(posedge ap_clk) ready <= {2{stretch == 4000}};

  // A clock that is gated off until that reset is over.
  logic passes;
  always_latch if (!ap_clk) passes = ready[0];
  wire gated = ap_clk && passes;
  logic [7:0] direct, inverted, lanes[2];
  always @(posedge gated or negedge ready[1]) if (!ready[1]) direct <= 11;
  wire busy = !ready[0];
  always @(posedge gated or posedge busy) if (busy) inverted <= 22;
  for (genvar i = 0; i < 2; i++) preset #(33 + i) u_lane (.clk_i(gated), .rst_ni(ready[i]), .value_o(lanes[i]));

  // Checks that fail until a synchronous reset has acted.
  logic [2:0] hot;
  logic [7:0] meaning;
  always @(posedge ap_clk) hot <= ap_rst_n ? hot : 3'b010;
  always_comb unique case (1'b1) hot[0]: meaning = 1; hot[1]: meaning = 44; hot[2]: meaning = 3; endcase
  always_comb case (hot) 1, 2, 4: ; default: $fatal(1, "no such state"); endcase
  always_comb if (ap_rst_n) assert ($onehot(hot));
  assert property (@(posedge ap_clk) disable iff (!ap_rst_n) hot != 0);

  // Values that stand from the start, behind write enables that have none until the reset.
  logic [7:0] memory[4] = '{1, 2, 3, 4}, total = 55, address, enables;
  int counted;
  logic resets = 0;
  always @(posedge ap_clk) begin
    resets <= !ap_rst_n;
    if (resets) {address, enables} <= '0;
    if (enables != 0) {memory[address[1:0]], total, counted} <= '1;
  end

  // What nothing resets.
  logic [31:0] loose, loose_memory[2];
  logic [99:0] loose_wide;
  always @(posedge ap_clk) if (&stretch) {loose, loose_memory[0], loose_memory[1], loose_wide} <= '0;
  generated u_generated (.ap_clk, .ap_rst(!ap_rst_n), .tells_i(tells));

  logic has_told = 0;
  wire tells = ready[0] && !has_told;
  initial $display("initial at %0d", $time);
  always @(posedge ap_clk) if (tells) begin
    has_told <= 1;
    $display("reset %0d %0d %0d %0d %0d", direct, inverted, lanes[0], lanes[1], meaning);
    $display("kept %0d %0d %0d %0d %0d %0d", memory[0], memory[1], memory[2], memory[3], total, counted);
    $display("loose %0h %0h %0h %0h", loose, loose_memory[0], loose_memory[1], loose_wide);
  end
endmodule

module preset #(
    parameter int Value = 0
) (
    input clk_i, rst_ni,
    output logic [7:0] value_o
);
  /* verilator no_inline_module */
  always @(posedge clk_i or negedge rst_ni) if (!rst_ni) value_o <= Value;
endmodule

// Named as Vitis HLS names its registers, and like those it counts on a chip's zeros.
module generated (
    input ap_clk, ap_rst, tells_i
);
  logic [1:0] ap_CS_fsm;
  logic [31:0] exits;
  always @(posedge ap_clk) begin
    ap_CS_fsm <= ap_rst ? 1 : ap_CS_fsm << tells_i;
    if (ap_CS_fsm == 2 && !ap_rst) exits <= exits << 1;
    if (tells_i) $display("generated %0d", exits);
  end
endmodule
