// Gives the VHDL every pair of operands, and compares its results with what the language defines.
module checks (input ap_clk, input ap_rst_n);
  logic [7:0] step = 0;
  wire signed [3:0] a = step[7:4], b = step[3:0] == 0 ? 1 : step[3:0];
  wire signed [3:0] quotient, remainder, modulus, shifted, magnitude, least, chosen;
  wire [7:0] product, stored, passed, flopped, counted, marked;
  wire [2:0] rotated;
  wire [1:0] sliced;
  wire [39:0] wide;
  wire ready, is_small;
  OPERATIONS #(.width(2 + 2)) operations (.A(a), .*);
  storage storage (.clock(ap_clk), .reset(!ap_rst_n), .address(step[1:0]), .data(step), .write(step[7]), .*);

  int errors = 0, rest;
  logic [7:0] memory[4] = '{8'h11, 8'h22, 8'h77, 8'h77}, flops[4], old_word, new_word, count = 8'h05, marks = 8'hf0;
  logic is_over = 0;
  always @(posedge ap_clk) begin
    count <= count + 1;
    old_word <= memory[step[1:0]];
    new_word <= step[7] ? step : memory[step[1:0]];
    if (step[7]) memory[step[1:0]] <= step;
    if (step[7]) marks[step[1:0]] <= step[2];
    flops[step[1:0]] <= step;
    if (!ap_rst_n) flops <= '{default: 8'h33};
    if (ap_rst_n && !is_over) begin
      rest = int'(a) % int'(b);
      errors += quotient != 4'(int'(a) / int'(b));
      errors += remainder != rest;
      errors += modulus != (rest + int'(b)) % int'(b);
      errors += shifted != a >>> step[1:0];
      errors += magnitude != 4'(a < 0 ? -a : a);
      errors += least != (a < b ? a : b);
      errors += chosen != (step[1:0] == 0 ? a : step[1:0] == 3 ? 4'sd7 : b);
      errors += product != 8'(int'(a) * int'(b));
      errors += rotated != 3'({a[2:0], a[2:0]} << step[3:0] % 3 >> 3);
      errors += sliced != step[step[1:0]+3+:2];
      errors += marked != marks;
      errors += wide != 40'h12_3456_789a || !ready || !is_small;
      errors += stored != old_word || passed != new_word || flopped != flops[step[1:0]] || counted != count;
      {is_over, step} <= step + 1;
      if (step == 255) $display("says %0d errors", errors);
    end
  end

  typedef logic [15:0] word;
  word results[4];
  settings plain (.result(results[0]));
  settings #(.Offset(-3), .Mask(4'ha), .Name("four"), .Doubles(1), .Gain(2.5), .Mode("fast")) all (.result(results[1]));
  for (genvar i = 2; i < 4; i++) begin : each
    settings #(100 * i) by_place (results[i]);
  end
  wire [7:0] old;
  old_style old_style (.\default (1'b1), .result(old));
  always @(posedge ap_clk) if (step == 255) $display("says %0d %0d %0d %0d %0d", results[0], results[1], results[2], results[3], old);
endmodule

// VHDL instantiates this, and this instantiates VHDL again.
module adder #(parameter AMOUNT = 0, parameter real GAIN = 0.0) (input [15:0] x, output [15:0] y);
  wire [15:0] amount;
  constant_of #(.Value(AMOUNT < 0 ? 1000 - AMOUNT : AMOUNT)) source (amount);
  assign y = x + amount + 16'(int'(10 * GAIN));
endmodule
