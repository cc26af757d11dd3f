// Walks the lines of one side of a transfer, row by row, and cuts them into bursts, which stay within aligned blocks.
module weft_dma_rows
  import weft_pkg::*;
#(
    parameter int BurstLines = 16,
    // Whether advance_i passes a whole burst, or one line.
    parameter bit ByBursts = 1'b0
) (
    input logic clk_i,
    input logic rst_i,

    input logic  start_i,
    input word_t address_i,
    input word_t pitch_i,
    input word_t last_byte_i,
    input word_t last_row_i,

    // It is low for a cycle between rows, and once they have all been passed.
    output logic                 valid_o,
    output logic                 busy_o,
    output line_address_t        line_o,
    // The lines of the burst that follow line_o, and whether the row ends with the next advance_i.
    output logic [3:0]           length_o,
    output logic                 ends_row_o,
    // Where the row begins in its first line, and ends in its last.
    output logic [LineShift-1:0] first_offset_o,
    output logic [LineShift-1:0] last_offset_o,
    input  logic                 advance_i
);
  localparam int BurstBits = $clog2(BurstLines);

  word_t row_address_q, row_q;
  // With a carry, so that a row of nearly 4 GB is not taken for a short one.
  logic [32-LineShift:0] line_q, last_line_q;
  logic in_last_burst;

  assign line_o = line_address_t'(line_q);
  assign in_last_burst = line_q >> BurstBits == last_line_q >> BurstBits;
  assign ends_row_o = ByBursts ? in_last_burst : line_q == last_line_q;
  assign length_o = 4'(BurstBits'((in_last_burst ? last_line_q[BurstBits-1:0] : '1) - line_q[BurstBits-1:0]));

  always_ff @(posedge clk_i) begin
    if (!busy_o) begin
      if (start_i) begin
        busy_o <= 1'b1;
        row_address_q <= address_i;
        row_q <= '0;
      end
    end else if (!valid_o) begin
      valid_o <= 1'b1;
      {last_line_q, last_offset_o} <= {1'b0, row_address_q} + {1'b0, last_byte_i};
      {line_q, first_offset_o} <= {1'b0, row_address_q};
      row_address_q <= row_address_q + pitch_i;
    end else if (advance_i) begin
      line_q <= (ByBursts ? line_q | $bits(line_q)'(BurstLines - 1) : line_q) + 1'b1;
      if (ends_row_o) begin
        valid_o <= 1'b0;
        busy_o <= row_q != last_row_i;
        row_q <= row_q + 1'b1;
      end
    end
    if (rst_i) {valid_o, busy_o} <= '0;
  end
endmodule
