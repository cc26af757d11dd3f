// A kernel that prints how it was packaged. Its ports are only as whole as a link needs.
`include "inc/offset.vh"
module scale_top #(parameter GAIN = 1) (
    input ap_clk,
    input s_axi_control_awvalid, s_axi_control_wvalid, s_axi_control_arvalid,
    input [7:0] s_axi_control_awaddr,
    input [31:0] s_axi_control_wdata,
    output s_axi_control_awready, s_axi_control_wready, s_axi_control_bvalid, s_axi_control_arready, s_axi_control_rvalid,
    output [31:0] s_axi_control_rdata,
    output m_axi_arvalid,
    output [63:0] m_axi_araddr,
    input m_axi_arready, m_axi_rvalid,
    input [31:0] m_axi_rdata,
    output loop_out_tvalid, loop_out_tdata,
    input loop_out_tready, loop_in_tvalid, loop_in_tdata
);
  assign {s_axi_control_rdata, m_axi_araddr, loop_out_tdata} = '0;
  wire [7:0] helped;
  helper helper (helped);
  probes probes (.clk(ap_clk), .probe0(helped));
  bit said = 0;
  always @(posedge ap_clk) begin
    if (!said) $display("says %0d %0d %0d %0d", GAIN, `OFFSET, `MODE, helped);
    said <= 1;
  end
endmodule
