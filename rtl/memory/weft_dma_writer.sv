// Shifts the source's lines to the target's alignment, or takes the fill pattern, and writes the rows in bursts.
// A line is put together in pieces of StepWords, one a cycle, each from two neighbouring pieces of the source.
module weft_dma_writer
  import weft_protocol_pkg::*;
  import weft_pkg::*;
#(
    parameter int StepWords = LineWords,
    parameter int BurstLines = 16,
    localparam type offset_t = logic [LineShift-1:0]
) (
    input logic clk_i,
    input logic rst_i,

    // It keeps a fill's pattern, which follows the DMA words.
    input body_t   body_i,
    input logic    start_i,
    // Ends an open burst with empty strobes, and starts no other.
    input logic    stop_i,
    input logic    fill_i,
    input word_t   target_i,
    input word_t   target_pitch_i,
    input offset_t source_offset_i,
    input offset_t source_pitch_i,
    input word_t   last_byte_i,
    input word_t   last_row_i,

    input  logic  source_valid_i,
    input  line_t source_i,
    // The lines that a whole burst needs have come.
    input  logic  burst_at_hand_i,
    output logic  source_pop_o,

    output logic          valid_o,
    input  logic          ready_i,
    output line_address_t line_o,
    output logic [3:0]    length_o,
    output logic          last_o,
    output line_t         data_o,
    output strobe_t       strobe_o,
    output logic          idle_o
);
  localparam int StepBytes = 4 * StepWords, StepShift = $clog2(StepBytes);
  localparam int PieceBits = 8 * StepBytes, Pieces = LineWords / StepWords;
  typedef logic [$clog2(LIMIT_PATTERN_WORDS/StepWords)-1:0] pattern_index_t;
  typedef logic [PieceBits-1:0] piece_t;

  piece_t pattern[LIMIT_PATTERN_WORDS/StepWords];
  piece_t pattern_words_q, previous_q;
  logic [Pieces-1:0][PieceBits-1:0] source_line_q;
  // Where the row begins in the source's line, and the next pieces of the source's and the target's lines.
  offset_t source_offset_q, source_place_q, target_place_q;
  // A row first passes over the source, up to the piece in which the target's first line begins.
  logic priming_q, opens_row_q, last_needs_line_q, in_burst_q, burst_at_hand_q;

  logic has_line, has_rows, ends_row, needs, steps, ends_line;
  line_address_t line;
  logic [3:0] length;
  offset_t first_offset, last_offset;

  weft_dma_rows #(
      .BurstLines(BurstLines)
  ) u_rows (
      .clk_i,
      .rst_i(rst_i || (has_rows && stop_i && !in_burst_q)),
      .start_i,
      .address_i(target_i),
      .pitch_i(target_pitch_i),
      .last_byte_i,
      .last_row_i,
      .valid_o(has_line),
      .busy_o(has_rows),
      .line_o(line),
      .length_o(length),
      .ends_row_o(ends_row),
      .first_offset_o(first_offset),
      .last_offset_o(last_offset),
      .advance_i(ends_line)
  );

  // Where, in a line of the source, a line of the target begins.
  function automatic offset_t lead();
    return source_offset_q - first_offset;
  endfunction

  // At either end of a row, the target's line may reach into a line of the source that holds nothing of the row.
  function automatic logic needs_line();
    if (fill_i || source_place_q != '0) return 1'b0;
    if (priming_q) return source_offset_q >= first_offset;
    return !ends_row || last_needs_line_q;
  endfunction

  function automatic offset_t next_place(offset_t place);
    return Pieces == 1 ? '0 : place + offset_t'(StepBytes);
  endfunction

  assign idle_o = !has_rows && !valid_o;

  // A burst starts only when its data is at hand, so that it never holds the bus while it waits.
  always_comb begin
    {needs, steps, source_pop_o, ends_line} = '0;
    if (has_line) begin
      needs = needs_line();
      steps = (!valid_o || ready_i || priming_q)
          && (stop_i ? in_burst_q : !needs || (source_valid_i && (in_burst_q || burst_at_hand_q)));
      source_pop_o = steps && needs && source_valid_i;
      ends_line = steps && !priming_q && next_place(target_place_q) == '0;
    end
  end

  // Coarse steps first, which keeps the later levels narrow.
  function automatic piece_t realigned(piece_t piece, offset_t shift);
    logic [2*PieceBits-1:0] both = {piece, previous_q};
    for (int level = StepShift - 1; level >= 0; level--) if (shift[level]) both >>= 8 << level;
    return piece_t'(both);
  endfunction

  task automatic offer_line();
    strobe_t from_first = strobe_t'('1) << (opens_row_q ? first_offset : '0);
    strobe_t to_last = strobe_t'('1) >> (ends_row ? ~last_offset : '0);
    valid_o <= 1'b1;
    line_o <= line;
    length_o <= length;
    last_o <= length == '0;
    strobe_o <= stop_i ? '0 : from_first & to_last;
    in_burst_q <= length != '0;
    opens_row_q <= ends_row;
    priming_q <= ends_row;
    if (ends_row) source_offset_q <= source_offset_q + source_pitch_i;
  endtask

  always_ff @(posedge clk_i) begin
    if (ready_i) valid_o <= 1'b0;
    if (has_rows) begin
      burst_at_hand_q <= burst_at_hand_i;
      if (steps) begin
        automatic piece_t piece = source_i[StepWords-1:0];
        if (Pieces > 1) begin
          if (source_place_q != '0) piece = source_line_q[32'(source_place_q)>>StepShift];
          else source_line_q <= source_i;
        end
        if (priming_q) begin
          priming_q <= source_place_q >> StepShift != lead() >> StepShift;
          last_needs_line_q <= lead() > ~last_offset;
        end else begin
          automatic pattern_index_t index = pattern_index_t'({line, target_place_q} >> StepShift);
          automatic piece_t result;
          if (fill_i) result = pattern[index];
          else result = realigned(piece, lead());
          data_o <= line_t'({result, data_o} >> PieceBits);
          target_place_q <= next_place(target_place_q);
        end
        previous_q <= piece;
        source_place_q <= ends_line && ends_row ? '0 : next_place(source_place_q);
        if (ends_line) offer_line();
      end
    end else if (start_i) begin
      source_offset_q <= source_offset_i;
      {source_place_q, target_place_q, in_burst_q} <= '0;
      {priming_q, opens_row_q} <= '1;
    end

    // A piece is written again with each of its words, and is whole after the last.
    if (body_i.valid && 32'(body_i.index) >= DMA_WORDS) begin
      automatic pattern_index_t index = pattern_index_t'(32'(body_i.index) - DMA_WORDS >> $clog2(StepWords));
      automatic piece_t words = piece_t'({body_i.word, pattern_words_q} >> 32);
      pattern[index] <= words;
      pattern_words_q <= words;
    end

    if (rst_i) valid_o <= 1'b0;
  end
endmodule
