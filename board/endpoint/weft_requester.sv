// The link's side of DMA: turns transfers into requests, and reports how each ended.
// A write ends only when the hard IP has sent it. No later read, write, reply or interrupt can then pass it.
module weft_requester
  import weft_pcie_pkg::*;
  import weft_protocol_pkg::*;
#(
    parameter int unsigned TimeoutCycles = 2
) (
    input logic         clk_i,
    input logic         rst_i,
    input logic         bus_master_i,
    input logic [63:12] window_i,

    input  logic       read_valid_i,
    output logic       read_ready_o,
    input  transfer_t  read_i,
    output logic       line_valid_o,
    input  logic       line_ready_i,
    output read_line_t line_o,

    input  logic      write_valid_i,
    output logic      write_ready_o,
    input  transfer_t write_i,
    input  logic      payload_valid_i,
    output logic      payload_ready_o,
    output logic      written_valid_o,
    input  logic      written_ready_i,
    output outcome_t  written_o,

    output logic        request_valid_o,
    input  logic        request_ready_i,
    output request_t    request_o,
    output logic        request_last_o,
    input  tag_set_t    writes_sent_i,
    input  logic        completion_valid_i,
    input  completion_t completion_i,

    output errors_t errors_o,
    output logic    idle_o
);
  // First stage: choose a transfer. Reads and writes take turns.
  logic chosen_valid_q, writing_q, read_free, write_free, accept, unused_index;
  logic [1:0] grant;
  transfer_t chosen_q;

  weft_round_robin u_arbiter (
      .clk_i, .rst_i, .requests_i({read_valid_i && read_free, write_valid_i && write_free}),
      .advance_i(!chosen_valid_q), .grant_o(grant), .index_o(unused_index));

  assign {read_ready_o, write_ready_o} = chosen_valid_q ? '0 : grant;

  always_ff @(posedge clk_i) begin
    if (accept) chosen_valid_q <= 1'b0;
    if (read_ready_o || write_ready_o) begin
      chosen_valid_q <= 1'b1;
      writing_q <= write_ready_o;
      chosen_q <= write_ready_o ? write_i : read_i;
    end
    if (rst_i) {chosen_valid_q, writing_q} <= '0;
  end

  // Second stage: give it a tag and a header.
  logic [63:0] address;
  logic [8:0] last_byte;  // counted from the start of the first word
  logic [3:0] first_enables, last_enables;
  logic closed, closed_q, refused, empty, one_word;
  tag_t read_tag, write_tag;

  weft_window u_window (
      .base_i(window_i), .windowed_i(chosen_q.origin.windowed), .address_i(chosen_q.address),
      .bus_address_o(address), .closed_o(closed));

  always_ff @(posedge clk_i) closed_q <= closed;

  assign refused = !bus_master_i || (chosen_q.origin.windowed && closed_q);
  assign empty = chosen_q.bytes == '0;
  assign last_byte = 9'(address[1:0]) + chosen_q.bytes - 1'b1;
  assign one_word = last_byte[8:2] == '0;
  assign first_enables = 4'b1111 << address[1:0];
  assign last_enables = 4'b1111 >> ~last_byte[1:0];

  // Third stage: send a beat for each line of payload. A refused write's payload is thrown away here.
  logic sending_q, dropping_q, beat_exists, beat_moves;
  line_index_t beats_after_q;

  assign beat_exists = sending_q && (!request_o.write || payload_valid_i);
  assign beat_moves = beat_exists && (dropping_q || request_ready_i);
  assign request_valid_o = beat_exists && !dropping_q;
  assign request_last_o = beats_after_q == '0;
  assign payload_ready_o = beat_moves && request_o.write;
  assign accept = chosen_valid_q && !sending_q;

  always_ff @(posedge clk_i) begin
    if (beat_moves) begin
      sending_q <= !request_last_o;
      beats_after_q <= beats_after_q - 1'b1;
    end
    if (accept) begin
      sending_q <= !empty;
      dropping_q <= refused;
      beats_after_q <= writing_q ? last_byte[7:5] : '0;
      request_o <= '{
          write: writing_q,
          tag: writing_q ? write_tag : read_tag,
          address: address[63:2],
          words: last_byte[8:2] + 1'b1,
          first_enables: one_word ? first_enables & last_enables : first_enables,
          last_enables: one_word ? '0 : last_enables
      };
    end
    if (rst_i) sending_q <= 1'b0;
  end

  errors_t read_errors;
  tag_set_t unsent, abandoned;
  logic reads_idle, writes_idle;
  tag_t unused_oldest;

  weft_read_tracker #(.TimeoutCycles(TimeoutCycles)) u_reads (
      .clk_i, .rst_i, .free_o(read_free), .tag_o(read_tag), .take_i(accept && !writing_q),
      .refused_i(refused), .origin_i(chosen_q.origin), .further_lines_i(chosen_q.bytes[7:5] - 1'b1),
      .completion_valid_i, .completion_i, .line_valid_o, .line_ready_i, .line_o,
      .errors_o(read_errors), .idle_o(reads_idle));

  // A hard IP may drop the writes that it holds when bus mastering goes off, and never report them.
  assign abandoned = bus_master_i ? '0 : unsent;

  weft_tag_ring #(.InfoBits($bits(origin_t))) u_writes (
      .clk_i, .rst_i, .free_o(write_free), .tag_o(write_tag), .take_i(accept && writing_q),
      .take_waits_i(!refused && !empty), .take_fails_i(refused), .info_i(chosen_q.origin),
      .waiting_o(unsent), .end_i(writes_sent_i | abandoned), .fail_i(abandoned),
      .oldest_ended_o(written_valid_o), .oldest_o(unused_oldest), .oldest_failed_o(written_o.failed),
      .oldest_info_o(written_o.origin), .retire_i(written_valid_o && written_ready_i), .empty_o(writes_idle));

  assign errors_o = read_errors
                  | error_if((accept && !bus_master_i) || abandoned != '0, ERROR_MASTER_OFF)
                  | error_if(accept && chosen_q.origin.windowed && closed_q, ERROR_WINDOW_CLOSED);
  assign idle_o = !chosen_valid_q && !sending_q && reads_idle && writes_idle;

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (request_valid_o) begin
      RequestHasALegalSize : assert (request_o.words != '0 && 32'(request_o.words) <= 8 * RequestLines);
      RequestStaysInItsPage : assert (32'(request_o.address[11:2]) + 32'(request_o.words) <= 1024);
      OneWordHasNoLastEnables : assert ((request_o.words == 1) == (request_o.last_enables == '0));
    end
    ReadIsOfWholeLines : assert (read_ready_o -> read_i.address[4:0] == '0 && read_i.bytes[4:0] == '0);
  end
`endif
endmodule
