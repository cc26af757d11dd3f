// A queue in RAM with a registered head, which an entry reaches two cycles after its push.
module weft_fifo #(
    parameter int Width = 32,
    parameter int Depth = 32,
    // However shallow, a wide queue costs hundreds of LUTs outside block RAM. If this is clear, the tools choose.
    parameter bit InBlockRam = Width > 96,
    localparam int IndexBits = $clog2(Depth)
) (
    input  logic               clk_i,
    input  logic               rst_i,
    input  logic               push_i,
    input  logic [  Width-1:0] data_i,
    input  logic               pop_i,
    output logic               valid_o,
    output logic [  Width-1:0] data_o,
    // Entries behind the head. The queue is full at Depth.
    output logic [IndexBits:0] backlog_o
);
  if (Depth < 2 || 2 ** IndexBits != Depth) begin : gen_check
    $error("Depth must be a power of two");
  end

  // Vivado takes only a literal string as the style.
  if (InBlockRam) begin : gen_ram
    (* ram_style = "block", no_rw_check *) logic [Width-1:0] entries[Depth];
  end else begin : gen_ram
    (* no_rw_check *) logic [Width-1:0] entries[Depth];
  end

  logic [IndexBits:0] write_q, read_q;

  assign backlog_o = write_q - read_q;

  always_ff @(posedge clk_i) begin
    // These two guard the queues of users' pipelines too, so they need no WEFT_ASSERT.
    if (push_i) NoPushWhenFull : assert (rst_i || !backlog_o[IndexBits]);
    if (pop_i) NoPopWhenEmpty : assert (rst_i || valid_o);

    if (!valid_o || pop_i) begin
      valid_o <= write_q != read_q;
      if (write_q != read_q) begin
        data_o <= gen_ram.entries[read_q[IndexBits-1:0]];
        read_q <= read_q + 1'b1;
      end
    end
    if (push_i) begin
      gen_ram.entries[write_q[IndexBits-1:0]] <= data_i;
      write_q <= write_q + 1'b1;
    end
    if (rst_i) begin
      valid_o <= 1'b0;
      write_q <= '0;
      read_q  <= '0;
    end
  end
endmodule
