// Shifts the source's lines to the target's alignment, or takes the fill pattern, and writes the rows in bursts.
module weft_dma_writer
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_dma_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // It keeps a fill's pattern, which follows the DMA words.
    input body_t        body_i,
    input logic         start_i,
    // Ends an open burst with empty strobes, and starts no other.
    input logic         stop_i,
    input logic         fill_i,
    input word_t        target_i,
    input word_t        target_pitch_i,
    input byte_offset_t source_offset_i,
    input byte_offset_t source_pitch_i,
    input word_t        row_bytes_i,
    input word_t        rows_i,

    input  logic          source_valid_i,
    input  line_t         source_i,
    input  buffer_count_t source_backlog_i,
    output logic          source_pop_o,

    output logic          valid_o,
    input  logic          ready_i,
    output line_address_t line_o,
    output logic [3:0]    length_o,
    output logic          last_o,
    output line_t         data_o,
    output strobe_t       strobe_o,
    output logic          idle_o
);
  typedef enum logic [1:0] {
    Idle,
    NextRow,
    Prime,
    Write
  } state_e;

  state_e state_q;
  word_t row_address_q, rows_left_q;
  byte_offset_t source_offset_q, shift_q, first_byte_q, last_byte_q;
  line_address_t line_q;
  line_count_t lines_left_q, sources_left_q;
  line_t previous_q;
  word_t pattern[LIMIT_PATTERN_WORDS];
  logic in_burst_q, needs_source_q, burst_at_hand_q;

  // A burst starts only when its data is at hand, so that it never holds the bus while it waits.
  logic has_data, beat;
  assign has_data = !needs_source_q || (source_valid_i && (in_burst_q || burst_at_hand_q));
  assign idle_o = state_q == Idle && !valid_o;

  always_comb begin
    {beat, source_pop_o} = '0;
    if (state_q != Idle) begin
      beat = state_q == Write && (!valid_o || ready_i) && (stop_i ? in_burst_q : has_data);
      source_pop_o = source_valid_i && (state_q == Prime || (beat && needs_source_q));
    end
  end

  // Coarse steps first, which keeps the later levels narrow.
  function automatic line_t realigned();
    logic [503:0] both = 504'({source_i, previous_q});
    logic [311:0] by8 = shift_q[4] ? (shift_q[3] ? both[192+:312] : both[128+:312])
        : shift_q[3] ? both[64+:312] : both[0+:312];
    logic [263:0] by2 = shift_q[2] ? (shift_q[1] ? by8[48+:264] : by8[32+:264]) : shift_q[1] ? by8[16+:264] : by8[0+:264];
    return shift_q[0] ? by2[8+:256] : by2[0+:256];
  endfunction

  always_ff @(posedge clk_i) begin
    if (body_i.valid && 32'(body_i.index) >= DMA_WORDS)
      pattern[$clog2(LIMIT_PATTERN_WORDS)'(32'(body_i.index)-DMA_WORDS)] <= body_i.word;

    if (ready_i) valid_o <= 1'b0;
    if (state_q != Idle) begin
      burst_at_hand_q <= source_backlog_i >= buffer_count_t'(BurstLines)
          || line_count_t'(source_backlog_i) + line_count_t'(source_valid_i) >= sources_left_q;
      if (beat) begin
        automatic logic row_ends = lines_left_q == line_count_t'(1);
        automatic logic burst_ends = row_ends || line_q[3:0] == '1;
        valid_o <= 1'b1;
        line_o <= line_q;
        length_o <= burst_length(line_q[3:0], lines_left_q);
        last_o <= burst_ends;
        if (fill_i) for (int word = 0; word < LineWords; word++) data_o[word] <= pattern[{line_q[1:0], 3'(word)}];
        else data_o <= realigned();
        strobe_o <= stop_i ? '0 : strobe_t'('1) << first_byte_q & strobe_t'('1) >> (row_ends ? ~last_byte_q : '0);
        first_byte_q <= '0;
        in_burst_q <= !burst_ends;
        line_q <= line_q + 1'b1;
        lines_left_q <= lines_left_q - 1'b1;
        if (row_ends) state_q <= NextRow;
      end
      if (source_pop_o) begin
        previous_q <= source_i;
        needs_source_q <= sources_left_q != line_count_t'(1);
        sources_left_q <= sources_left_q - 1'b1;
        if (state_q == Prime) state_q <= Write;
      end
      if (state_q == NextRow) begin
        automatic byte_offset_t target_offset = row_address_q[LineShift-1:0];
        line_q <= row_address_q[31:LineShift];
        lines_left_q <= lines_spanned(target_offset, row_bytes_i);
        sources_left_q <= fill_i ? '0 : lines_spanned(source_offset_q, row_bytes_i);
        needs_source_q <= !fill_i;
        shift_q <= source_offset_q - target_offset;
        first_byte_q <= target_offset;
        last_byte_q <= target_offset + row_bytes_i[LineShift-1:0] - 1'b1;
        row_address_q <= row_address_q + target_pitch_i;
        source_offset_q <= source_offset_q + source_pitch_i;
        rows_left_q <= rows_left_q - 1'b1;
        // Unless the source starts earlier in its line than the target, the first beat draws on two lines.
        if (rows_left_q == '0 || row_bytes_i == '0) state_q <= Idle;
        else state_q <= !fill_i && source_offset_q >= target_offset ? Prime : Write;
      end
      if (stop_i && !in_burst_q) state_q <= Idle;
    end else if (start_i) begin
      state_q <= NextRow;
      row_address_q <= target_i;
      source_offset_q <= source_offset_i;
      rows_left_q <= rows_i;
      in_burst_q <= 1'b0;
    end
    if (rst_i) begin
      state_q <= Idle;
      valid_o <= 1'b0;
    end
  end
endmodule
