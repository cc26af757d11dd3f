// The windows of a launch, found by the top bits of an address. A window's number is entered once for every segment
// that it or its reach has a part of, a segment a cycle.
//
// The numbers that earlier launches left are never erased. One that is in use again leads to a window that is not
// near the address, or it would have been entered over.
//
// The pipeline has the bounds of the windows that were last written. A write that is not known to be within them puts
// its warp to sleep until it has been checked, so that a fault finds the work-item still there.
module weft_window_table
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8
) (
    input logic clk_i,
    input logic rst_i,

    input  logic     opens_i,  // a launch's packet begins
    input  logic     enter_i,
    input  word_t    first_i,
    input  word_t    limit_i,
    input  mapping_t mapping_i,
    output logic     busy_o,

    // A search takes two steps.
    input  logic     search_i,
    input  segment_t segment_i,
    input  logic     read_i,
    output window_t  window_o,
    output logic     found_o,
    // A write to this segment has been given window_o.
    input  logic     written_i,
    input  segment_t written_segment_i,

    input  logic                   clk_unit_i,
    input  logic                   writes5_i,
    input  logic [Lanes-1:0]       lanes5_i,
    input  logic [Lanes-1:0][31:0] keys5_i,
    output logic                   safe6_o
);
  localparam int NumberBits = $clog2(LIMIT_WINDOWS);

  typedef logic [NumberBits-1:0] number_t;

  // Nothing is read while anything is written.
  (* no_rw_check *) number_t numbers[2**$bits(segment_t)];
  (* no_rw_check *) logic [$bits(window_t)-1:0] windows[2**NumberBits];

  // By the lowest bits of the segment.
  line_address_t firsts[16];
  logic [31:2] limits[16];
  logic [15:0] known_q;

  logic [NumberBits:0] count_q;
  segment_t segment_q, last_segment_q;
  number_t number_q;

  logic unused_bits;
  assign unused_bits = ^{written_segment_i, keys5_i};

  always_ff @(posedge clk_unit_i) begin
    if (writes5_i) begin
      automatic logic [3:0] slot = keys5_i[0][SegmentShift+:4];
      automatic line_address_t first = firsts[slot];
      automatic logic [31:2] limit = limits[slot];
      automatic logic [Lanes-1:0] outside = '0;
      for (int lane = 0; lane < Lanes; lane++)
        outside |= Lanes'(line_of(keys5_i[lane]) < first || keys5_i[lane][31:2] >= limit) << lane;
      safe6_o <= known_q[slot] && (outside & lanes5_i) == '0;
    end
  end

  always_ff @(posedge clk_i) begin
    if (written_i && found_o) begin
      firsts[written_segment_i[3:0]] <= line_of(window_o.first);
      limits[written_segment_i[3:0]] <= window_o.limit[31:2];
      known_q[written_segment_i[3:0]] <= 1'b1;
    end
    if (read_i) begin
      window_o <= windows[number_q];
      found_o  <= {1'b0, number_q} < count_q;
    end
    if (search_i) number_q <= numbers[segment_i];

    if (busy_o) begin
      numbers[segment_q] <= number_t'(count_q);
      if (segment_q == last_segment_q) begin
        count_q <= count_q + 1'b1;
        busy_o  <= 1'b0;
      end
      segment_q <= segment_q + 1'b1;
    end else if (enter_i) begin
      automatic window_t window = window_of(first_i, limit_i, mapping_i);
      // Whole pages take less logic, and bits that never change take no memory.
      window.near_first &= ~PageMask;
      window.mapping = '{offset: mapping_i.offset, lenient: mapping_i.lenient, default: '0};
      windows[number_t'(count_q)] <= window;
      segment_q <= window.near_first[31:SegmentShift];
      last_segment_q <= window.near_last[31:SegmentShift];
      busy_o <= 1'b1;
    end
    if (opens_i) count_q <= '0;
    if (rst_i) {busy_o, known_q} <= '0;
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    WindowsComeOneAtATime : assert (busy_o -> !enter_i && !opens_i);
    NoReadWhileWriting : assert (busy_o -> !search_i && !read_i);
  end
`endif
endmodule
