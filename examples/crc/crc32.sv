// The CRC-32 of each frame of bytes, as Ethernet and zip have it. It is a plain AXI-Stream core, and knows nothing of Weft.
module crc32 (
    input  logic        clk,
    input  logic        rst_n,
    input  logic        s_axis_tvalid,
    output logic        s_axis_tready,
    input  logic [ 7:0] s_axis_tdata,
    input  logic        s_axis_tlast,
    output logic        m_axis_tvalid,
    input  logic        m_axis_tready,
    output logic [31:0] m_axis_tdata
);
  localparam logic [31:0] Polynomial = 32'hedb88320;

  logic [31:0] remainder_q, remainder_d;

  assign s_axis_tready = !m_axis_tvalid;

  always_comb begin
    remainder_d = remainder_q ^ 32'(s_axis_tdata);
    for (int i = 0; i < 8; i++) remainder_d = (remainder_d >> 1) ^ (remainder_d[0] ? Polynomial : '0);
  end

  always_ff @(posedge clk) begin
    if (!rst_n) begin
      remainder_q   <= '1;
      m_axis_tvalid <= 1'b0;
    end else if (s_axis_tvalid && s_axis_tready) begin
      remainder_q   <= s_axis_tlast ? '1 : remainder_d;
      m_axis_tvalid <= s_axis_tlast;
      m_axis_tdata  <= ~remainder_d;
    end else if (m_axis_tready) begin
      m_axis_tvalid <= 1'b0;
    end
  end
endmodule
