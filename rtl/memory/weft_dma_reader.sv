// Asks for the source rows in bursts, as far ahead as the buffer has room.
module weft_dma_reader
  import weft_pkg::*;
#(
    parameter int BufferLines = 256,
    parameter int BurstLines  = 16
) (
    input logic clk_i,
    input logic rst_i,

    input logic  start_i,
    input logic  stop_i,
    input word_t source_i,
    input word_t pitch_i,
    input word_t last_byte_i,
    input word_t last_row_i,

    output logic          valid_o,
    input  logic          ready_i,
    output line_address_t line_o,
    output logic [3:0]    length_o,

    input  logic arrived_i,   // a line has come from the bus
    input  logic consumed_i,  // a line has left the buffer
    output logic idle_o,      // no line is on its way
    output logic done_o       // nor will any be
);
  typedef logic [$clog2(BufferLines):0] count_t;

  count_t awaited_q, reserved_q;
  logic has_burst, has_rows, asks, unused_ends_row;
  logic [LineShift-1:0] unused_first, unused_last;
  line_address_t line;
  logic [3:0] length;

  weft_dma_rows #(
      .BurstLines(BurstLines),
      .ByBursts  (1'b1)
  ) u_rows (
      .clk_i,
      .rst_i,
      .start_i,
      .address_i(source_i),
      .pitch_i,
      .last_byte_i,
      .last_row_i,
      .valid_o(has_burst),
      .busy_o(has_rows),
      .line_o(line),
      .length_o(length),
      .ends_row_o(unused_ends_row),
      .first_offset_o(unused_first),
      .last_offset_o(unused_last),
      .advance_i(asks)
  );

  assign asks = has_burst && !valid_o && !stop_i && reserved_q <= count_t'(BufferLines - BurstLines);
  assign idle_o = !valid_o && awaited_q == '0;
  assign done_o = idle_o && !has_rows;

  always_ff @(posedge clk_i) begin
    if (valid_o || arrived_i || consumed_i) begin
      automatic count_t asked = valid_o && ready_i ? count_t'(length_o) + 1'b1 : '0;
      awaited_q  <= awaited_q + asked - count_t'(arrived_i);
      reserved_q <= reserved_q + asked - count_t'(consumed_i);
      if (ready_i) valid_o <= 1'b0;
    end
    if (asks) begin
      valid_o  <= 1'b1;
      line_o   <= line;
      length_o <= length;
    end
    if (rst_i) begin
      valid_o <= 1'b0;
      awaited_q <= '0;
      reserved_q <= '0;
    end
  end
endmodule
