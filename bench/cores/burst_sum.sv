// A plain core with an AXI master. For each address on its input, it reads 16 words from there and gives their sum.
module burst_sum (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,
    input  logic [31:0] s_axis_tdata,
    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic [31:0] m_axis_tdata,
    output logic        m_axi_arvalid,
    input  logic        m_axi_arready,
    output logic [31:0] m_axi_araddr,
    output logic [ 7:0] m_axi_arlen,
    output logic [ 2:0] m_axi_arsize,
    output logic [ 1:0] m_axi_arburst,
    output logic        m_axi_arid,
    input  logic        m_axi_rvalid,
    output logic        m_axi_rready,
    input  logic [31:0] m_axi_rdata,
    input  logic        m_axi_rlast,
    input  logic        m_axi_rid
);
  logic [31:0] sum_q;

  assign {m_axi_arvalid, m_axi_araddr, s_axis_tready} = {s_axis_tvalid, s_axis_tdata, m_axi_arready};
  assign {m_axi_arlen, m_axi_arsize, m_axi_arburst, m_axi_arid} = {8'd15, 3'd2, 2'd1, 1'b0};
  assign m_axi_rready = !m_axis_tvalid || m_axis_tready;

  always_ff @(posedge clk) begin
    if (m_axis_tready) m_axis_tvalid <= 1'b0;
    if (m_axi_rvalid && m_axi_rready) begin
      sum_q <= m_axi_rlast ? '0 : sum_q + m_axi_rdata;
      {m_axis_tvalid, m_axis_tdata} <= {m_axi_rlast, sum_q + m_axi_rdata};
    end
    if (!rst_n) {sum_q, m_axis_tvalid} <= '0;
  end
endmodule
