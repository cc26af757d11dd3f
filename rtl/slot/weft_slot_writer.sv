// Serves the write channels of a kernel's AXI master: packs beats into lines and lines into memory's bursts, and answers
// a kernel's burst once memory has acknowledged all of its lines. No byte outside the burst's window is sent.
module weft_slot_writer
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_region_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int DataBits = 32,
    parameter int IdBits   = 1,
    parameter int Buffers  = 1,
    parameter bit HasLast  = 1,
    /* verilator lint_off UNUSEDPARAM */  // For the simulator's monitor: whether the kernel has a bvalid pin.
    parameter bit HasResponses = 1
    /* verilator lint_on UNUSEDPARAM */
) (
    input  logic         clk_i,
    output logic         awake_o,
    input  logic         rst_i,
    input  logic         enable_i,
    input  logic  [ 4:0] stalls_i,
    input  window_t      buffers_i[Buffers],
    output port_status_t status_o,
    // Then the port's status includes WriteIsOpen. It stands apart, so that status_o can sleep while the kernel runs.
    output logic         offered_o,
    output logic  [63:0] address_o,

    input  logic                  awvalid_i,
    output logic                  awready_o,
    input  logic [63:0]           awaddr_i,
    input  logic [7:0]            awlen_i,
    input  logic [2:0]            awsize_i,
    input  logic [1:0]            awburst_i,
    input  logic [IdBits-1:0]     awid_i,
    input  logic                  wvalid_i,
    output logic                  wready_o,
    input  logic [DataBits-1:0]   wdata_i,
    input  logic [DataBits/8-1:0] wstrb_i,
    input  logic                  wlast_i,
    output logic                  bvalid_o,
    input  logic                  bready_i,
    output logic [IdBits-1:0]     bid_o,

    output logic    access_valid_o,
    input  logic    access_ready_i,
    output access_t access_o,
    output line_t   store_data_o,
    input  logic    acked_i,
    input  line_count_t acked_lines_i,
    // A burst that has begun to leave outlives rst_i, but not this.
    input  logic    device_reset_i
);
  localparam int Lines = 128;
  localparam int Beats = 16;
  localparam int SendQueue = 2 * BurstLines;
  localparam int DataBytes = DataBits / 8;
  localparam int PieceBytes = DataBytes < LIMIT_LINE_BYTES ? DataBytes : LIMIT_LINE_BYTES;

  typedef struct packed {
    logic last;
    logic [DataBytes-1:0] strobe;
    logic [DataBits-1:0] data;
  } beat_t;

  // A line that has been packed. One with no strobes is not sent.
  typedef struct packed {
    logic sent;
    logic ends_burst;
    logic [IdBits-1:0] id;
  } packed_line_t;

  logic checking, checked, has_room, no_bursts, in_burst, ends_beat, ends_line, ends_burst;
  logic beat_valid, unsteady, packs, oldest_valid, retires, is_open, address_stirs, data_stirs, unused_stalls;
  burst_t burst;
  view_t view, burst_view;
  logic [IdBits-1:0] id, burst_id;
  word_t address;
  beat_t beat;
  packed_line_t oldest;
  cause_t request_cause;
  logic [63:0] request_address;
  logic [$clog2(Beats):0] beats;
  logic [$clog2(Lines):0] lines;
  logic [$clog2(SendQueue):0] unsent;
  logic line_valid, closes, drops_lines;
  length_t length;
  word_t sent_address;
  strobe_t sent_strobe;

  cause_t cause_q;
  word_t address_q, mapped_address_q;
  strobe_t strobe_q;
  line_t line_q;
  logic line_begun_q, line_ended_q, burst_ended_q, sends_q, strayed_q, moved_q;
  logic [IdBits-1:0] id_q;
  logic [$clog2(Lines):0] acks_q;

  assign unused_stalls = ^stalls_i[1:0];
  assign access_o = '{length: length, is_write: 1'b1, address: sent_address, strobe_or_expected: sent_strobe, default: '0};
  assign packs = enable_i && in_burst && beat_valid && 32'(unsent) < SendQueue - 2
      && 32'(lines) < Lines - 2 && cause_q == NoCause;

  always_comb begin
    retires = 1'b0;
    if (acks_q != '0 || !oldest.sent) retires = oldest_valid && (!oldest.ends_burst || ((!bvalid_o || bready_i) && !stalls_i[4]));
  end

  assign is_open = checking || !no_bursts || beat_valid || beats != '0;
  assign address_o = request_cause != NoCause ? request_address : 64'(address_q);
  assign offered_o = awvalid_i || wvalid_i;
  assign status_o = '{
          cause: request_cause != NoCause ? request_cause : cause_q,
          blocked_by: is_open ? cause_t'(CAUSE_WRITE_OPEN) : NoCause,
          strayed: strayed_q,
          moved: moved_q,
          unfinished: is_open || sends_q || strayed_q || unsent != '0 || line_valid,
          reading: 1'b0,
          writing: checking || !no_bursts || line_ended_q || lines != '0 || oldest_valid
      };

  function automatic cause_t judge(logic strays);
    if (HasLast && ends_beat && beat.last != ends_burst)
      return cause_t'(beat.last ? CAUSE_LAST_EARLY : CAUSE_LAST_MISSING);
    return strays && !burst_view.lenient ? cause_t'(CAUSE_WRITE_RANGE) : NoCause;
  endfunction

  // Masters round their lengths up to whole beats.
  function automatic logic is_rounded_up();
    page_offset_t beat_start = page_offset_t'(address & PageMask & -DataBytes);
    return burst_view.whole_beats && beat_start >= burst_view.first && beat_start < burst_view.limit;
  endfunction

  always_ff @(posedge clk_i) begin
    awready_o <= enable_i && has_room && !stalls_i[2];
    wready_o  <= enable_i && 32'(beats) < Beats - 2 && !stalls_i[3];

    sends_q <= 1'b0;
    strayed_q <= 1'b0;
    moved_q <= packs;
    line_ended_q <= packs && ends_line;
    if (packs) begin
      automatic int unsigned in_beat = address % DataBytes & -PieceBytes;
      automatic int unsigned in_line = address % LIMIT_LINE_BYTES & -PieceBytes;
      automatic logic [PieceBytes-1:0] piece_strobe = beat.strobe[in_beat+:PieceBytes];
      automatic logic [PieceBytes-1:0][7:0] piece = beat.data[8*in_beat+:8*PieceBytes];
      automatic strobe_t fresh = strobe_t'(piece_strobe) << in_line;
      automatic strobe_t allowed = bytes_inside(burst_view, address), outside = fresh & ~allowed;
      automatic strobe_t strobe = fresh & allowed | (line_begun_q ? strobe_q : '0);
      automatic logic strays = 1'b0;
      automatic cause_t cause = NoCause;
      if (outside != '0) strays = !is_rounded_up();
      if (strays || (HasLast && beat.last != ends_burst)) cause = judge(strays);
      // The outer two tests only spare a simulator the inner ones.
      if (PieceBytes == LIMIT_LINE_BYTES && fresh == '1) line_q <= line_t'(piece);
      else
        for (int word = 0; word < LineWords; word++)
          if (fresh[4*word+:4] != '0)
            for (int i = 0; i < 4; i++) if (fresh[4*word+i]) line_q[word][8*i+:8] <= piece[(4*word+i)%PieceBytes];
      strobe_q <= strobe;
      address_q <= address;
      if (strays) for (int i = LIMIT_LINE_BYTES - 1; i >= 0; i--) if (outside[i]) address_q[LineShift-1:0] <= LineShift'(i);
      strayed_q <= strays;
      line_begun_q <= !ends_line;
      cause_q <= cause;
      if (ends_line) begin
        mapped_address_q <= mapped_address(burst_view, address);
        id_q <= burst_id;
        burst_ended_q <= ends_burst;
        sends_q <= strobe != '0 && cause == NoCause;
      end
    end
    if (unsteady && cause_q == NoCause) cause_q <= cause_t'(CAUSE_W_UNSTEADY);

    if (acked_i || retires)
      acks_q <= acks_q + (acked_i ? $bits(acks_q)'(acked_lines_i) : '0) - $bits(acks_q)'(retires && oldest.sent);
    if (bready_i) bvalid_o <= 1'b0;
    if (retires && oldest.ends_burst) begin
      bvalid_o <= 1'b1;
      bid_o <= oldest.id;
    end

    if (rst_i) begin
      awready_o <= 1'b0;
      wready_o <= 1'b0;
      bvalid_o <= 1'b0;
      sends_q <= 1'b0;
      line_begun_q <= 1'b0;
      line_ended_q <= 1'b0;
      acks_q <= '0;
      cause_q <= NoCause;
    end
  end

  weft_slot_firewall #(
      .ForWrites(1),
      .DataBits (DataBits),
      .IdBits   (IdBits),
      .Buffers  (Buffers)
  ) u_firewall (
      .clk_i,
      .rst_i,
      .buffers_i,
      .valid_i(awvalid_i),
      .ready_i(awready_o),
      .burst_i('{burst: awburst_i, size: awsize_i, len: awlen_i, addr: awaddr_i}),
      .id_i(awid_i),
      .stirs_o(address_stirs),
      .busy_o(checking),
      .valid_o(checked),
      .burst_o(burst),
      .view_o(view),
      .id_o(id),
      .cause_o(request_cause),
      .address_o(request_address)
  );

  weft_slot_walker #(
      .DataBits(DataBits),
      .IdBits($bits(view_t) + IdBits),
      .Depth(64)
  ) u_walker (
      .clk_i,
      .rst_i,
      .push_i(checked),
      .burst_i(burst),
      .id_i({view, id}),
      .has_room_o(has_room),
      .empty_o(no_bursts),
      .valid_o(in_burst),
      .address_o(address),
      .id_o({burst_view, burst_id}),
      .ends_beat_o(ends_beat),
      .ends_line_o(ends_line),
      .ends_burst_o(ends_burst),
      .step_i(packs)
  );

  weft_slot_steady #(
      .Width($bits(beat_t))
  ) u_steady (
      .clk_i,
      .rst_i,
      .valid_i  (wvalid_i),
      .ready_i  (wready_o),
      .payload_i({wlast_i, wstrb_i, wdata_i}),
      .broken_o (unsteady),
      .stirs_o  (data_stirs)
  );

  weft_fifo #(
      .Width($bits(beat_t)),
      .Depth(Beats)
  ) u_beats (
      .clk_i,
      .rst_i,
      .push_i(wvalid_i && wready_o),
      .data_i({wlast_i, wstrb_i, wdata_i}),
      .pop_i(packs && ends_beat),
      .valid_o(beat_valid),
      .data_o(beat),
      .backlog_o(beats)
  );

  weft_slot_burst_former #(
      .Depth(SendQueue),
      .Joins(DataBytes < LIMIT_LINE_BYTES)
  ) u_former (
      .clk_i,
      .rst_i,
      .device_reset_i,
      .push_i(sends_q),
      .line_i(mapped_address_q[31:LineShift]),
      .awaited_i(line_ended_q && (burst_ended_q || !sends_q)),
      .flowing_i(moved_q),
      .closes_o(closes),
      .valid_o(access_valid_o),
      .length_o(length),
      .ready_i(access_ready_i),
      .drops_lines_o(drops_lines)
  );

  // Packing goes on while a burst leaves.
  weft_fifo #(
      .Width($bits(word_t) + $bits(strobe_t) + $bits(line_t)),
      .Depth(SendQueue)
  ) u_send_queue (
      .clk_i,
      .rst_i(drops_lines),
      .push_i(sends_q),
      .data_i({mapped_address_q, strobe_q, line_q}),
      .pop_i(access_valid_o && access_ready_i),
      .valid_o(line_valid),
      .data_o({sent_address, sent_strobe, store_data_o}),
      .backlog_o(unsent)
  );

  weft_fifo #(
      .Width($bits(packed_line_t)),
      .Depth(Lines)
  ) u_lines (
      .clk_i,
      .rst_i,
      .push_i(line_ended_q),
      .data_i({strobe_q != '0, burst_ended_q, id_q}),
      .pop_i(retires),
      .valid_o(oldest_valid),
      .data_o(oldest),
      .backlog_o(lines)
  );

  // While data flows, a simulator need not look further.
  logic stirs;
  always_comb begin
    stirs = 1'b1;
    if (!(wvalid_i && wready_o)) stirs = address_stirs || data_stirs || acked_i || (bvalid_o && bready_i);
  end

  weft_sleep_timer u_sleep (
      .clk_i,
      .stir_i(stirs),
      .busy_i(checking || packs || line_ended_q || closes || access_valid_o || retires),
      .awake_o
  );

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    AcksAreForPackedLines : assert (32'(acks_q) + (acked_i ? 32'(acked_lines_i) : 0) <= 32'(lines) + 32'(oldest_valid));
    NoEmptyLineIsSent : assert (access_valid_o -> line_valid && sent_strobe != '0);
  end
`endif
endmodule
