// The windows of a launch, found by the top bits of an address. Each is entered once for every segment that it or its
// reach has a part of, a segment a cycle.
module weft_window_table
  import weft_pkg::*;
  import weft_simt_pkg::*;
(
    input logic     clk_i,
    input logic     rst_i,
    input epoch_t   epoch_i,
    input logic     sweep_i,
    input segment_t sweep_index_i,

    input  logic     enter_i,
    input  word_t    first_i,
    input  word_t    limit_i,
    input  mapping_t mapping_i,
    output logic     busy_o,

    // The answer comes a cycle later.
    input  logic     read_i,
    input  segment_t segment_i,
    output window_t  window_o,
    output logic     found_o
);
  // Nothing is read while anything is written.
  (* no_rw_check *) window_t windows[2**$bits(segment_t)];
  (* no_rw_check *) epoch_t epochs[2**$bits(segment_t)];

  window_t entering_q;
  segment_t segment_q;
  epoch_t epoch_q;

  assign found_o = epoch_q == epoch_i;

  always_ff @(posedge clk_i) begin
    if (read_i) begin
      window_o <= windows[segment_i];
      epoch_q  <= epochs[segment_i];
    end

    if (sweep_i || busy_o) epochs[sweep_i ? sweep_index_i : segment_q] <= sweep_i ? '0 : epoch_i;
    if (busy_o) begin
      windows[segment_q] <= entering_q;
      segment_q <= segment_q + 1'b1;
      busy_o <= segment_q != entering_q.near_last[31:SegmentShift];
    end else if (enter_i) begin
      automatic window_t window = window_of(first_i, limit_i, mapping_i);
      // Whole pages take less logic, and let a prefetch, which stays in its page, never fault.
      window.near_first &= ~PageMask;
      entering_q <= window;
      segment_q <= window.near_first[31:SegmentShift];
      busy_o <= 1'b1;
    end
    if (rst_i) busy_o <= 1'b0;
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    WindowsComeOneAtATime : assert (busy_o -> !enter_i);
    NoReadWhileWriting : assert (busy_o -> !read_i);
  end
`endif
endmodule
