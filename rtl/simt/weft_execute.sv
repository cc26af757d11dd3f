// The data path: operands from the register file, the lanes' operators, and the way back.
// Every result is written in stage 7, whatever its operator's latency, so the one write port is never contended.
module weft_execute
  import weft_pkg::*;
  import weft_arith_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter type instruction_t = logic,
    localparam type warp_t = logic [$clog2(Warps)-1:0],
    localparam type lanes_t = logic [Lanes-1:0],
    localparam type vector_t = logic [Lanes-1:0][31:0]
) (
    input logic clk_i,
    input logic rst_i,

    input  logic clk_divide_i,
    output logic stirs_divide_o,

    input logic     read_i,
    input warp_t    read_warp_i,
    input kind_e    read_kind_i,
    input sources_t read_sources_i,
    input word_t    read_immediate_i,
    input logic     read_resumed_i,

    // Stage 0 gathers the operands. What it can answer itself leaves it as a move.
    input  instruction_t stage0_i,
    input  word_t        parameter0_i,
    input  vector_t      ids0_i,
    output instruction_t stage1_o,
    output vector_t      a1_o,
    output word_t        immediate1_o,

    input  instruction_t stage2_i,
    output vector_t      address2_o,
    output lanes_t       taken2_o,
    input  instruction_t stage3_i,
    input  instruction_t stage4_i,
    input  instruction_t stage5_i,
    output vector_t      operand5_o,
    output word_t        expected5_o,
    input  instruction_t stage6_i,
    input  instruction_t stage7_i,
    input  vector_t      loaded7_i,
    input  lanes_t       lanes_done7_i,

    output logic [Warps-1:0] resume_o,
    output logic             dividing_o
);
  if (FmaLatency != 6 || MulLatency != 3 || FloatMiscLatency != 3 || DividerLatency < 6) begin : gen_check
    $error("The operators' latencies no longer match the stages");
  end

  // Each stage uses a few fields of its instruction.
  logic unused_fields;
  assign unused_fields = ^{stage2_i, stage3_i, stage4_i, stage5_i, stage6_i, stage7_i};

  sources_t sources0_q;
  word_t immediate0_q, expected2_q, expected3_q, expected4_q;
  vector_t a0, b0, c0, quotients0, b1_q, c1_q;
  vector_t result2, result3_q, result4_q, result6_q, result7_q, product4, converted4, fused7;

  weft_register_file #(
      .Lanes(Lanes),
      .Warps(Warps)
  ) u_registers (
      .clk_i,
      .read_i,
      .read_warp_i,
      .a_i(read_sources_i.a),
      .b_i(read_sources_i.b),
      .c_i(read_sources_i.c),
      .a_o(a0),
      .b_o(b0),
      .c_o(c0),
      .write_lanes_i(lanes_done7_i),
      .write_warp_i(stage7_i.warp),
      .write_register_i(stage7_i.operation.rd),
      .write_data_i(stage7_i.operation.kind == KindFma ? fused7
          : is_memory(stage7_i.operation.kind) ? loaded7_i : result7_q)
  );

  // Whether a result travels with the instruction, from stage 2 on.
  function automatic logic carries(kind_e kind);
    return kind == KindAlu || kind == KindJump || kind == KindJumpRegister;
  endfunction

  function automatic logic carries_late(kind_e kind);
    return carries(kind) || kind == KindMul || kind == KindFloat;
  endfunction

  function automatic logic carries_operand(kind_e kind);
    return carries(kind) || kind == KindStore || kind == KindAtomic;
  endfunction

  always_ff @(posedge clk_i) begin
    // A sweep writes this zero to every register.
    if (rst_i) result7_q <= '0;
    else if (carries_late(stage6_i.operation.kind)) result7_q <= result6_q;
    if (carries_late(stage5_i.operation.kind)) result6_q <= operand5_o;
    if (carries_operand(stage4_i.operation.kind)) operand5_o <= result4_q;
    else if (stage4_i.operation.kind == KindMul) operand5_o <= product4;
    else if (stage4_i.operation.kind == KindFloat) operand5_o <= converted4;
    if (carries_operand(stage3_i.operation.kind)) result4_q <= result3_q;
    if (carries_operand(stage2_i.operation.kind)) result3_q <= result2;

    expected5_o <= expected4_q;
    expected4_q <= expected3_q;
    expected3_q <= expected2_q;
    expected2_q <= immediate1_o;
  end

  task automatic gather_operands();
    instruction_t instruction = stage0_i;
    kind_e kind = instruction.operation.kind;
    logic links = kind == KindJump || kind == KindJumpRegister;
    word_t uniform = kind == KindParameter ? parameter0_i : links ? pc_address(instruction.pc + 1'b1) : immediate0_q;

    if (sources0_q.a != '0) a1_o <= a0;
    else a1_o <= '0;

    if (sources0_q.b_is_immediate) for (int lane = 0; lane < Lanes; lane++) b1_q[lane] <= uniform;
    else if (sources0_q.b != '0) b1_q <= b0;
    else b1_q <= '0;

    if (sources0_q.c != '0) begin
      c1_q <= c0;
    end else if (kind == KindItem || (kind == KindDivide && instruction.resumed)) begin
      if (kind == KindItem) c1_q <= ids0_i;
      else c1_q <= quotients0;
      instruction.operation = {KindAlu, AluPassC, instruction.operation.rd};
    end else begin
      c1_q <= '0;
      if (kind == KindParameter) instruction.operation = {KindAlu, AluPassB, instruction.operation.rd};
    end

    // An atomic has no immediate; what its first lane expects travels in that place.
    if (kind != KindAtomic) immediate1_o <= immediate0_q;
    else if (sources0_q.b != '0) immediate1_o <= b0[$clog2(Lanes)'(lowest_bit(16'(instruction.lanes)))];
    else immediate1_o <= '0;
    stage1_o <= instruction;
  endtask

  always_ff @(posedge clk_i) begin
    if (stage0_i.operation.kind != KindNone) gather_operands();
    else stage1_o <= '0;
    sources0_q   <= read_sources_i;
    immediate0_q <= read_immediate_i;
  end

  weft_alu #(
      .Lanes(Lanes)
  ) u_alu (
      .clk_i,
      .kind_i(stage1_o.operation.kind),
      .funct_i(stage1_o.operation.funct),
      .immediate_i(immediate1_o),
      .a_i(a1_o),
      .b_i(b1_q),
      .c_i(c1_q),
      .result_o(result2),
      .address_o(address2_o),
      .taken_o(taken2_o)
  );

  weft_mul #(
      .Lanes(Lanes)
  ) u_mul (
      .clk_i,
      .rst_i,
      .valid_i(stage1_o.operation.kind == KindMul),
      .op_i(mul_op_e'(stage1_o.operation.funct[2:0])),
      .a_i(a1_o),
      .b_i(b1_q),
      .c_i(c1_q),
      .result_o(product4)
  );

  weft_fma #(
      .Lanes(Lanes)
  ) u_fma (
      .clk_i,
      .rst_i,
      .valid_i(stage1_o.operation.kind == KindFma),
      .op_i(fma_op_e'(stage1_o.operation.funct[2:0])),
      .a_i(a1_o),
      .b_i(b1_q),
      .c_i(c1_q),
      .result_o(fused7)
  );

  weft_float_misc #(
      .Lanes(Lanes)
  ) u_float (
      .clk_i,
      .rst_i,
      .valid_i(stage1_o.operation.kind == KindFloat),
      .op_i(float_op_e'(stage1_o.operation.funct)),
      .rounding_i(immediate1_o[2:0]),
      .a_i(a1_o),
      .b_i(b1_q),
      .result_o(converted4)
  );

  weft_divide_queue #(
      .Lanes(Lanes),
      .Warps(Warps)
  ) u_divide (
      .clk_i(clk_divide_i),
      .rst_i,
      .awake_o(stirs_divide_o),
      .push_i(stage1_o.operation.kind == KindDivide),
      .warp_i(stage1_o.warp),
      .lanes_i(stage1_o.lanes),
      .op_i(div_op_e'(stage1_o.operation.funct[2:0])),
      .a_i(a1_o),
      .b_i(b1_q),
      .resume_o,
      .busy_o(dividing_o),
      .read_i(read_i && read_resumed_i && read_kind_i == KindDivide),
      .read_warp_i,
      .results_o(quotients0)
  );
endmodule
