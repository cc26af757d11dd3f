// Serves the read channels of a kernel's AXI master: asks for the lines of each burst, and cuts or joins them
// into beats. It asks only for what it has room for, so a kernel that takes no data holds up nobody else.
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

  logic checked, has_room, wants_line, asks, delivering, delivers, ends_beat, ends_line, ends_burst, line_valid;
  logic offer_stirs, checking, moved_q;
  burst_t burst;
  view_t view, asked_view;
  logic [IdBits-1:0] id, delivered_id;
  word_t asked_address, delivered_address;
  logic [$bits(line_t)-1:0] line;
  cause_t cause;
  logic [$clog2(Lines):0] reserved_q, backlog;
  logic [7:1] unused;

  assign unused[3] = ^{stalls_i[4:2], backlog};

  assign access_valid_o = enable_i && wants_line && !reserved_q[$clog2(Lines)];
  assign access_o = '{
          unordered: !HasAtomics,
          address: mapped_address(asked_view, asked_address),
          strobe_or_expected: bytes_inside(asked_view, asked_address),
          default: '0
      };
  assign asks = access_valid_o && access_ready_i;
  assign delivers = delivering && line_valid && (!rvalid_o || rready_i) && !stalls_i[1];
  assign status_o = '{cause: cause, blocked_by: NoCause, strayed: 1'b0, moved: moved_q, unfinished: access_valid_o};

  function automatic burst_t lines_of(burst_t beats);
    logic [11:0] last_byte = beats.address[11:0] + ((12'(beats.length) + 1'b1) << beats.size) - 1'b1;
    return '{
        address: beats.address & -LIMIT_LINE_BYTES,
        length: 8'(last_byte / 12'(LIMIT_LINE_BYTES)) - 8'(beats.address[11:LineShift]),
        size: 3'(LineShift)
    };
  endfunction

  always_ff @(posedge clk_i) begin
    arready_o <= enable_i && has_room && !stalls_i[0];
    reserved_q  <= reserved_q + $bits(reserved_q)'(asks) - $bits(reserved_q)'(delivers && ends_line);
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
      arready_o <= 1'b0;
      rvalid_o  <= 1'b0;
      reserved_q  <= '0;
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
  weft_slot_walker #(
      .IdBits($bits(view_t)),
      .Depth (Lines)
  ) u_asking (
      .clk_i,
      .rst_i,
      .push_i(checked),
      .burst_i(lines_of(burst)),
      .id_i(view),
      .has_room_o(unused[1]),
      .empty_o(unused[2]),
      .valid_o(wants_line),
      .address_o(asked_address),
      .id_o(asked_view),
      .ends_beat_o(unused[4]),
      .ends_line_o(unused[5]),
      .ends_burst_o(unused[6]),
      .step_i(asks)
  );

  weft_slot_walker #(
      .IdBits(IdBits),
      .Depth (Lines)
  ) u_delivering (
      .clk_i,
      .rst_i,
      .push_i(checked),
      .burst_i(burst),
      .id_i(id),
      .has_room_o(has_room),
      .empty_o(unused[7]),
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

  weft_sleep_timer u_sleep (
      .clk_i,
      .stir_i(offer_stirs || answered_i || (rvalid_o && rready_i)),
      .busy_i(checking || access_valid_o || delivers),
      .awake_o
  );

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    AnswerHasRoomReserved : assert (32'(backlog) + 32'(line_valid) + 32'(answered_i) <= 32'(reserved_q));
  end
`endif
endmodule
