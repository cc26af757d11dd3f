// Sends a warp's atomics on global memory to the slot's atomic port, lane by lane.
module weft_hls_atomics
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Lanes   = 1,
    parameter int TagBits = 8
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  valid_i,
    input  logic    [TagBits-1:0] tag_i,
    input  access_t               accesses_i[Lanes],
    output logic                  ready_o,
    output logic                  done_o,
    output logic    [TagBits-1:0] tag_o,
    output word_t                 results_o [Lanes],
    output logic                  atomic_valid_o,
    input  logic                  atomic_ready_i,
    output logic    [        4:0] atomic_op_o,
    output logic    [       63:0] atomic_address_o,
    output word_t                 atomic_operand_o,
    output word_t                 atomic_expected_o,
    input  logic                  atomic_done_i,
    input  word_t                 atomic_old_i
);
  localparam int LaneBits = index_bits(Lanes);
  localparam int SentBits = 5;

  logic [Lanes-1:0] served_q, pending;
  logic [LaneBits-1:0] lane, oldest_lane;
  logic [TagBits-1:0] oldest_tag;
  logic [SentBits:0] sent_q;
  logic sends, last, has_sent, oldest_is_last;

  always_comb for (int l = 0; l < Lanes; l++) pending[l] = accesses_i[l].wanted && !served_q[l];

  assign lane = LaneBits'(lowest_bit(16'(pending)));
  assign last = (pending & (pending - 1'b1)) == '0;
  assign sends = valid_i && !sent_q[SentBits] && (!atomic_valid_o || atomic_ready_i);
  assign ready_o = sends && last;

  weft_hls_queue #(
      .Width(TagBits + LaneBits + 1),
      .Depth(2 ** SentBits)
  ) sent (
      .clk_i,
      .rst_i,
      .push_i (sends),
      .data_i ({tag_i, lane, last}),
      .pop_i  (atomic_done_i),
      .valid_o(has_sent),
      .data_o ({oldest_tag, oldest_lane, oldest_is_last})
  );

  always_ff @(posedge clk_i) begin
    atomic_valid_o <= sends || (atomic_valid_o && !atomic_ready_i);
    if (sends) begin
      atomic_op_o <= accesses_i[0].op;
      atomic_address_o <= 64'(accesses_i[lane].address);
      atomic_operand_o <= accesses_i[lane].data;
      atomic_expected_o <= accesses_i[lane].expected;
      served_q <= last ? '0 : served_q | Lanes'(1) << lane;
    end
    if (atomic_done_i) results_o[oldest_lane] <= atomic_old_i;
    done_o <= atomic_done_i && has_sent && oldest_is_last;
    tag_o  <= oldest_tag;
    sent_q <= sent_q + (SentBits + 1)'(sends) - (SentBits + 1)'(atomic_done_i);
    if (rst_i) {atomic_valid_o, served_q, done_o, sent_q} <= '0;
  end
endmodule
