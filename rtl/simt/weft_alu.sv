// Stage 1 for every lane: integer results, branch conditions and addresses.
module weft_alu
  import weft_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    localparam type vector_t = logic [Lanes-1:0][31:0]
) (
    input logic clk_i,

    input kind_e   kind_i,
    input funct_t  funct_i,
    input word_t   immediate_i,
    input vector_t a_i,
    input vector_t b_i,
    input vector_t c_i,

    // For a load, its address; for a store or an atomic, its operand; for a jump, the link.
    output vector_t          result_o,
    output vector_t          address_o,
    output logic [Lanes-1:0] taken_o
);
  // These decide the adder's operands, so they look only at the bits that tell the kinds here apart.
  function automatic logic computes();
    return !kind_i[4];
  endfunction

  function automatic logic holds_operand();
    return !computes() && kind_i[1:0] != KindLoad[1:0];
  endfunction

  function automatic logic [1:0] scale_of_a();
    return computes() ? funct_i[1:0] : funct_i[FunctIndexed] && kind_i[1] != KindAtomic[1] ? immediate_i[1:0] : '0;
  endfunction

  // Three operands become two without carries, so that there is one carry chain.
  task automatic add(logic subtracts, logic [1:0] scale);
    word_t inverse = {32{subtracts}}, takes_c = {32{!holds_operand()}};
    vector_t sum;
    for (int lane = 0; lane < Lanes; lane++) begin
      word_t a = a_i[lane] << scale, b = b_i[lane] ^ inverse, c = c_i[lane] & takes_c;
      sum[lane] = (a ^ b ^ c) + ((a & b | c & (a | b)) << 1 | 32'(subtracts));
    end
    address_o <= sum;
    result_o  <= sum;
  endtask

  // One funnel for every shift and rotation. The coarse steps come first, which keeps the later ones narrow.
  function automatic word_t funnel(word_t high, word_t low, logic [4:0] distance);
    logic left = immediate_i[ShiftsLeft];
    logic [4:0] right = distance ^ {5{left}};
    logic [63:0] both = {high | {32{immediate_i[ShiftsSigned] & low[31]}}, low};
    logic [47:0] halves = 48'(both >> {right[4], 4'b0});
    logic [35:0] nibbles = 36'(halves >> {right[3:2], 2'b0});
    logic [32:0] fine = 33'(nibbles >> right[1:0]);
    return left ? fine[32:1] : fine[31:0];
  endfunction

  task automatic combine_bits(logic shifts, logic [1:0] how);
    vector_t x = a_i;
    logic alone = how == AluShift[1:0];
    if (shifts)
      for (int lane = 0; lane < Lanes; lane++)
        x[lane] = funnel(c_i[lane], a_i[lane], alone ? b_i[lane][4:0] : immediate_i[4:0]);
    result_o <= alone ? x : !how[1] ? x ^ b_i : how[0] ? x & b_i : x | b_i;
  endtask

  task automatic test_equal();
    logic [Lanes-1:0] equal = '0;
    for (int lane = 0; lane < Lanes; lane++) equal |= Lanes'(a_i[lane] == b_i[lane]) << lane;
    taken_o <= equal ^ {Lanes{funct_i[0]}};
  endtask

  // Comparisons, and all that gives one of the operands. Masks spare the simulator's host a branch for each lane.
  task automatic choose(funct_t op, logic branches);
    word_t bias = {!(branches ? funct_i[1] : op[0]), 31'b0};
    vector_t less = '0, from_a = '0, from_b = {32 * Lanes{op == AluPassB}}, from_c = {32 * Lanes{op == AluPassC}};
    logic [Lanes-1:0] taken = '0;
    if (branches || !op[3])
      for (int lane = 0; lane < Lanes; lane++) less[lane] = {32{(a_i[lane] ^ bias) < (b_i[lane] ^ bias)}};
    if (branches) begin
      for (int lane = 0; lane < Lanes; lane++) taken |= Lanes'(less[lane][0]) << lane;
      taken_o <= taken ^ {Lanes{funct_i[0]}};
    end else if (op[4:2] == AluSelect[4:2]) begin
      for (int lane = 0; lane < Lanes; lane++) from_c[lane] = {32{(a_i[lane] & immediate_i) == '0}};
      from_b = ~from_c;
    end else if (op[4:2] == AluMin[4:2] || op == AluClamp) begin
      for (int lane = 0; lane < Lanes; lane++) begin
        word_t first = less[lane] ^ {32{op[2] && op[1]}}, raised = {32{a_i[lane][31] && !op[2]}};
        from_a[lane] = first & ~raised;
        from_b[lane] = ~first & ~raised | raised & {32{b_i[lane][31]}};
      end
    end
    for (int lane = 0; lane < Lanes; lane++)
      result_o[lane] <= a_i[lane] & from_a[lane] | b_i[lane] & from_b[lane] | c_i[lane] & from_c[lane] |
          less[lane] & 32'(op[4:1] == AluLess[4:1]);
  endtask

  // Each circuit is called once, under the condition that something needs it, so that synthesis builds one and
  // the simulator runs only the one in use.
  task automatic execute();
    logic branches = kind_i == KindBranch, accesses = is_memory(kind_i);
    funct_t op = computes() ? funct_i : !accesses ? AluPassB : holds_operand() ? AluPassC : AluAdd;
    if (accesses || op[4:3] == '0) add(computes() && funct_i[2], scale_of_a());
    if (branches && !funct_i[2]) test_equal();
    else if (op[4]) choose(op, branches);
    else if (op[3]) combine_bits(op[2], op[1:0]);
  endtask

  always_ff @(posedge clk_i) if (kind_i == KindAlu || kind_i >= KindLoad) execute();
endmodule
