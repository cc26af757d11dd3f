// Plain Verilog as old kernels have it: a timescale, delays, a memory that a loop clears, and a
// SystemVerilog keyword as a name.
// The kernel runs the script in checks.sv. With `oscillate`, it closes a combinational loop instead.
`timescale 1ps / 1ps
module macros_top (
    input ap_clk, ap_rst_n,
    input s_axi_control_AWVALID, s_axi_control_WVALID, s_axi_control_ARVALID,
    output s_axi_control_AWREADY, s_axi_control_WREADY, s_axi_control_ARREADY,
    input [4:0] s_axi_control_AWADDR,
    input [31:0] s_axi_control_WDATA,
    output reg s_axi_control_BVALID, s_axi_control_RVALID,
    output [31:0] s_axi_control_RDATA
);
  reg [7:0] byte;
  reg oscillate;
  reg [7:0] cleared[0:1099];
  integer i;
  wire writes, ring;

  assign writes = s_axi_control_AWVALID & s_axi_control_WVALID;
  assign {s_axi_control_AWREADY, s_axi_control_WREADY, s_axi_control_ARREADY} = {writes, writes, 1'b1};
  assign s_axi_control_RDATA = {ring, byte == 255, cleared[byte][0]};
  assign ring = oscillate & ~ring;

  always @(posedge ap_clk) begin
    {s_axi_control_BVALID, s_axi_control_RVALID} <= #1 {writes, s_axi_control_ARVALID};
    if (byte != 255) byte <= byte + 1;
    if (writes && s_axi_control_AWADDR == 0) byte <= 0;
    if (writes && s_axi_control_AWADDR == 16) oscillate <= s_axi_control_WDATA;
    if (!ap_rst_n) for (i = 0; i < 1100; i = i + 1) cleared[i] <= 0;
    if (!ap_rst_n) {byte, oscillate} <= {8'd255, 1'b0};
  end

  macros_checks checks (ap_clk, byte);
endmodule
