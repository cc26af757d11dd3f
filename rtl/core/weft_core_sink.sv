// Writes a core's output stream to a buffer. A burst is announced once all its beats are here, since any beat may be
// the last.
module weft_core_sink
  import weft_core_pkg::*;
#(
    parameter int Bits = 32,
    parameter bit CanWait = 1  // the core has a ready pin
) (
    input  logic              clk_i,
    input  logic              rst_i,
    input  logic              start_i,
    input  logic [      63:0] address_i,
    input  logic [      31:0] count_i,
    output logic              busy_o,
    output logic              saw_last_o,
    output logic              is_filling_o,  // and the core cannot wait, so its inputs should
    output logic [      31:0] moved_o,
    input  logic              valid_i,
    output logic              ready_o,
    input  logic [  Bits-1:0] data_i,
    input  logic [Bits/8-1:0] keep_i,
    input  logic              last_i,
    output logic              awvalid_o,
    input  logic              awready_i,
    output logic [      63:0] awaddr_o,
    output logic [       7:0] awlen_o,
    output logic              wvalid_o,
    input  logic              wready_i,
    output logic [  Bits-1:0] wdata_o,
    output logic [Bits/8-1:0] wstrb_o,
    input  logic              bvalid_i
);
  localparam int Beats = burst_beats(Bits), Shift = $clog2(Bits / 8), Depth = CanWait ? 2 * Beats : 512;

  logic [31:0] announced_q, written_q, open_bursts_q;
  logic [$clog2(Depth):0] backlog;
  logic is_open_q, has_beat;

  assign ready_o  = is_open_q && !backlog[$clog2(Depth)];
  assign is_filling_o = !CanWait && 32'(backlog) >= Depth / 2;
  assign wvalid_o = has_beat && written_q != announced_q;

  weft_fifo #(
      .Width(Bits + Bits / 8),
      .Depth(Depth)
  ) beats (
      .clk_i,
      .rst_i,
      .push_i(valid_i && ready_o),
      .data_i({keep_i, data_i}),
      .pop_i(wvalid_o && wready_i),
      .valid_o(has_beat),
      .data_o({wstrb_o, wdata_o}),
      .backlog_o(backlog)
  );

  always_ff @(posedge clk_i) begin
    if (busy_o) begin
      automatic logic announces = 1'b0;
`ifndef SYNTHESIS
      if (!CanWait && valid_i && is_open_q && !ready_o)
        $error("an output stream with no ready pin gave its beats faster than memory took them");
`endif
      if (valid_i && ready_o) begin
        moved_o <= moved_o + 1'b1;
        if (last_i) saw_last_o <= 1'b1;
        if (last_i || moved_o + 1'b1 == count_i) is_open_q <= 1'b0;
      end
      if (awready_i) awvalid_o <= 1'b0;
      if (!awvalid_o && moved_o != announced_q) begin
        automatic logic [63:0] address = address_i + (64'(announced_q) << Shift);
        automatic logic [31:0] room = Beats - (address[31:0] >> Shift) % Beats, waiting = moved_o - announced_q;
        announces = waiting >= room || !is_open_q;
        if (announces) begin
          automatic logic [31:0] length = waiting < room ? waiting : room;
          {awvalid_o, awaddr_o, awlen_o} <= {1'b1, address, 8'(length - 1)};
          announced_q <= announced_q + length;
        end
      end
      if (wvalid_o && wready_i) written_q <= written_q + 1'b1;
      open_bursts_q <= open_bursts_q + 32'(announces) - 32'(bvalid_i);
      if (!is_open_q && moved_o == announced_q && open_bursts_q == '0) busy_o <= 1'b0;
    end
    if (start_i || rst_i) begin
      {moved_o, announced_q, written_q, open_bursts_q, saw_last_o, awvalid_o} <= '0;
      busy_o <= !rst_i;
      is_open_q <= !rst_i && count_i != '0;
    end
  end
endmodule
