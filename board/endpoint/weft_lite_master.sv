// Carries out register commands on the device's AXI4-Lite port, one at a time. It is always ready for a
// response, which for a read is the command's answer.
module weft_lite_master
  import weft_axi_pkg::*;
  import weft_pcie_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  logic     command_valid_i,
    output logic     command_ready_o,
    input  command_t command_i,

    output lite_request_t  bar_o,
    input  lite_response_t bar_i
);
  logic address_taken_q, data_taken_q;

  assign command_ready_o = bar_i.bvalid || bar_i.rvalid;
  assign bar_o = '{
          awvalid: command_valid_i && command_i.write && !address_taken_q,
          wvalid: command_valid_i && command_i.write && !data_taken_q,
          arvalid: command_valid_i && !command_i.write && !address_taken_q,
          awaddr: 32'({command_i.address, 2'b0}),
          araddr: 32'({command_i.address, 2'b0}),
          wdata: command_i.data,
          bready: 1'b1,
          rready: 1'b1
      };

  always_ff @(posedge clk_i) begin
    if ((bar_o.awvalid && bar_i.awready) || (bar_o.arvalid && bar_i.arready)) address_taken_q <= 1'b1;
    if (bar_o.wvalid && bar_i.wready) data_taken_q <= 1'b1;
    if (rst_i || command_ready_o) {address_taken_q, data_taken_q} <= '0;
  end

  logic unused;
  assign unused = ^{bar_i.rdata, bar_i.bresp, bar_i.rresp};
endmodule
