// An AXI address channel that several clients share. It remembers whose burst is answered next.
module weft_hls_address_channel
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter  int Clients   = 1,
    localparam int IndexBits = index_bits(Clients)
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic   [  Clients-1:0] valid_i,
    input  burst_t                 bursts_i[Clients],
    output logic   [  Clients-1:0] take_o,
    output logic   [IndexBits-1:0] choice_o,
    output logic                   axi_valid_o,
    input  logic                   axi_ready_i,
    output logic   [         63:0] axi_address_o,
    output logic   [          7:0] axi_length_o,
    input  logic                   answered_i,
    output logic                   awaits_o,
    output logic   [IndexBits-1:0] oldest_client_o,
    output logic   [          1:0] oldest_more_lines_o
);
  localparam int CountBits = $clog2(LinesInFlight);

  logic chooses;
  logic [Clients-1:0] grant;
  logic [CountBits:0] open_q;

  assign chooses = valid_i != '0 && !open_q[CountBits] && (!axi_valid_o || axi_ready_i);
  assign take_o  = chooses ? grant : '0;

  weft_round_robin #(
      .Count(Clients)
  ) arbiter (
      .clk_i,
      .rst_i,
      .requests_i(valid_i),
      .advance_i(chooses),
      .grant_o(grant),
      .index_o(choice_o)
  );

  weft_hls_queue #(
      .Width(IndexBits + 2),
      .Depth(LinesInFlight)
  ) open_bursts (
      .clk_i,
      .rst_i,
      .push_i (chooses),
      .data_i ({choice_o, bursts_i[choice_o].more_lines}),
      .pop_i  (answered_i),
      .valid_o(awaits_o),
      .data_o ({oldest_client_o, oldest_more_lines_o})
  );

  always_ff @(posedge clk_i) begin
    axi_valid_o <= chooses || (axi_valid_o && !axi_ready_i);
    if (chooses) begin
      axi_address_o <= 64'(bursts_i[choice_o].line) << LineShift;
      axi_length_o  <= 8'(bursts_i[choice_o].more_lines);
    end
    open_q <= open_q + (CountBits + 1)'(chooses) - (CountBits + 1)'(answered_i);
    if (rst_i) {axi_valid_o, open_q} <= '0;
  end
endmodule
