// Feeds the lanes of waiting warps, one a cycle, to the shared divider, and keeps the results until each warp
// comes back for them. They are on results_o in the cycle after read_i.
module weft_divide_queue
  import weft_pkg::*;
  import weft_arith_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    localparam type warp_t = logic [$clog2(Warps)-1:0],
    localparam type lanes_t = logic [Lanes-1:0],
    localparam type vector_t = logic [Lanes-1:0][31:0]
) (
    input  logic clk_i,
    input  logic rst_i,
    output logic awake_o,  // while it is low, an edge changes nothing

    input logic    push_i,
    input warp_t   warp_i,
    input lanes_t  lanes_i,
    input div_op_e op_i,
    input vector_t a_i,
    input vector_t b_i,

    output logic             busy_o,
    output logic [Warps-1:0] resume_o,
    input  logic             read_i,
    input  warp_t            read_warp_i,
    output vector_t          results_o
);
  typedef logic [$clog2(Lanes)-1:0] lane_t;
  typedef struct packed {
    warp_t warp;
    lanes_t lanes;
    div_op_e op;
    vector_t a, b;
  } division_t;
  typedef struct packed {
    logic last;
    warp_t warp;
    lane_t lane;
  } lane_tag_t;

  logic division_valid, valid_q, done;
  division_t division;
  lanes_t fed_q, unfed;
  div_op_e op_q;
  word_t a_q, b_q, result;
  lane_tag_t tag_q, tag;
  (* ram_style = "block", no_rw_check *) word_t results[Warps][Lanes];
  logic [$clog2(Warps):0] waiting_q;
  logic [$clog2(Warps):0] unused_backlog;

  logic last;
  assign busy_o = waiting_q != '0;
  assign awake_o = rst_i || push_i || read_i || busy_o || resume_o != '0;
  assign unfed = division.lanes & ~fed_q;
  assign last  = (unfed & unfed - 1'b1) == '0;

  // Each warp has at most one entry.
  weft_fifo #(
      .Width($bits(division_t)),
      .Depth(Warps)
  ) u_divisions (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i({warp_i, lanes_i, op_i, a_i, b_i}),
      .pop_i(division_valid && last),
      .valid_o(division_valid),
      .data_o(division),
      .backlog_o(unused_backlog)
  );

  weft_divider #(
      .TagBits($bits(lane_tag_t))
  ) u_divider (
      .clk_i,
      .rst_i,
      .valid_i(valid_q),
      .op_i(op_q),
      .a_i(a_q),
      .b_i(b_q),
      .tag_i(tag_q),
      .valid_o(done),
      .result_o(result),
      .tag_o(tag)
  );

  task automatic feed();
    lane_t lane = lane_t'(lowest_bit(16'(unfed)));
    op_q <= division.op;
    a_q <= division.a[lane];
    b_q <= division.b[lane];
    tag_q <= {last, division.warp, lane};
    fed_q <= last ? '0 : fed_q | lanes_t'(1) << lane;
  endtask

  always_ff @(posedge clk_i) begin
    if (read_i) for (int lane = 0; lane < Lanes; lane++) results_o[lane] <= results[read_warp_i][lane];

    resume_o <= '0;
    if (push_i || busy_o) begin
      if (done) begin
        for (int lane = 0; lane < Lanes; lane++) if (tag.lane == lane_t'(lane)) results[tag.warp][lane] <= result;
        resume_o <= Warps'(tag.last) << tag.warp;
      end
      valid_q <= division_valid;
      if (division_valid) feed();
      waiting_q <= waiting_q + $bits(waiting_q)'(push_i) - $bits(waiting_q)'(done && tag.last);
    end
    if (rst_i) begin
      valid_q <= 1'b0;
      fed_q <= '0;
      waiting_q <= '0;
    end
  end
endmodule
