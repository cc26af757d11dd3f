// Reads 4 bursts of 8 words, sends each word down a stream, waits as `mode` says, and writes 4 bursts of sevens. Other
// modes plant a fault. It counts all cycles in a register that the host could read, and writes that count last.
module subject (
    input ap_clk, ap_rst_n,
    input s_axi_awvalid, s_axi_wvalid, s_axi_arvalid,
    output s_axi_awready, s_axi_wready, s_axi_arready,
    input [5:0] s_axi_awaddr, s_axi_araddr,
    input [31:0] s_axi_wdata,
    output logic s_axi_bvalid, s_axi_rvalid,
    output logic [31:0] s_axi_rdata,
    output m_axi_arvalid, m_axi_rready, m_axi_awvalid, m_axi_wvalid, m_axi_wlast, m_axi_bready,
    input m_axi_arready, m_axi_rvalid, m_axi_awready, m_axi_wready, m_axi_bvalid,
    output [31:0] m_axi_araddr, m_axi_awaddr, m_axi_wdata,
    output [7:0] m_axi_arlen, m_axi_awlen,
    input [31:0] m_axi_rdata,
    output out_tvalid,
    input out_tready,
    output [31:0] out_tdata
);
  // As in subject.h. Those from FirstWait on are the ways of waits.sv.
  typedef enum {
    Works, StarvesWrite, RefusesResponse, RefusesData, JamsStream, DoneBeforeAddress, DoneBeforeData, DoneBeforeResponse,
    TellsTime, FirstWait
  } mode_e;
  localparam int Bursts = 4, Beats = 8, Words = Bursts * Beats;

  logic [31:0] data, mode, count, asked, taken, offered, sent, answered, pause;
  logic [63:0] cycles = 0;
  logic [5:0] read_offset = 0;
  logic running, done, has_said_done, has_waited;

  wire writes = s_axi_awvalid && s_axi_wvalid && !s_axi_bvalid;
  wire starts = writes && s_axi_awaddr == 0 && s_axi_wdata[0];
  assign {s_axi_awready, s_axi_wready, s_axi_arready} = {writes, writes, !s_axi_rvalid};

  wire refuses = mode == RefusesData && taken == 11;
  assign m_axi_arvalid = running && asked < Bursts;
  assign {m_axi_araddr, m_axi_arlen} = {data + 32'(4 * Beats) * asked, 8'(Beats - 1)};
  assign m_axi_rready = out_tready && !refuses;
  assign out_tvalid = m_axi_rvalid && !refuses;
  assign out_tdata = mode == JamsStream && taken == 2 ? '1 : m_axi_rdata;

  waits u_waits (.clk_i(ap_clk), .runs_i(running && taken == Words), .way_i(mode - FirstWait), .count_i(count),
                 .cycles_i(cycles), .over_o(has_waited));

  wire may_write = running && taken == Words && (mode < FirstWait || has_waited);
  assign m_axi_awvalid = may_write && offered < Bursts && !(mode == DoneBeforeAddress && offered == 1 && pause < 300);
  assign {m_axi_awaddr, m_axi_awlen} = {data + 32'(4 * Beats) * offered, 8'(Beats - 1)};
  assign m_axi_wvalid = running && sent < Beats * offered && !(mode == StarvesWrite && sent == 11);
  logic [31:0] stamp = 0;
  assign {m_axi_wdata, m_axi_wlast} = {sent == Words - 1 ? stamp : 32'd7, sent % Beats == Beats - 1};
  assign m_axi_bready = mode != RefusesResponse;

  wire finishes = mode == DoneBeforeAddress ? answered == 1 : mode == DoneBeforeData ? offered == Bursts :
      mode == DoneBeforeResponse ? sent == Words : answered == Bursts;

  always_ff @(posedge ap_clk) begin
    cycles <= cycles + 1;
    if (!m_axi_wvalid) stamp <= cycles[31:0];
    s_axi_bvalid <= writes;
    s_axi_rvalid <= s_axi_arvalid && s_axi_arready;
    if (s_axi_arvalid) read_offset <= s_axi_araddr;
    if (s_axi_arvalid && s_axi_arready) {s_axi_rdata, done} <= {read_offset == 'h3c ? cycles[31:0] : 32'({done, 1'b0}), 1'b0};
    if (writes && s_axi_awaddr == 'h10) data <= s_axi_wdata;
    if (writes && s_axi_awaddr == 'h1c) mode <= s_axi_wdata;
    if (writes && s_axi_awaddr == 'h24) count <= s_axi_wdata;

    asked <= asked + (m_axi_arvalid && m_axi_arready);
    taken <= taken + (m_axi_rvalid && m_axi_rready);
    offered <= offered + (m_axi_awvalid && m_axi_awready);
    sent <= sent + (m_axi_wvalid && m_axi_wready);
    answered <= answered + (m_axi_bvalid && m_axi_bready);
    pause <= pause + (answered != 0 && pause < 300);
    if (running && finishes && !has_said_done) {done, has_said_done} <= '1;
    if (starts) {running, has_said_done, asked, taken, offered, sent, answered, pause} <= {1'b1, 193'b0};
    if (!ap_rst_n) {running, done, s_axi_bvalid, s_axi_rvalid, mode} <= '0;

    if (mode == TellsTime && m_axi_awvalid && m_axi_awready && offered == 0)
      $display("time %0d %0.1f %0t random %0d %0d", $time, $realtime, $time, $urandom, $random);
  end
endmodule

// Takes a beat in every fourth cycle, and no more after one that is all ones.
module sink (
    input ap_clk, ap_rst_n, in_tvalid,
    output in_tready,
    input [31:0] in_tdata
);
  logic [1:0] phase;
  logic jammed;
  assign in_tready = phase == 0 && !jammed;
  always_ff @(posedge ap_clk) begin
    phase <= phase + 1;
    if (in_tvalid && in_tready && &in_tdata) jammed <= 1;
    if (!ap_rst_n) {phase, jammed} <= '0;
  end
endmodule
