// Keeps a load from a cached word that lacks an earlier write.
//
// A store updates the cache as it passes, but a line that is on its way may be older than the store, and a global
// atomic leaves the cached word as it was. weft_miss_table evicts such lines when it checks the write, which may first
// wait in weft_access_queue. Until then the cache is in doubt for the warps that must see that write.
module weft_write_order
  import weft_simt_pkg::*;
  import weft_access_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter int QueueDepth = 64,
    parameter int SerialBits = 14,
    localparam type warp_t = logic [$clog2(Warps)-1:0]
) (
    input logic clk_i,
    input logic rst_i,

    // The cache takes what these bring in the next cycle.
    input logic     arrival_i,
    input segment_t arrival_segment_i,
    input logic     checked_i,

    // A warp may have learnt of other warps' writes: at a barrier, or by polling local memory.
    input  logic  acquires_i,
    input  logic  resumed4_i,  // it has been through the queue, behind the writes that it must see
    input  warp_t warp4_i,
    output logic  doubtful5_o,
    output logic  exposed_o,   // some warp may be in doubt

    input  logic     writes7_i,
    input  logic     cached7_i,
    input  logic     one_segment7_i,
    input  segment_t segment7_i,
    input  warp_t    warp7_i,
    output stamp_t   stamp7_o
);
  typedef logic [$clog2(QueueDepth):0] count_t;

  // The segments that the launch has written, by their lowest bits. A line from any other is as good as new.
  logic [15:0] written_q;
  // Lines that came after the pass in stage 7 had read its tags, and those of them from such a segment.
  logic [3:0] arrivals_q, suspects_q;
  logic [SerialBits-1:0] seen_q;
  logic checked_q;
  // Of the unchecked writes, the oldest `exposed_q` may have left a wrong word in the cache.
  count_t unchecked_q, exposed_q;
  // The warps that must see the oldest `elders_left_q` writes, and those that must see later ones. A narrow unit
  // does not tell them from the rest.
  count_t elders_left_q;
  logic [Warps-1:0] elders_q, juniors_q;

  logic unused_bits;
  assign unused_bits = ^{arrival_segment_i, segment7_i};

  assign stamp7_o = stamp_t'(seen_q);
  assign exposed_o = exposed_q != '0;

  task automatic follow_writes();
    count_t unchecked = unchecked_q + count_t'(writes7_i) - count_t'(checked_q);
    logic [Warps-1:0] juniors = acquires_i ? '1 : juniors_q | Warps'(writes7_i) << warp7_i;
    logic [15:0] written = !writes7_i ? written_q : one_segment7_i ? written_q | 16'd1 << segment7_i[3:0] : '1;
    logic overtaken = suspects_q != '0 || written != written_q;
    // Lines that came before a segment's first write, or with it, were not taken for suspects.
    if (written != written_q) suspects_q <= '1;
    if (suspects_q[0] || (writes7_i && (cached7_i || overtaken))) exposed_q <= unchecked;
    else if (checked_q && exposed_q != '0) exposed_q <= exposed_q - 1'b1;
    if (elders_left_q == count_t'(checked_q)) begin
      elders_q <= unchecked != '0 ? juniors : '0;
      juniors_q <= '0;
      elders_left_q <= unchecked;
    end else begin
      juniors_q <= juniors;
      elders_left_q <= elders_left_q - count_t'(checked_q);
    end
    unchecked_q <= unchecked;
    written_q <= written;
  endtask

  always_ff @(posedge clk_i) begin
    if ((arrivals_q | suspects_q) != '0 || arrival_i) begin
      seen_q <= seen_q + SerialBits'(arrivals_q[3]);
      arrivals_q <= {arrivals_q[2:0], arrival_i};
      suspects_q <= {suspects_q[2:0], arrival_i && written_q[arrival_segment_i[3:0]]};
    end
    doubtful5_o <= 1'b0;
    if (exposed_o) doubtful5_o <= !resumed4_i && (is_narrow(Lanes) || elders_q[warp4_i] || juniors_q[warp4_i]);
    if (writes7_i || checked_q || acquires_i || suspects_q[0]) follow_writes();
    checked_q <= checked_i;
    if (rst_i) begin
      {arrivals_q, suspects_q, written_q, seen_q, checked_q} <= '0;
      {unchecked_q, exposed_q, elders_left_q} <= '0;
      elders_q  <= '0;
      juniors_q <= '0;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    OnlyQueuedWritesAreChecked : assert (checked_i -> unchecked_q > count_t'(checked_q));
    CountsAreOfUncheckedWrites : assert (exposed_q <= unchecked_q && elders_left_q <= unchecked_q);
  end
`endif
endmodule
