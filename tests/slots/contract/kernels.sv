// Kernels for the parts of the contract that go beyond one call at a time.
`include "ports.svh"

// An AXI4-Lite slave that shows each access for a cycle. Offset 0xf0 answers with an error, and 0xf4 not at all.
module test_slave (
    input  logic        ap_clk, ap_rst_n,
    input  logic        awvalid, wvalid, bready, arvalid, rready,
    output logic        awready, wready, bvalid, arready, rvalid,
    input  logic [ 7:0] awaddr, araddr,
    input  logic [31:0] wdata, status,
    output logic [31:0] rdata, words[64],
    output logic [ 1:0] rresp,
    output logic        writes, commands, polls
);
  assign writes = awvalid && wvalid && !bvalid;
  assign {awready, wready, arready} = {writes, writes, !rvalid && araddr != 'hf4};
  assign {commands, polls} = {writes && awaddr == 0, arvalid && arready && araddr == 0};

  always_ff @(posedge ap_clk) begin
    bvalid <= writes || (bvalid && !bready);
    rvalid <= (arvalid && arready) || (rvalid && !rready);
    if (writes) words[awaddr/4] <= wdata;
    if (arready) {rdata, rresp} <= {araddr == 0 ? status : words[araddr/4], araddr == 'hf0, 1'b0};
    if (!ap_rst_n) {bvalid, rvalid} <= 0;
  end
endmodule

// User-managed. A write to offset 0 copies words, and bit 0 there reads 1 meanwhile. The interrupt then stays high until a
// write to offset 4.
module copier (
    input logic ap_clk, ap_rst_n,
    output logic interrupt,
    `CONTROL_PINS(s_axi_),
    output logic [1:0] s_axi_rresp,
    `READ_PINS(m_axi_, 32),
    `WRITE_PINS(m_axi_, 32)
);
  logic writes, commands, polls, busy, finished;
  logic [31:0] words[64];
  wire [31:0] beats = words[8];
  wire start = commands;

  test_slave u_slave (`CONTROL(s_axi_), .rresp(s_axi_rresp), .status(32'(busy)), .*);
  test_bursts u_from (.base({words[5], words[4]}), `READ(m_axi_), .*);
  test_writer u_to (.base({words[7], words[6]}), .valid(m_axi_rvalid), .ready(m_axi_rready), `WRITE(m_axi_), .*);
  assign m_axi_wdata = m_axi_rdata;

  always_ff @(posedge ap_clk) begin
    if (writes && s_axi_awaddr == 4) interrupt <= 0;
    if (busy && finished) {busy, interrupt} <= 2'b01;
    if (start) busy <= 1;
    if (!ap_rst_n) {busy, interrupt} <= 0;
  end
endmodule

// Vitis's control block for ap_ctrl_chain, before a pipeline that takes a run at once and holds eight. A run takes
// `delay` cycles, and then writes `number` and the count of runs so far.
module staged (
    input logic ap_clk, ap_rst_n,
    `CONTROL_PINS(s_axi_),
    `WRITE_PINS(m_axi_, 64)
);
  logic writes, commands, polls, started, was_ready, done, restarts, writing, finished;
  logic [31:0] words[64], now, numbers[8], due[8], runs;
  logic [63:0] targets[8];
  logic [2:0] head, tail;
  wire is_empty = head == tail;
  wire ap_ready = started && (restarts ? is_empty : tail + 3'd1 != head);
  wire start = !is_empty && !writing && !done && now >= due[head];

  test_slave u_slave (
      `CONTROL(s_axi_), .rresp(), .status({24'b0, restarts, 3'b0, was_ready, is_empty && !started, done, started}), .*);
  test_writer #(8) u_to (.base(targets[head]), .beats(1), .valid(1'b1), .ready(), `WRITE(m_axi_), .*);
  assign m_axi_wdata = {runs + 32'd1, numbers[head]};

  always_ff @(posedge ap_clk) begin
    now <= is_empty ? 0 : now + 1;
    if (polls) was_ready <= 0;
    if (ap_ready) begin
      {targets[tail], numbers[tail], due[tail]} <= {words[5], words[4], words[7], (is_empty ? 0 : now) + words[9]};
      {tail, started, was_ready} <= {tail + 3'd1, restarts, 1'b1};
    end
    if (start) writing <= 1;
    if (writing && finished) {writing, done, head, runs} <= {2'b01, head + 3'd1, runs + 32'd1};
    if (commands) begin
      restarts <= s_axi_wdata[7];
      if (s_axi_wdata[0]) started <= 1;
      if (s_axi_wdata[4]) done <= 0;
    end
    if (!ap_rst_n) {started, was_ready, done, restarts, writing, head, tail, runs} <= 0;
  end
endmodule

// Has a counter of restarts, an input mailbox, and a second clock. Each run takes 300 cycles, and adds `step` to the sum
// at offset 0x30. Offset 0x34 has the edges of the second clock in the last 300 cycles that it ran.
module summer (
    input logic ap_clk, ap_rst_n, ap_clk_2, ap_rst_n_2,
    `CONTROL_PINS(s_axi_)
);
  logic writes, commands, polls, busy, done, is_posted;
  logic [31:0] words[64], slave_data, left, step, sum, edges, first_edge, last_edges;
  logic [8:0] cycle;
  logic [7:0] offset;

  test_slave u_slave (
      .awvalid(s_axi_awvalid), .awready(s_axi_awready), .awaddr(s_axi_awaddr), .wvalid(s_axi_wvalid),
      .wready(s_axi_wready), .wdata(s_axi_wdata), .bvalid(s_axi_bvalid), .bready(s_axi_bready), .arvalid(s_axi_arvalid),
      .arready(s_axi_arready), .araddr(s_axi_araddr), .rvalid(s_axi_rvalid), .rready(s_axi_rready), .rdata(slave_data),
      .rresp(), .status({29'b0, !busy, done, 1'b0}), .*);
  assign s_axi_rdata = offset == 'h30 ? sum : offset == 'h34 ? last_edges : slave_data;

  always_ff @(posedge ap_clk_2) edges <= ap_rst_n_2 ? edges + 1 : 0;

  always_ff @(posedge ap_clk) begin
    if (s_axi_arready) offset <= s_axi_araddr;
    if (polls) done <= 0;
    if (busy) cycle <= cycle + 1;
    if (cycle == 0) first_edge <= edges;
    if (cycle == 0 && is_posted) {step, is_posted} <= {words[7], 1'b0};
    if (cycle == 300) begin
      {cycle, sum, last_edges} <= {9'd0, sum + step, edges - first_edge};
      if (left <= 1) {busy, done} <= 2'b01;
      else if (left != '1) left <= left - 1;
    end
    if (writes && s_axi_awaddr == 'h10) left <= s_axi_wdata;
    if (writes && s_axi_awaddr == 'h14) is_posted <= s_axi_wdata[0];
    if (commands && s_axi_wdata[0]) {busy, sum} <= {1'b1, 32'b0};
    if (!ap_rst_n) {busy, done, cycle, is_posted} <= 0;
  end
endmodule

// Adds two arrays in beats of a line, through three masters.
module wide_add (
    input logic ap_clk, ap_rst_n,
    `CONTROL_PINS(s_axi_),
    `READ_PINS(m_a_, 256),
    `READ_PINS(m_b_, 256),
    `WRITE_PINS(m_c_, 256)
);
  logic start, finished, ready;
  logic [31:0] words[64];
  wire [31:0] beats = words[13];
  wire valid = m_a_rvalid && m_b_rvalid;

  test_control u_control (`CONTROL(s_axi_), .*);
  test_bursts #(32) u_a (.base({words[5], words[4]}), `READ(m_a_), .*);
  test_bursts #(32) u_b (.base({words[8], words[7]}), `READ(m_b_), .*);
  test_writer #(32) u_c (.base({words[11], words[10]}), `WRITE(m_c_), .*);

  assign {m_a_rready, m_b_rready} = {2{valid && ready}};
  always_comb for (int i = 0; i < 8; i++) m_c_wdata[32*i+:32] = m_a_rdata[32*i+:32] + m_b_rdata[32*i+:32];
endmodule
