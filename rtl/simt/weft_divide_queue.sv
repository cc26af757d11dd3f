// Feeds the lanes of waiting warps, one a cycle, to the operators that they share: the divider, and the one for
// doubles. It keeps the results until each warp comes back for them. They are on results_o in the cycle after read_i.
//
// An instruction has three operands and one result, all words. So a warp first has the queue hold any further
// operands, and afterwards reads a double's upper word.
module weft_divide_queue
  import weft_pkg::*;
  import weft_arith_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes  = 8,
    parameter int Warps  = 32,
    parameter int Double = 1,
    localparam type warp_t = logic [$clog2(Warps)-1:0],
    localparam type lanes_t = logic [Lanes-1:0],
    localparam type vector_t = logic [Lanes-1:0][31:0]
) (
    input  logic clk_i,
    input  logic rst_i,    // as many cycles of it as there are warps erase all that a kernel could read
    output logic awake_o,  // while it is low, an edge changes nothing

    input kind_e      kind_i,
    input warp_t      warp_i,
    input lanes_t     lanes_i,
    input funct_t     funct_i,
    input logic [2:0] rounding_i,
    input vector_t    a_i,
    input vector_t    b_i,
    input vector_t    c_i,

    output logic             busy_o,
    output logic [Warps-1:0] resume_o,
    input  logic             read_i,
    input  kind_e            read_kind_i,
    input  logic             read_resumed_i,
    input  warp_t            read_warp_i,
    output vector_t          results_o
);
  // The smallest shapes cannot afford a pipelined divider.
  localparam bit Serial = Lanes == 1;

  typedef logic [index_bits(Lanes)-1:0] lane_t;
  typedef logic [$clog2(Warps):0] count_t;
  // A bit for each of the coming cycles.
  typedef logic [DoubleDivideLatency:0] cycles_t;
  typedef struct packed {
    logic [2:0] rounding;
    funct_t funct;
    lanes_t lanes;
    warp_t warp;
  } job_t;
  typedef struct packed {
    logic last;
    warp_t warp;
    lane_t lane;
  } lane_tag_t;

  // A ring, in which each warp has at most one job. Unlike weft_fifo it has no register at its head, so a job and
  // its operands come out together.
  logic [$bits(job_t)-1:0] jobs[Warps];
  count_t pushed_q, taken_q, waiting_q;
  (* ram_style = "block", no_rw_check *) logic [2*Lanes*32-1:0] operands[Warps];

  // The job whose lanes are being fed. It keeps those that are still to come after lane_q.
  logic feeding_q;
  job_t job_q, next_job;
  lane_t lane_q;
  vector_t [1:0] operands_q;
  logic pushes, accepted, takes, stirred_q;

  logic divides_q, divided, done;
  funct_t funct_q;
  word_t a_q, b_q, quotient;
  lane_tag_t tag_q, divided_tag, done_tag;

  assign busy_o = waiting_q != '0;
  assign awake_o = stirred_q || meets_divide_queue(kind_i) || (read_i && meets_divide_queue(read_kind_i)) || rst_i;
  assign pushes = kind_i == KindDivide;
  assign next_job = jobs[warp_t'(taken_q)];
  assign takes = taken_q != pushed_q && (!feeding_q || (accepted && job_q.lanes == '0));

  task automatic go_to_next_lane(job_t job);
    lane_q <= lane_t'(lowest_bit(16'(job.lanes)));
    job.lanes &= job.lanes - 1'b1;
    job_q <= job;
  endtask

  always_ff @(posedge clk_i) begin
    stirred_q <= pushes || busy_o;
    resume_o <= '0;
    divides_q <= 1'b0;
    if (done && done_tag.last) resume_o <= Warps'(1) << done_tag.warp;
    waiting_q <= waiting_q + count_t'(pushes) - count_t'(done && done_tag.last);

    if (accepted) begin
      divides_q <= !job_q.funct[FunctDouble];
      funct_q <= job_q.funct;
      a_q <= operands_q[0][lane_q];
      b_q <= operands_q[1][lane_q];
      tag_q <= {job_q.lanes == '0, job_q.warp, lane_q};
    end
    if (takes) begin
      operands_q <= operands[next_job.warp];
      taken_q <= taken_q + 1'b1;
    end
    if (takes || accepted) begin
      feeding_q <= takes || job_q.lanes != '0;
      go_to_next_lane(takes ? next_job : job_q);
    end
    if (pushes) begin
      jobs[warp_t'(pushed_q)] <= {rounding_i, funct_i, lanes_i, warp_i};
      operands[warp_i] <= {b_i, a_i};
      pushed_q <= pushed_q + 1'b1;
    end

    if (rst_i) begin
      resume_o <= '0;
      divides_q <= 1'b0;
      feeding_q <= 1'b0;
      pushed_q <= '0;
      taken_q <= '0;
      waiting_q <= '0;
    end
  end

  logic divider_ready;
  if (Serial) begin : gen_serial
    logic ready;
    assign divider_ready = ready && !divides_q;
    weft_serial_divider #(
        .TagBits($bits(lane_tag_t))
    ) u_divider (
        .clk_i,
        .rst_i,
        .valid_i(divides_q),
        .ready_o(ready),
        .op_i(div_op_e'(funct_q[2:0])),
        .a_i(a_q),
        .b_i(b_q),
        .tag_i(tag_q),
        .valid_o(divided),
        .result_o(quotient),
        .tag_o(divided_tag)
    );
  end else begin : gen_pipelined
    assign divider_ready = 1'b1;
    weft_divider #(
        .TagBits($bits(lane_tag_t))
    ) u_divider (
        .clk_i,
        .rst_i,
        .valid_i(divides_q),
        .op_i(div_op_e'(funct_q[2:0])),
        .a_i(a_q),
        .b_i(b_q),
        .tag_i(tag_q),
        .valid_o(divided),
        .result_o(quotient),
        .tag_o(divided_tag)
    );
  end

  // What is written to the results.
  logic [63:0] result;
  lanes_t result_lanes;
  warp_t result_warp;

  if (Double == 0) begin : gen_no_double
    logic unused_double;
    assign unused_double = ^{c_i, funct_q[4:3], job_q.rounding, result[63:32]};
    assign accepted = feeding_q && divider_ready;
    assign done = divided;
    assign done_tag = divided_tag;
    assign result = 64'(quotient);
    assign result_lanes = lanes_t'(done) << done_tag.lane;
    assign result_warp = done_tag.warp;
  end else begin : gen_double
    (* ram_style = "block", no_rw_check *) logic [Lanes*32-1:0] third_operands[Warps];
    // Above the words: which operands are floats, and that all this is not from before a reset.
    localparam int Floats = 3 * Lanes * 32, Fresh = Floats + 3;
    (* ram_style = "block", no_rw_check *) logic [Fresh:0] held[Warps];
    vector_t third_operands_q;
    logic [Fresh:0] held_q;
    warp_t erased_q;

    // The operators' latencies differ, so a lane waits until it can book the cycle of its result.
    cycles_t booked_q, wanted_q;

    logic valid_q, computed;
    logic [2:0] rounding_q, floats_q;
    logic [63:0] held_b_q, c_q, double_result;
    lane_tag_t computed_tag;

    assign accepted = feeding_q && divider_ready && (booked_q & wanted_q) == '0;

    function automatic cycles_t cycle_of_result(funct_t funct);
      if (!funct[FunctDouble]) return cycles_t'(1) << DividerLatency;
      return double_divides(double_op_e'(funct[3:0])) ? cycles_t'(1) << DoubleDivideLatency : cycles_t'(1) << DoubleLatency;
    endfunction

    task automatic feed();
      valid_q <= 1'b1;
      rounding_q <= job_q.rounding;
      floats_q <= held_q[Fresh] ? held_q[Floats+:3] : '0;
      held_b_q <= held_q[Fresh] ? {held_q[32*(Lanes+32'(lane_q))+:32], held_q[32*lane_q+:32]} : '0;
      c_q <= held_q[Fresh] ? {held_q[32*(2*Lanes+32'(lane_q))+:32], third_operands_q[lane_q]} : '0;
    endtask

    always_ff @(posedge clk_i) begin
      valid_q <= 1'b0;
      if (accepted && job_q.funct[FunctDouble]) feed();
      booked_q <= (booked_q | (accepted ? wanted_q : '0)) >> 1;
      if (takes) wanted_q <= cycle_of_result(next_job.funct);
      if (takes && next_job.funct[FunctDouble]) begin
        third_operands_q <= third_operands[next_job.warp];
        held_q <= held[next_job.warp];
      end
      if (pushes && funct_i[FunctDouble]) third_operands[warp_i] <= c_i;
      if (kind_i == KindHold || rst_i) held[rst_i ? erased_q : warp_i] <= {!rst_i, funct_i[2:0], c_i, b_i, a_i};
      if (rst_i) begin
        valid_q  <= 1'b0;
        booked_q <= '0;
        erased_q <= erased_q + 1'b1;
      end
    end

    weft_double #(
        .TagBits($bits(lane_tag_t))
    ) u_double (
        .clk_i,
        .rst_i,
        .valid_i(valid_q),
        .op_i(double_op_e'(funct_q[3:0])),
        .rounding_i(rounding_q),
        .floats_i(floats_q),
        .a_i({b_q, a_q}),
        .b_i(held_b_q),
        .c_i(c_q),
        .tag_i(tag_q),
        .valid_o(computed),
        .result_o(double_result),
        .tag_o(computed_tag)
    );

    logic unused_funct;
    assign unused_funct = funct_q[FunctDouble];
    assign done = divided || computed;
    assign done_tag = divided ? divided_tag : computed_tag;
    assign result = rst_i ? '0 : divided ? 64'(quotient) : double_result;
    assign result_lanes = rst_i ? '1 : lanes_t'(done) << done_tag.lane;
    assign result_warp = rst_i ? erased_q : done_tag.warp;

`ifdef WEFT_ASSERT
    always_ff @(posedge clk_i) if (!rst_i) OneResultInACycle : assert (!(divided && computed));
`endif
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_results
    localparam int Bits = Double != 0 ? 64 : 32;
    (* ram_style = "distributed" *) logic [Bits-1:0] results[Warps];

    always_ff @(posedge clk_i) begin
      if (read_i && (read_kind_i == KindUpper || (read_kind_i == KindDivide && read_resumed_i)))
        results_o[lane] <= read_kind_i == KindUpper ? results[read_warp_i][Bits-1-:32] : results[read_warp_i][31:0];
      if (result_lanes[lane]) results[result_warp] <= result[Bits-1:0];
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    EachWarpHasOneJobAtMost : assert (pushes -> 32'(waiting_q) < Warps);
    JobHasLanes : assert (pushes -> lanes_i != '0);
    DoublesNeedTheirOperator : assert (Double == 0 -> kind_i != KindHold && !(pushes && funct_i[FunctDouble]));
  end
`endif
endmodule
