// A stream between two processes of one kernel. It is ready whether or not an item is offered.
module weft_hls_stream #(
    parameter int Width = 32,
    parameter int Depth = 16   // a power of two
) (
    input  logic             clk_i,
    input  logic             rst_i,
    input  logic             tvalid_i,
    output logic             tready_o,
    input  logic [Width-1:0] tdata_i,
    output logic             tvalid_o,
    input  logic             tready_i,
    output logic [Width-1:0] tdata_o
);
  logic [$clog2(Depth):0] backlog;

  assign tready_o = 32'(backlog) != Depth;

  weft_fifo #(
      .Width(Width),
      .Depth(Depth)
  ) items (
      .clk_i,
      .rst_i,
      .push_i   (tvalid_i && tready_o),
      .data_i   (tdata_i),
      .pop_i    (tvalid_o && tready_i),
      .valid_o  (tvalid_o),
      .data_o   (tdata_o),
      .backlog_o(backlog)
  );
endmodule
