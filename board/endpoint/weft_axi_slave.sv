// The device's side of DMA: turns both masters' bursts into transfers, and outcomes into their responses.
// Reads and writes share nothing, so a master may hold back read data until its writes have been taken.
module weft_axi_slave
  import weft_axi_pkg::*;
  import weft_pcie_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic long_reads_i,
    input logic long_writes_i,

    input  axi_request_t  [1:0] axi_i,  // 0: host memory; 1: global memory
    output axi_response_t [1:0] axi_o,

    output logic       read_valid_o,
    input  logic       read_ready_i,
    output transfer_t  read_o,
    input  logic       line_valid_i,
    output logic       line_ready_o,
    input  read_line_t line_i,

    output logic      write_valid_o,
    input  logic      write_ready_i,
    output transfer_t write_o,
    output logic      payload_valid_o,
    input  logic      payload_ready_i,
    output line_t     payload_o,
    input  logic      written_valid_i,
    output logic      written_ready_o,
    input  outcome_t  written_i
);
  localparam logic [1:0] Okay = 2'b00, SlaveError = 2'b10;

  logic [1:0] arready, awready;
  logic ar_valid, ar_done, ar_windowed, aw_valid, aw_done, aw_windowed, wready;
  axi_burst_t ar, aw;

  weft_burst_mux u_read_mux (
      .clk_i, .rst_i,
      .valid_i({axi_i[1].arvalid, axi_i[0].arvalid}), .ready_o(arready), .burst_i({axi_i[1].ar, axi_i[0].ar}),
      .valid_o(ar_valid), .done_i(ar_done), .windowed_o(ar_windowed), .burst_o(ar));

  weft_read_splitter u_read_splitter (
      .clk_i, .rst_i, .long_i(long_reads_i),
      .burst_valid_i(ar_valid), .burst_done_o(ar_done), .windowed_i(ar_windowed), .burst_i(ar),
      .transfer_valid_o(read_valid_o), .transfer_ready_i(read_ready_i), .transfer_o(read_o));

  weft_burst_mux u_write_mux (
      .clk_i, .rst_i,
      .valid_i({axi_i[1].awvalid, axi_i[0].awvalid}), .ready_o(awready), .burst_i({axi_i[1].aw, axi_i[0].aw}),
      .valid_o(aw_valid), .done_i(aw_done), .windowed_o(aw_windowed), .burst_o(aw));

  weft_write_splitter u_write_splitter (
      .clk_i, .rst_i, .long_i(long_writes_i),
      .burst_valid_i(aw_valid), .burst_done_o(aw_done), .windowed_i(aw_windowed), .burst_i(aw),
      .beat_valid_i(axi_i[aw_windowed].wvalid), .beat_ready_o(wready), .beat_i(axi_i[aw_windowed].w),
      .payload_valid_o, .payload_ready_i, .payload_o,
      .transfer_valid_o(write_valid_o), .transfer_ready_i(write_ready_i), .transfer_o(write_o));

  // A burst's response sums up the outcomes of all its transfers.
  logic burst_failed_q;
  always_ff @(posedge clk_i) begin
    if (written_valid_i && written_ready_o)
      burst_failed_q <= !written_i.origin.last && (burst_failed_q || written_i.failed);
    if (rst_i) burst_failed_q <= 1'b0;
  end

  assign written_ready_o = !written_i.origin.last || axi_i[written_i.origin.windowed].bready;
  assign line_ready_o = axi_i[line_i.outcome.origin.windowed].rready;

  for (genvar master = 0; master < 2; master++) begin : gen_response
    assign axi_o[master] = '{
            awready: awready[master],
            wready: wready && aw_windowed == 1'(master),
            bvalid: written_valid_i && written_i.origin.last && written_i.origin.windowed == 1'(master),
            bid: written_i.origin.id,
            bresp: burst_failed_q || written_i.failed ? SlaveError : Okay,
            arready: arready[master],
            rvalid: line_valid_i && line_i.outcome.origin.windowed == 1'(master),
            rid: line_i.outcome.origin.id,
            rdata: line_i.data,
            rresp: line_i.outcome.failed ? SlaveError : Okay,
            rlast: line_i.outcome.origin.last
        };
  end
endmodule
