// Groups the lines that a writer has queued into memory's bursts. A burst is offered only once all its lines are there,
// and then leaves whole, even if the kernel is reset: the device keeps the bus for it.
module weft_slot_burst_former
  import weft_pkg::*;
  import weft_region_pkg::*;
#(
    parameter int Depth = 32,  // of the writer's queue
    // Whether a burst may go on into the kernel's next, which holds back the response to the one before.
    parameter bit Joins = 1
) (
    input logic clk_i,
    input logic rst_i,
    input logic device_reset_i,

    input  logic          push_i,
    input  line_address_t line_i,
    input  logic          awaited_i,  // a kernel's burst ends with this line, or a line has nothing to send
    input  logic          flowing_i,  // the kernel's data has not paused
    output logic          closes_o,

    output logic    valid_o,
    output length_t length_o,  // the lines that follow the one on offer
    input  logic    ready_i,
    output logic    drops_lines_o
);
  // The burst that is being formed. Once something awaits it, it grows only while the kernel's data flows.
  logic open_q, awaited_q;
  line_address_t last_q;
  length_t formed_q, sent_q, length;
  logic formed;
  logic [$clog2(Depth):0] unused_backlog;

  assign drops_lines_o = (rst_i && sent_q == '0) || device_reset_i;
  assign valid_o = formed && !drops_lines_o;
  assign length_o = length - sent_q;

  always_comb begin
    closes_o = 1'b0;
    if (open_q) begin
      closes_o = length_t'(last_q) == '1 || (awaited_q && !(Joins && flowing_i));
      if (push_i) closes_o |= line_i != {last_q[$bits(last_q)-1:$bits(length_t)], length_t'(last_q) + 1'b1};
    end
  end

  always_ff @(posedge clk_i) begin
    if (closes_o) {open_q, awaited_q} <= '0;
    if (awaited_i) awaited_q <= push_i || (open_q && !closes_o);
    if (push_i) begin
      open_q <= 1'b1;
      last_q <= line_i;
      formed_q <= open_q && !closes_o ? formed_q + 1'b1 : '0;
    end
    if (valid_o && ready_i) sent_q <= length_o == '0 ? '0 : sent_q + 1'b1;
    if (drops_lines_o) {open_q, awaited_q, sent_q} <= '0;
  end

  weft_fifo #(
      .Width($bits(length_t)),
      .Depth(Depth)
  ) u_lengths (
      .clk_i,
      .rst_i(drops_lines_o),
      .push_i(closes_o),
      .data_i(formed_q),
      .pop_i(valid_o && ready_i && length_o == '0),
      .valid_o(formed),
      .data_o(length),
      .backlog_o(unused_backlog)
  );
endmodule
