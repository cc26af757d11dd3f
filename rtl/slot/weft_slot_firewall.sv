// Checks the requests on one of a kernel's address channels, and passes on only those that AXI allows and that start
// near one of its buffers. A burst stays in one page, so it goes on with that page's view, which masks it to the byte.
module weft_slot_firewall
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter bit ForWrites = 0,
    parameter int DataBits  = 32,
    parameter int IdBits    = 1,
    parameter int Buffers   = 1
) (
    input logic    clk_i,
    input logic    rst_i,
    input window_t buffers_i[Buffers],

    input logic              valid_i,
    input logic              ready_i,
    input logic [      63:0] address_i,
    input logic [       7:0] length_i,
    input logic [       2:0] size_i,
    input logic [       1:0] type_i,
    input logic [IdBits-1:0] id_i,

    output logic              busy_o,
    output logic              valid_o,
    output burst_t            burst_o,
    output view_t             view_o,
    output logic [IdBits-1:0] id_o,
    output cause_t            cause_o,
    output logic [      63:0] address_o
);
  localparam logic [1:0] Incrementing = 2'b01;

  logic taken_q, unsteady;
  logic [63:0] address_q;
  logic [7:0] length_q;
  logic [2:0] size_q;
  logic [1:0] type_q;
  logic [IdBits-1:0] id_q;

  assign busy_o = taken_q || valid_o;

  /* verilator lint_off UNUSEDSIGNAL */  // It reads a few of the window's fields.
  function automatic cause_t judge_request(word_t start, window_t window);
    word_t last_beat = start + (32'(length_q) << size_q);
    logic strays = !ForWrites && window.mapping.strict_reads && (start < window.first || last_beat >= window.limit);
    if (32'(size_q) > $clog2(DataBits / 8)) return cause_t'(CAUSE_BURST_SIZE);
    // With one beat, the type makes no difference.
    if (type_q != Incrementing && length_q != '0) return cause_t'(CAUSE_BURST_TYPE);
    if (window.limit == '0 || address_q[63:32] != '0) return cause_t'(ForWrites ? CAUSE_WRITE_RANGE : CAUSE_READ_RANGE);
    if (((start ^ last_beat) & ~PageMask) != '0) return cause_t'(ForWrites ? CAUSE_WRITE_BOUNDARY : CAUSE_READ_BOUNDARY);
    return strays ? cause_t'(CAUSE_READ_RANGE) : NoCause;
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  always_ff @(posedge clk_i) begin
    valid_o <= 1'b0;
    if (cause_o == NoCause) begin
      if (unsteady) cause_o <= cause_t'(ForWrites ? CAUSE_AW_UNSTEADY : CAUSE_AR_UNSTEADY);
      if (taken_q) begin
        automatic word_t start = address_q[31:0] & '1 << size_q;
        automatic window_t window = '0;
        automatic cause_t cause;
        // Arguments that overlap have the same window, and no others are near each other.
        for (int i = 0; i < Buffers; i++) if (is_near(buffers_i[i], start)) window |= buffers_i[i];
        cause = judge_request(start, window);
        valid_o <= cause == NoCause;
        burst_o <= '{address: start, length: length_q, size: size_q};
        view_o <= view_of(window, start);
        id_o <= id_q;
        cause_o <= cause;
        // A read that begins inside its window is blamed where it leaves it.
        address_o <= address_q;
        if (cause == cause_t'(CAUSE_READ_RANGE) && address_q >= 64'(window.first) && address_q < 64'(window.limit))
          address_o <= 64'(window.limit);
      end
    end

    taken_q <= valid_i && ready_i;
    if (valid_i && ready_i) begin
      address_q <= address_i;
      length_q <= length_i;
      size_q <= size_i;
      type_q <= type_i;
      id_q <= id_i;
    end

    if (rst_i) begin
      taken_q <= 1'b0;
      valid_o <= 1'b0;
      cause_o <= NoCause;
    end
  end

  weft_slot_steady #(
      .Width(64 + 8 + 3 + 2 + IdBits)
  ) u_steady (
      .clk_i,
      .rst_i,
      .valid_i,
      .ready_i,
      .payload_i({id_i, type_i, size_i, length_i, address_i}),
      .broken_o (unsteady)
  );
endmodule
