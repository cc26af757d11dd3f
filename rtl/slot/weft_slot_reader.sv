// Serves the read channels of a kernel's AXI master: asks for the lines of its bursts, in the longest bursts that memory
// takes, and cuts or joins them into beats. It asks only for what it has room for, so a kernel that takes no data holds
// up nobody else.
module weft_slot_reader
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_region_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int DataBits = 32,
    parameter int IdBits   = 1,
    parameter int Buffers  = 1,
    // An atomic is answered before its write has been acknowledged, so such a kernel's reads must wait for writes.
    parameter bit HasAtomics = 0
) (
    input  logic         clk_i,
    output logic         awake_o,
    input  logic         rst_i,
    input  logic         enable_i,
    input  logic  [ 4:0] stalls_i,
    input  window_t      buffers_i[Buffers],
    output port_status_t status_o,
    output logic  [63:0] address_o,

    input  logic                arvalid_i,
    output logic                arready_o,
    input  logic [63:0]         araddr_i,
    input  logic [7:0]          arlen_i,
    input  logic [2:0]          arsize_i,
    input  logic [1:0]          arburst_i,
    input  logic [IdBits-1:0]   arid_i,
    output logic                rvalid_o,
    input  logic                rready_i,
    output logic [DataBits-1:0] rdata_o,
    output logic                rlast_o,
    output logic [IdBits-1:0]   rid_o,

    output logic    access_valid_o,
    input  logic    access_ready_i,
    output access_t access_o,
    input  logic    answered_i,
    input  line_t   answer_data_i
);
  localparam int Lines = 128;
  localparam int PieceBytes = DataBits / 8 < LIMIT_LINE_BYTES ? DataBits / 8 : LIMIT_LINE_BYTES;

  typedef logic [PageShift-LineShift-1:0] page_line_t;

  // Lines of one page that are yet to be asked for.
  typedef struct packed {
    view_t view;
    page_line_t first, last;
  } span_t;

  logic checked, has_room, delivering, delivers, ends_beat, ends_line, ends_burst, line_valid;
  logic offer_stirs, checking, moved_q;
  burst_t burst;
  view_t view;
  logic [IdBits-1:0] id, delivered_id;
  word_t delivered_address;
  logic [$bits(line_t)-1:0] line;
  cause_t cause;
  logic [$clog2(Lines):0] reserved_q, backlog, spans;
  logic [1:0] unused;

  span_t checked_span, next, span_q;
  logic next_valid, span_valid_q, may_ask, asks, takes_next;
  page_line_t asked_last;

  assign unused[0] = ^{stalls_i[4:2], backlog};

  assign may_ask = span_valid_q && enable_i && 32'(reserved_q) <= Lines - BurstLines;
  assign delivers = delivering && line_valid && (!rvalid_o || rready_i) && !stalls_i[1];
  assign status_o = '{
          cause: cause,
          moved: moved_q,
          unfinished: access_valid_o || may_ask,
          reading: checking || spans != '0 || next_valid || span_valid_q || access_valid_o,
          default: '0
      };

  function automatic page_line_t last_line_of(burst_t beats);
    logic [PageShift-1:0] bytes = (PageShift'(beats.length) + 1'b1) << beats.size;
    return page_line_t'((beats.address[PageShift-1:0] + bytes - 1'b1) >> LineShift);
  endfunction

  function automatic word_t address_of(page_line_t page_line);
    return 32'(page_line) << LineShift;
  endfunction

  always_comb begin
    checked_span = '0;
    if (checked) checked_span = {view, burst.address[PageShift-1:LineShift], last_line_of(burst)};
  end

  // A span that ends short of a full burst grows by the next, if that continues it. Only a burst's last line has
  // strobes, so where any other reaches outside the window, the lines go one by one.
  task automatic plan_access(output logic asks_now, output page_line_t last);
    page_line_t block_last = span_q.first | page_line_t'(BurstLines - 1);
    logic is_short = span_q.last < block_last;
    asks_now = !(is_short && next_valid && next.first == span_q.last + 1'b1 && next.view == span_q.view);
    last = is_short ? span_q.last : block_last;
    if (address_of(span_q.first) < 32'(span_q.view.first) || address_of(last) > 32'(span_q.view.limit)) last = span_q.first;
  endtask

  always_comb begin
    {asks, takes_next, asked_last} = {1'b0, next_valid && !span_valid_q, page_line_t'(0)};
    if (may_ask && (!access_valid_o || access_ready_i)) begin
      plan_access(asks, asked_last);
      takes_next = next_valid && (!asks || asked_last == span_q.last);
    end
  end

  always_ff @(posedge clk_i) begin
    automatic line_count_t asked_lines = '0;
    if (access_ready_i) access_valid_o <= 1'b0;
    if (asks) begin
      asked_lines = line_count_t'(asked_last - span_q.first) + 1'b1;
      access_valid_o <= 1'b1;
      access_o <= '{
          length: length_t'(asked_last - span_q.first),
          unordered: !HasAtomics,
          address: mapped_address(span_q.view, address_of(span_q.first)),
          strobe_or_expected: bytes_inside(span_q.view, address_of(asked_last)),
          default: '0
      };
      span_valid_q <= asked_last != span_q.last;
      span_q.first <= asked_last + 1'b1;
    end
    if (takes_next) begin
      span_valid_q <= 1'b1;
      if (span_valid_q && !asks) span_q.last <= next.last;
      else span_q <= next;
    end

    arready_o <= enable_i && has_room && !stalls_i[0];
    reserved_q <= reserved_q + $bits(reserved_q)'(asked_lines) - $bits(reserved_q)'(delivers && ends_line);
    moved_q <= delivers;
    if (rready_i) rvalid_o <= 1'b0;
    if (delivers) begin
      automatic int unsigned in_beat = delivered_address % (DataBits / 8) & -PieceBytes;
      automatic int unsigned in_line = delivered_address % LIMIT_LINE_BYTES & -PieceBytes;
      rdata_o[8*in_beat+:8*PieceBytes] <= line[8*in_line+:8*PieceBytes];
      rvalid_o <= ends_beat;
      rlast_o <= ends_burst;
      rid_o <= delivered_id;
    end
    if (rst_i) begin
      {arready_o, rvalid_o, access_valid_o, span_valid_q} <= '0;
      reserved_q <= '0;
    end
  end

  weft_slot_firewall #(
      .DataBits(DataBits),
      .IdBits  (IdBits),
      .Buffers (Buffers)
  ) u_firewall (
      .clk_i,
      .rst_i,
      .buffers_i,
      .valid_i(arvalid_i),
      .ready_i(arready_o),
      .burst_i('{burst: arburst_i, size: arsize_i, len: arlen_i, addr: araddr_i}),
      .id_i(arid_i),
      .stirs_o(offer_stirs),
      .busy_o(checking),
      .valid_o(checked),
      .burst_o(burst),
      .view_o(view),
      .id_o(id),
      .cause_o(cause),
      .address_o
  );

  // It runs ahead of u_delivering, so it has room whenever that has.
  weft_fifo #(
      .Width($bits(span_t)),
      .Depth(Lines)
  ) u_spans (
      .clk_i,
      .rst_i,
      .push_i(checked),
      .data_i(checked_span),
      .pop_i(takes_next),
      .valid_o(next_valid),
      .data_o(next),
      .backlog_o(spans)
  );

  weft_slot_walker #(
      .DataBits(DataBits),
      .IdBits(IdBits),
      .Depth(Lines)
  ) u_delivering (
      .clk_i,
      .rst_i,
      .push_i(checked),
      .burst_i(burst),
      .id_i(id),
      .has_room_o(has_room),
      .empty_o(unused[1]),
      .valid_o(delivering),
      .address_o(delivered_address),
      .id_o(delivered_id),
      .ends_beat_o(ends_beat),
      .ends_line_o(ends_line),
      .ends_burst_o(ends_burst),
      .step_i(delivers)
  );

  weft_fifo #(
      .Width($bits(line_t)),
      .Depth(Lines)
  ) u_lines (
      .clk_i,
      .rst_i,
      .push_i(answered_i),
      .data_i(answer_data_i),
      .pop_i(delivers && ends_line),
      .valid_o(line_valid),
      .data_o(line),
      .backlog_o(backlog)
  );

  // While data flows, a simulator need not look further.
  logic stirs;
  always_comb begin
    stirs = 1'b1;
    if (!(rvalid_o && rready_i)) stirs = offer_stirs || answered_i;
  end

  weft_sleep_timer u_sleep (
      .clk_i,
      .stir_i(stirs),
      .busy_i(checking || access_valid_o || may_ask || takes_next || delivers),
      .awake_o
  );

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    AnswerHasRoomReserved : assert (32'(backlog) + 32'(line_valid) + 32'(answered_i) <= 32'(reserved_q));
  end
`endif
endmodule
