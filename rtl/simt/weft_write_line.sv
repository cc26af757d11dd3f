// A narrow unit's last step to the gateway, in place of weft_write_buffer. It holds one written line back, so that
// later stores can join it, and passes on a request every other cycle.
module weft_write_line
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_simt_pkg::*;
  import weft_access_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    // Stage 12 of weft_memory_port.
    input  logic     advance_i,
    output logic     ready_o,
    input  access_e  kind12_i,
    input  logic     valid12_i,
    input  request_t request12_i,
    input  line_t    data12_i,

    output logic holding_o,
    input  logic flush_i,

    output logic     request_valid_o,
    output request_t request_o,
    input  logic     request_pop_i,
    output line_t    store_data_o,
    input  logic     store_pop_i,

    output logic busy_o
);
  line_address_t line_q;
  strobe_t strobe_q;
  // The line must leave; it has left, but for its data.
  logic due_q, leaving_q;

  logic stores, in_the_way;
  assign stores = kind12_i == AccessStore;
  assign in_the_way = holding_o && kind12_i != AccessNone
      && (follows_all_stores(kind12_i) || (request12_i.line == line_q) != stores);
  assign ready_o = !request_valid_o && !due_q && !in_the_way && !(leaving_q && stores);
  assign busy_o = request_valid_o || due_q || leaving_q;

  always_ff @(posedge clk_i) begin
    if (request_pop_i) request_valid_o <= 1'b0;
    if (store_pop_i) leaving_q <= 1'b0;
    if (holding_o && (flush_i || in_the_way)) due_q <= 1'b1;

    if (due_q && !request_valid_o) begin
      request_o <= request12_i;
      request_o.kind <= RequestWrite;
      request_o.line <= line_q;
      request_o.strobe_or_expected <= strobe_q;
      {request_valid_o, leaving_q, due_q, holding_o} <= 4'b1100;
      strobe_q <= '0;
    end else if (advance_i && valid12_i && stores) begin
      for (int b = 0; b < LIMIT_LINE_BYTES; b++)
        if (request12_i.strobe_or_expected[b]) store_data_o[b/4][8*(b%4)+:8] <= data12_i[b/4][8*(b%4)+:8];
      line_q <= request12_i.line;
      strobe_q <= strobe_q | request12_i.strobe_or_expected;
      holding_o <= 1'b1;
    end else if (advance_i) begin
      request_o <= request12_i;
      request_valid_o <= valid12_i;
    end

    if (rst_i) begin
      {request_valid_o, leaving_q, due_q, holding_o} <= '0;
      strobe_q <= '0;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    StoreDataIsThere : assert (store_pop_i -> leaving_q);
    OneLineAtATime : assert (!(holding_o && leaving_q));
  end
`endif
endmodule
