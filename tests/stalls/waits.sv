// Ways to wait with no port moving. The first ones never end, though something in them changes for ever. The others end
// after about count_i cycles, and each hides its progress in another kind of logic.
module waits (
    input clk_i, runs_i,
    input [31:0] way_i, count_i,
    input [63:0] cycles_i,
    output logic over_o
);
  // As in subject.h.
  typedef enum {
    Stuck, TimeoutInOtherState, Circles, PacedByCounter,
    Counts, ShiftRegister, WideCounter, InMemory, InSubmodule, InFunction, DividedClock, InReal, InQueue, ByTime, ByChance,
    BehindArithmetic
  } way_e;

  logic [31:0] age, shifts, words[4], inner;
  logic [95:0] wide;
  logic [2:0] state;
  logic [3:0] slow = 0;
  real sum;
  int queue[$];
  time began;

  function automatic int first_one(logic [31:0] bits);
    for (int i = 31; i >= 0; i--) if (bits[i]) return i;
    return -1;
  endfunction

  // The argument is a constant in the call, so this is true throughout only for who works each operation out exactly.
  function automatic logic [63:0] mixture(logic [31:0] n);
    logic signed [15:0] negative = -16'(n[7:0]) - 1;
    return {n * 32'h9e3779b9, ~n << n[2:0]} - {32'(negative >>> 3), n >> 5} ^ 64'({negative < 0, negative >= -16'sd9, n > 5});
  endfunction
  logic [63:0] mixed;

  ticker u_ticker (.clk_i, .runs_i(runs_i && way_i == InSubmodule), .count_o(inner));

  wire divided = runs_i && way_i == DividedClock && age[14];
  always @(posedge divided or negedge runs_i) slow <= runs_i ? slow + 1 : 0;

  always @(posedge clk_i) begin
    age <= age + 1;
    mixed <= mixture(count_i);
    case (way_i)
      TimeoutInOtherState: if (state == 5 && cycles_i[40:0] == 41'(count_i)) over_o <= 1;
      Circles: {state, over_o} <= {state == 6 ? 3'd0 : state + 3'd1, state == 7};
      PacedByCounter: if (cycles_i[3:0] == 0) {state, over_o} <= {state == 2 ? 3'd0 : state + 3'd1, state == 3};
      Counts: if (age == count_i) over_o <= 1;
      ShiftRegister: begin
        shifts <= {15'b0, shifts[15:0], shifts[16] ^ shifts[13]};
        if (shifts == 32'h10000) over_o <= 1;
      end
      WideCounter: begin
        wide <= wide + (96'd1 << 62);
        if (wide > 96'(count_i) << 62) over_o <= 1;
      end
      InMemory: begin
        words[age[1:0]] <= words[age[1:0]] + 4;
        if (words[3] > count_i) over_o <= 1;
      end
      InSubmodule: if (inner == count_i) over_o <= 1;
      InFunction: if (first_one(age) > first_one(count_i)) over_o <= 1;
      DividedClock: if (slow == 3) over_o <= 1;
      InReal: begin
        sum <= sum + 1.0;
        if (sum > count_i) over_o <= 1;
      end
      InQueue:
      if (runs_i) begin
        if (queue.size() == 0) queue.push_back(0);
        queue[0] = queue[0] + 1;
        if (queue[0] > count_i) over_o <= 1;
      end
      ByTime: if ($time - began > 8 * count_i) over_o <= 1;
      ByChance: if ($urandom_range(count_i) == 0) over_o <= 1;
      BehindArithmetic: if (mixed == mixture(count_i) && age == count_i) over_o <= 1;
      default: ;
    endcase
    if (!runs_i) begin
      {over_o, age, wide, state, shifts} <= 1;
      words <= '{default: 0};
      sum <= 0;
      began <= $time;
    end
  end
endmodule

module ticker (
    input clk_i, runs_i,
    output logic [31:0] count_o
);
  /* verilator no_inline_module */
  always @(posedge clk_i) count_o <= runs_i ? count_o + 1 : 0;
endmodule
