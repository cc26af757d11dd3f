// Serves stores to global memory, in order. It gathers them into lines, and answers each when the bus
// has acknowledged the last line that holds a part of it.
module weft_hls_writer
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
    output logic                  burst_valid_o,
    output burst_t                burst_o,
    input  logic                  burst_take_i,
    output logic                  beat_valid_o,
    output beat_t                 beat_o,
    input  logic                  beat_take_i,
    input  logic    [        2:0] acknowledged_i  // lines
);
  localparam int StoreBits = 8;

  // Lines are numbered as they are sent.
  typedef logic [15:0] number_t;

  line_address_t line, line_q;
  beat_t beat_q;
  logic [Lanes-1:0] lanes;
  logic last, issues, is_open_q, sends, has_store, finishes;
  logic [1:0] idle_q;
  logic [$clog2(LinesInFlight):0] unused_backlog;
  logic [StoreBits:0] stores_q;
  logic [TagBits-1:0] oldest_tag;
  number_t sent_q, acknowledged_q, oldest_number;

  weft_hls_coalescer #(
      .Lanes(Lanes)
  ) coalescer (
      .clk_i,
      .rst_i,
      .accesses_i,
      .issue_i(issues),
      .line_o (line),
      .lanes_o(lanes),
      .last_o (last)
  );

  assign issues = valid_i && !stores_q[StoreBits] && sent_q - acknowledged_q < number_t'(LinesInFlight - 1);
  assign ready_o = issues && last;
  assign sends = is_open_q && (issues ? line != line_q : idle_q == '1);
  assign finishes = has_store && signed'(number_t'(oldest_number - acknowledged_q)) < 0;

  weft_hls_bursts bursts (
      .clk_i,
      .rst_i,
      .push_i (sends),
      .line_i (line_q),
      .idle_i (!is_open_q),
      .valid_o(burst_valid_o),
      .burst_o,
      .take_i (burst_take_i)
  );

  weft_fifo #(
      .Width($bits(beat_t)),
      .Depth(LinesInFlight)
  ) beats (
      .clk_i,
      .rst_i,
      .push_i (sends),
      .data_i (beat_q),
      .pop_i  (beat_take_i),
      .valid_o(beat_valid_o),
      .data_o (beat_o),
      .backlog_o(unused_backlog)
  );

  weft_hls_queue #(
      .Width(TagBits + $bits(number_t)),
      .Depth(2 ** StoreBits)
  ) waiting_stores (
      .clk_i,
      .rst_i,
      .push_i (ready_o),
      .data_i ({tag_i, sent_q + number_t'(sends)}),
      .pop_i  (finishes),
      .valid_o(has_store),
      .data_o ({oldest_tag, oldest_number})
  );

  task automatic gather_lanes();
    beat_t beat = beat_q;
    if (sends || !is_open_q) beat.strobe = '0;
    for (int l = 0; l < Lanes; l++) begin
      word_t data = spread(accesses_i[l].size, accesses_i[l].data);
      logic [3:0] enables = byte_enables(accesses_i[l].size, accesses_i[l].address[1:0]);
      for (int w = 0; w < LineWords; w++) begin
        if (lanes[l] && accesses_i[l].address[LineShift-1:2] == (LineShift - 2)'(w)) begin
          for (int b = 0; b < 4; b++) if (enables[b]) beat.data[w][8*b+:8] = data[8*b+:8];
          beat.strobe[4*w+:4] |= enables;
        end
      end
    end
    beat_q <= beat;
    line_q <= line;
  endtask

  always_ff @(posedge clk_i) begin
    if (issues) gather_lanes();
    is_open_q <= issues || (is_open_q && !sends);
    idle_q <= issues ? '0 : idle_q + 1'b1;
    sent_q <= sent_q + number_t'(sends);
    acknowledged_q <= acknowledged_q + number_t'(acknowledged_i);
    stores_q <= stores_q + (StoreBits + 1)'(ready_o) - (StoreBits + 1)'(finishes);
    done_o <= finishes;
    tag_o <= oldest_tag;
    if (rst_i) {is_open_q, sent_q, acknowledged_q, stores_q, done_o} <= '0;
  end
endmodule
