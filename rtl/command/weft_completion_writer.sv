// Gathers each ended packet's record, a word a cycle, and writes it to the ring in host memory.
module weft_completion_writer
  import weft_protocol_pkg::*;
  import weft_pkg::*;
#(
    parameter int Engines = 2
) (
    input logic         clk_i,
    input logic         rst_i,
    input logic         abort_i,
    input cycle_t       cycle_i,
    input logic [63:12] ring_page_i,

    input logic accepted_i,
    input tag_t accepted_tag_i,

    input  logic [Engines-1:0] reporting_i,
    input  tag_t               tag_i      [Engines],
    output record_index_t      index_o,
    input  word_t              word_i     [Engines],
    output logic [Engines-1:0] reported_o,

    // Counts a record once the host's memory has acknowledged all of it.
    output word_t completed_o,
    output logic  busy_o,
    output logic  error_o,

    weft_bus_if.client host
);
  localparam int WordBits = $clog2(LineWords);
  localparam int LineBits = $bits(record_index_t) - WordBits;
  localparam int InFlightBits = 8;

  typedef enum logic [1:0] {
    Idle,
    Ask,
    Gather,
    Send
  } state_e;

  state_e state_q;
  logic [index_bits(Engines)-1:0] engine_q;
  // Each tag's stamp, in two words. No packet is so short that its stamp comes while the last one's is being written.
  (* ram_style = "block", no_rw_check *) word_t stamps[2*LIMIT_TAGS];
  word_t stamp_q, stamp_high_q;
  tag_t stamped_tag_q;
  logic stamping_q;
  record_index_t gathering_q;
  line_t line_q;
  // Both count lines, so their upper bits count records.
  logic [31+LineBits:0] sent_q, acked_q;

  logic [InFlightBits-1:0] in_flight;
  assign in_flight = sent_q[InFlightBits-1:0] - acked_q[InFlightBits-1:0];
  assign completed_o = acked_q[LineBits+:32];
  assign busy_o = state_q != Idle || in_flight != '0 || (reporting_i != '0 && !abort_i);

  always_ff @(posedge clk_i) begin
    if (accepted_i || stamping_q)
      stamps[stamping_q ? {stamped_tag_q, 1'b1} : {accepted_tag_i, 1'b0}] <= stamping_q ? stamp_high_q : cycle_i[31:0];
    if (accepted_i) {stamped_tag_q, stamp_high_q} <= {accepted_tag_i, cycle_i[63:32]};
    stamping_q <= accepted_i && !rst_i;

    if (host.ack_valid) begin
      acked_q <= acked_q + 1'b1;
      if (host.ack_error) error_o <= 1'b1;
    end

    if (state_q == Idle) begin
      if (reporting_i != '0) begin
        engine_q <= $bits(engine_q)'(lowest_bit(16'(reporting_i)));
        index_o  <= '0;
        if (reported_o == '0 && !abort_i && !in_flight[InFlightBits-1]) state_q <= Ask;
      end
      reported_o <= '0;
    end else if (state_q == Send) begin
      if (host.write_ready) begin
        sent_q  <= sent_q + 1'b1;
        state_q <= index_o == '0 ? Idle : Ask;
        if (index_o == '0) reported_o <= Engines'(1) << engine_q;
      end
    end else begin
      automatic word_t word;
      case (32'(gathering_q))
        RECORD_ACCEPTED, RECORD_ACCEPTED + 1: word = stamp_q;
        RECORD_NUMBER: word = sent_q[LineBits+:32] + 1'b1;
        default: word = word_i[engine_q];
      endcase
      line_q <= {word, line_q[LineWords-1:1]};
      gathering_q <= index_o;
      stamp_q <= stamps[{tag_i[engine_q], index_o[0]}];
      if (state_q == Gather && gathering_q[WordBits-1:0] == '1) begin
        state_q <= Send;
      end else begin
        index_o <= index_o + 1'b1;
        state_q <= Gather;
      end
    end

    if (rst_i) begin
      state_q <= Idle;
      sent_q  <= '0;
      acked_q <= '0;
      error_o <= 1'b0;
    end
  end

  assign host.write_valid = state_q == Send;
  assign host.write_line = {ring_page_i, sent_q[11-LineShift:0]};
  assign host.write_length = '0;
  assign host.write_last = 1'b1;
  assign host.write_data = line_q;
  assign host.write_strobe = '1;

  assign host.read_valid = 1'b0;
  assign host.read_line = '0;
  assign host.read_length = '0;

  logic unused_read;
  assign unused_read = ^{host.read_ready, host.data_valid, host.data_error, host.data};

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) StampsComeApart : assert (!(accepted_i && stamping_q));
`endif
endmodule
