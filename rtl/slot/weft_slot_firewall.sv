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
    input kernel_burst_t     burst_i,
    input logic [IdBits-1:0] id_i,

    output logic              stirs_o,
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
  kernel_burst_t burst_q;
  logic [IdBits-1:0] id_q;
  word_t start;
  window_t window;

  assign busy_o = taken_q || valid_o;
  assign start  = burst_q.addr[31:0] & '1 << burst_q.size;

  weft_slot_window_search #(
      .Buffers(Buffers)
  ) u_search (
      .buffers_i,
      .valid_i  (taken_q),
      .address_i(start),
      .window_o (window)
  );

  function automatic cause_t judge_request();
    word_t last_beat = start + (32'(burst_q.len) << burst_q.size);
    logic strays = !ForWrites && window.mapping.strict_reads && (start < window.first || last_beat >= window.limit);
    if (32'(burst_q.size) > $clog2(DataBits / 8)) return cause_t'(CAUSE_BURST_SIZE);
    // With one beat, the type makes no difference.
    if (burst_q.burst != Incrementing && burst_q.len != '0) return cause_t'(CAUSE_BURST_TYPE);
    if (window.limit == '0 || burst_q.addr[63:32] != '0)
      return cause_t'(ForWrites ? CAUSE_WRITE_RANGE : CAUSE_READ_RANGE);
    if (((start ^ last_beat) & ~PageMask) != '0) return cause_t'(ForWrites ? CAUSE_WRITE_BOUNDARY : CAUSE_READ_BOUNDARY);
    return strays ? cause_t'(CAUSE_READ_RANGE) : NoCause;
  endfunction

  always_ff @(posedge clk_i) begin
    valid_o <= 1'b0;
    if (cause_o == NoCause) begin
      if (unsteady) cause_o <= cause_t'(ForWrites ? CAUSE_AW_UNSTEADY : CAUSE_AR_UNSTEADY);
      if (taken_q) begin
        automatic cause_t cause = judge_request();
        valid_o <= cause == NoCause;
        burst_o <= '{address: start, length: burst_q.len, size: burst_q.size};
        view_o <= view_of(window, start);
        id_o <= id_q;
        cause_o <= cause;
        // A read that begins inside its window is blamed where it leaves it.
        address_o <= burst_q.addr;
        if (cause == cause_t'(CAUSE_READ_RANGE) && burst_q.addr >= 64'(window.first) && burst_q.addr < 64'(window.limit))
          address_o <= 64'(window.limit);
      end
    end

    taken_q <= valid_i && ready_i;
    if (valid_i && ready_i) begin
      burst_q <= burst_i;
      id_q <= id_i;
    end

    if (rst_i) begin
      taken_q <= 1'b0;
      valid_o <= 1'b0;
      cause_o <= NoCause;
    end
  end

  weft_slot_steady #(
      .Width(IdBits + $bits(kernel_burst_t))
  ) u_steady (
      .clk_i,
      .rst_i,
      .valid_i,
      .ready_i,
      .payload_i({id_i, burst_i}),
      .broken_o (unsteady),
      .stirs_o
  );
endmodule
