// Sends the accesses of all ports to the device, one a cycle and in turn, and tells each port of its answers.
module weft_region_arbiter
  import weft_pkg::*;
  import weft_region_pkg::*;
#(
    parameter int Sources = 1
) (
    input  logic       clk_i,
    output logic       awake_o,
    input  to_region_t device_i,

    input  logic [Sources-1:0] valid_i,
    output logic [Sources-1:0] ready_o,
    input  access_t            accesses_i  [Sources],
    input  line_t              store_data_i[Sources],
    output logic [Sources-1:0] answered_o,
    output logic [Sources-1:0] acked_o,
    // An atomic operation is answered before memory has acknowledged its write.
    output logic               atomics_unsettled_o,

    output logic    access_valid_o,
    output source_t source_o,
    output access_t access_o,
    output line_t   store_data_o
);
  // More than the device can have on their way.
  localparam int Writes = 512;

  typedef logic [index_bits(Sources)-1:0] index_t;
  typedef logic [$clog2(Writes):0] count_t;

  index_t turn, writer;
  logic [Sources-1:0] grant;
  logic [$clog2(AccessCredits):0] credits_q;
  count_t atomic_writes_q, unused_writers, unused_kinds;
  logic sends, ack_is_plain, unused_writer_valid, unused_kind_valid, unused_device;

  assign unused_device = ^device_i;
  assign ready_o = credits_q != '0 ? grant : '0;
  assign sends = credits_q != '0 && valid_i[turn];
  assign answered_o = Sources'(device_i.answered) << device_i.answer_source;
  assign acked_o = Sources'(device_i.acked && ack_is_plain) << writer;
  assign atomics_unsettled_o = atomic_writes_q != '0;

  weft_round_robin #(
      .Count(Sources),
      .Registered(1)
  ) u_arbiter (
      .clk_i,
      .rst_i(device_i.reset),
      .requests_i(valid_i),
      .advance_i(credits_q != '0),
      .grant_o(grant),
      .index_o(turn)
  );

  always_ff @(posedge clk_i) begin
    access_valid_o <= sends;
    if (sends) begin
      source_o <= source_t'(turn);
      access_o <= accesses_i[turn];
      store_data_o <= store_data_i[turn];
    end
    credits_q <= credits_q + $bits(credits_q)'(device_i.access_taken) - $bits(credits_q)'(sends);
    atomic_writes_q <= atomic_writes_q + count_t'(device_i.written && !device_i.written_plainly)
        - count_t'(device_i.acked && !ack_is_plain);

    if (device_i.reset) begin
      access_valid_o <= 1'b0;
      credits_q <= $bits(credits_q)'(AccessCredits);
      atomic_writes_q <= '0;
    end
  end

  weft_fifo #(
      .Width($bits(index_t)),
      .Depth(Writes)
  ) u_writers (
      .clk_i,
      .rst_i(device_i.reset),
      .push_i(access_valid_o && access_o.is_write),
      .data_i(index_t'(source_o)),
      .pop_i(device_i.acked && ack_is_plain),
      .valid_o(unused_writer_valid),
      .data_o(writer),
      .backlog_o(unused_writers)
  );

  weft_fifo #(
      .Width(1),
      .Depth(Writes)
  ) u_kinds (
      .clk_i,
      .rst_i(device_i.reset),
      .push_i(device_i.written),
      .data_i(device_i.written_plainly),
      .pop_i(device_i.acked),
      .valid_o(unused_kind_valid),
      .data_o(ack_is_plain),
      .backlog_o(unused_kinds)
  );

  weft_sleep_timer #(
      .Linger(1)
  ) u_sleep (
      .clk_i,
      .stir_i(valid_i != '0 || device_i.access_taken || device_i.written || device_i.acked || device_i.answered),
      .busy_i(access_valid_o),
      .awake_o
  );

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!device_i.reset) begin
    OnlySpentCreditsReturn : assert (32'(credits_q) + 32'(device_i.access_taken) <= AccessCredits);
    AnswerIsForASource : assert (device_i.answered -> 32'(device_i.answer_source) < Sources);
  end
`endif
endmodule
