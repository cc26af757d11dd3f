// The RTL in version1-streams.img. `relay` sends the numbers below `wanted` through `twice`, and only then takes them
// back, so the streams' queues must hold them all. An atomic adds their sum to the result.
module relay (
    input ap_clk, ap_rst_n,
    input s_axi_awvalid, s_axi_wvalid, s_axi_arvalid,
    output s_axi_awready, s_axi_wready, s_axi_arready,
    input [5:0] s_axi_awaddr,
    input [31:0] s_axi_wdata,
    output logic s_axi_bvalid, s_axi_rvalid,
    output [31:0] s_axi_rdata,
    output out_tvalid, out_tlast, in_tready,
    input out_tready, in_tvalid, in_tlast,
    output logic [31:0] out_tdata,
    input [31:0] in_tdata,
    output sum_req_valid,
    input sum_req_ready, sum_rsp_valid,
    output [4:0] sum_req_op,
    output logic [31:0] sum_req_addr, sum_req_data
);
  enum {Idle, Sending, Receiving, Adding, Waiting, Done} state;
  logic [31:0] wanted;

  wire writes = s_axi_awvalid && s_axi_wvalid;
  assign {s_axi_awready, s_axi_wready, s_axi_arready} = {writes, writes, 1'b1};
  assign s_axi_rdata = {state == Done, 1'b0};
  assign {out_tvalid, out_tlast, in_tready} = {state == Sending, out_tdata == wanted - 1, state == Receiving};
  assign {sum_req_valid, sum_req_op} = {state == Adding, 5'd0};

  always @(posedge ap_clk) begin
    {s_axi_bvalid, s_axi_rvalid} <= {writes, s_axi_arvalid};
    if (writes && s_axi_awaddr == 'h10) sum_req_addr <= s_axi_wdata;
    if (writes && s_axi_awaddr == 'h1c) wanted <= s_axi_wdata;
    if (out_tvalid && out_tready) out_tdata <= out_tdata + 1;
    if (in_tvalid && in_tready) sum_req_data <= sum_req_data + in_tdata;
    case (state)
      Idle: if (writes && s_axi_awaddr == 0 && s_axi_wdata[0]) begin
        {out_tdata, sum_req_data} <= 0;
        state <= Sending;
      end
      Sending: if (out_tready && out_tlast) state <= Receiving;
      Receiving: if (in_tvalid && in_tlast) state <= Adding;
      Adding: if (sum_req_ready) state <= Waiting;
      Waiting: if (sum_rsp_valid) state <= Done;
      Done: if (writes && s_axi_awaddr == 0 && s_axi_wdata[4]) state <= Idle;
    endcase
    if (!ap_rst_n) state <= Idle;
  end
endmodule

module doubler (
    input ap_clk, in_tvalid, in_tlast, out_tready,
    output in_tready, out_tvalid, out_tlast,
    input [31:0] in_tdata,
    output [31:0] out_tdata
);
  assign {in_tready, out_tvalid, out_tlast, out_tdata} = {out_tready, in_tvalid, in_tlast, in_tdata << 1};
endmodule
