// Writes ten times an entry of its table. It finds the entry by counting up from 0, and so never finds an odd one.
`include "lookup.vh"

module lookup (
    input ap_clk, ap_rst_n,
    input s_axi_awvalid, s_axi_wvalid, s_axi_arvalid,
    output s_axi_awready, s_axi_wready, s_axi_arready,
    input [5:0] s_axi_awaddr,
    input [31:0] s_axi_wdata,
    output reg s_axi_bvalid, s_axi_rvalid,
    output [31:0] s_axi_rdata,
    output reg m_axi_awvalid, m_axi_wvalid,
    input m_axi_awready, m_axi_wready,
    output reg [31:0] m_axi_awaddr, m_axi_wdata
);
  reg [31:0] entries[0:3];
  reg [31:0] wanted, position;
  initial $readmemh("lookup.mem", entries);

  wire writes = s_axi_awvalid && s_axi_wvalid;
  assign {s_axi_awready, s_axi_wready, s_axi_arready} = {writes, writes, 1'b1};
  assign s_axi_rdata = {!m_axi_awvalid && !m_axi_wvalid, 1'b0};

  always @(posedge ap_clk) begin
    {s_axi_bvalid, s_axi_rvalid} <= {writes, s_axi_arvalid};
    if (m_axi_awready) m_axi_awvalid <= 0;
    if (m_axi_wready) m_axi_wvalid <= 0;
    if (writes && s_axi_awaddr == 'h10) m_axi_awaddr <= s_axi_wdata;
    if (writes && s_axi_awaddr == 'h1c) wanted <= s_axi_wdata;
    if (writes && s_axi_awaddr == 0) begin
      position = 0;
      while (position != wanted) position = position + 2;
      m_axi_wdata <= `SCALED(entries[position[1:0]]);
      {m_axi_awvalid, m_axi_wvalid} <= 2'b11;
    end
    if (!ap_rst_n) {m_axi_awvalid, m_axi_wvalid} <= 0;
  end
endmodule
