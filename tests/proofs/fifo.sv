// weft_fifo loses, repeats and reorders nothing, counts what it holds, and shows an entry two cycles after its push.
// The solver marks any one entry, which is followed to the head.
//
// parameters: -GDepth=2
// parameters: -GDepth=32
// mutant: weft_fifo.sv s/read_q <= read_q + 1'b1/read_q <= write_q/
// mutant: weft_fifo.sv s/if (!valid_o || pop_i)/if (1)/
// mutant: weft_fifo.sv s/entries\[write_q\[IndexBits-1:0\]\]/entries[read_q[IndexBits-1:0]]/
module fifo #(
    parameter int Depth = 2,
    localparam int IndexBits = $clog2(Depth)
) (
    input logic clk_i, rst_i, wants_push_i, wants_pop_i, mark_i,
    input logic [7:0] data_i
);
  logic push, pop, valid;
  logic [7:0] head;
  logic [IndexBits:0] backlog;

  assign push = wants_push_i && 32'(backlog) != Depth;
  assign pop  = wants_pop_i && valid;

  weft_fifo #(.Width(8), .Depth(Depth)) dut (
      .clk_i, .rst_i, .push_i(push), .data_i, .pop_i(pop), .valid_o(valid), .data_o(head), .backlog_o(backlog));

  logic was_reset_q = 1'b0, marked_q, pushed_q;
  logic [7:0] marked_data_q;
  logic [IndexBits+1:0] count_q, ahead_q;  // all entries, and those that were pushed before the marked one

  always_ff @(posedge clk_i) begin
    pushed_q <= push;
    count_q  <= count_q + push - pop;
    if (marked_q && pop) {marked_q, ahead_q} <= {ahead_q != '0, ahead_q - 1'b1};
    if (!marked_q && mark_i && push) {marked_q, ahead_q, marked_data_q} <= {1'b1, count_q - pop, data_i};
    if (rst_i) {was_reset_q, marked_q, pushed_q, count_q} <= {1'b1, 2'b0, (IndexBits + 2)'(0)};
  end

  always_comb begin
    assume (was_reset_q || rst_i);
    if (was_reset_q) begin
      CountsItsEntries : assert (count_q == backlog + valid && backlog <= Depth);
      OnlyTheNewestEntryIsUnseen : assert (valid || count_q == pushed_q);
      if (marked_q) begin
        MarkedEntryIsThere : assert (ahead_q < count_q);
        if (valid && ahead_q == '0) MarkedEntryComesOutInTurn : assert (head == marked_data_q);
        else MarkedEntryIsKept : assert (dut.gen_ram.entries[IndexBits'(dut.read_q+ahead_q-valid)] == marked_data_q);
      end
      MarkedEntryQueuesBehindOthers : cover (marked_q && ahead_q == 2);
    end
  end
endmodule
