// Writes the number that its last call was given, which no reset clears, and the cycles that it has counted.
// Some numbers make it go wrong after the call.
module keeper (
    input ap_clk, ap_rst_n,
    input s_axi_awvalid, s_axi_wvalid, s_axi_arvalid,
    output s_axi_awready, s_axi_wready, s_axi_arready,
    input [5:0] s_axi_awaddr,
    input [31:0] s_axi_wdata,
    output logic s_axi_bvalid, s_axi_rvalid,
    output [31:0] s_axi_rdata,
    output logic m_axi_awvalid, m_axi_wvalid,
    input m_axi_awready, m_axi_wready,
    output logic [31:0] m_axi_awaddr,
    output logic [63:0] m_axi_wdata,
    output logic out_tvalid,
    input out_tready,
    output logic [31:0] out_tdata
);
  localparam int FailsLater = 101, FailsAtTheEnd = 102, ReadsAbsentFile = 103, FailsDownstream = 104, Wavers = 105;
  logic [31:0] number, kept[1], cycles, since_call;

  wire writes = s_axi_awvalid && s_axi_wvalid;
  assign {s_axi_awready, s_axi_wready, s_axi_arready} = {writes, writes, 1'b1};
  assign s_axi_rdata = {!m_axi_awvalid && !m_axi_wvalid, 1'b0};
  assign out_tvalid = (kept[0] == FailsDownstream && since_call == 0) || (kept[0] == Wavers && since_call > 500);
  assign out_tdata = kept[0] == Wavers ? cycles : kept[0];

  always @(posedge ap_clk) begin
    {s_axi_bvalid, s_axi_rvalid} <= {writes, s_axi_arvalid};
    cycles <= cycles + 1;
    since_call <= since_call + 1;
    if (m_axi_awready) m_axi_awvalid <= 0;
    if (m_axi_wready) m_axi_wvalid <= 0;
    if (writes && s_axi_awaddr == 'h10) m_axi_awaddr <= s_axi_wdata;
    if (writes && s_axi_awaddr == 'h1c) number <= s_axi_wdata;
    if (writes && s_axi_awaddr == 0) begin
      {m_axi_awvalid, m_axi_wvalid, m_axi_wdata} <= {2'b11, cycles, kept[0]};
      kept[0] <= number;
      since_call <= 0;
    end
    if (!ap_rst_n) {m_axi_awvalid, m_axi_wvalid} <= 0;
    if (kept[0] == FailsLater) assert (since_call < 1000 || since_call > 1010) else $error("too late");
  end

  logic [7:0] loaded[1];
  always @(posedge ap_clk) if (writes && s_axi_wdata == ReadsAbsentFile) $readmemh($sformatf("t%0d.mem", s_axi_wdata), loaded);

  final if (kept[0] == FailsAtTheEnd) $fatal(1, "unfinished business");
endmodule

// Nobody calls it. It takes one beat, and objects to it 700 cycles later.
module critic (
    input ap_clk, in_tvalid,
    output in_tready,
    input [31:0] in_tdata
);
  int age = 0;
  assign in_tready = age == 0 && in_tdata == 104;
  always @(posedge ap_clk) begin
    if ((in_tvalid && in_tready) || (age != 0 && age <= 700)) age <= age + 1;
    assert (age != 700) else $error("a bad beat");
  end
endmodule
