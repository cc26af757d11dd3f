// A slot's queue of packets. Each call that can be under way has a lane, with a sequencer of its own to stamp and report
// it. Packets are dealt to the lanes in turn, and load and start in that order.
module weft_slot_queue
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_region_pkg::*;
#(
    parameter int Lanes = 1,
    parameter int PacketWords = QueueWords,  // of the longest
    localparam int LaneBits = index_bits(Lanes)
) (
    input  logic       clk_i,
    input  cycle_t     cycle_i,
    input  to_region_t device_i,
    input  logic       push_i,
    output logic       overrun_o,
    output logic       has_more_o,

    // These are of the lane whose turn it is. The turn passes when its packet is admitted, or has nothing to run.
    output logic [LaneBits-1:0] turn_o,
    input  logic                ready_i,
    output op_t                 op_o,
    output body_t               body_o,
    output logic                start_o,
    output logic                skips_o,
    input  logic                admits_i,

    output logic             running_o,
    input  logic [Lanes-1:0] done_i,
    input  fault_t           fault_i,
    output logic             ending_o,  // some packet has ended, and its record has not left

    // These are of the lane that reports.
    output logic                reporting_o,
    output logic [LaneBits-1:0] reporter_o,
    output logic                has_failed_o,
    input  record_index_t       record_index_i,
    input  word_t               detail_i,
    output word_t               record_word_o,
    input  logic                reported_i
);
  localparam int ShareWords = 2 ** $clog2(LIMIT_TAGS / Lanes * PacketWords);
  localparam int LaneWords = Lanes > 1 && ShareWords < QueueWords ? ShareWords : QueueWords;

  logic [Lanes-1:0] full, has_more, start, running, ended, ended_badly, reporting, running_q;
  logic [LaneBits-1:0] dealt_to;
  op_t ops[Lanes];
  body_t bodies[Lanes];
  word_t record_words[Lanes];

  logic unused_device;
  assign unused_device = ^device_i;

  assign has_more_o = has_more != '0;
  assign op_o = ops[turn_o];
  assign body_o = bodies[turn_o];
  assign start_o = start[turn_o];
  assign skips_o = running[turn_o] && !running_q[turn_o] && !start_o;
  assign running_o = running != '0;
  assign ending_o = (done_i | ended | reporting) != '0;
  assign reporting_o = reporting[reporter_o];
  assign has_failed_o = ended_badly[reporter_o];
  assign record_word_o = record_words[reporter_o];

  always_ff @(posedge clk_i) begin
    running_q <= running;
    if (push_i && full[dealt_to]) overrun_o <= 1'b1;
    if (device_i.reset) overrun_o <= 1'b0;
  end

  if (Lanes == 1) begin : gen_one_lane
    logic unused_admits;
    assign unused_admits = admits_i;
    assign {dealt_to, turn_o, reporter_o} = '0;
  end else begin : gen_turns
    // Words of the arriving packet that are yet to come; 0 before a header.
    logic [$bits(body_index_t):0] left_q;

    always_ff @(posedge clk_i) begin
      if (push_i) begin
        left_q <= left_q != '0 ? left_q - 1'b1
            : $bits(left_q)'(device_i.word[HEADER_LENGTH+:$bits(body_index_t)]) + $bits(left_q)'(PACKET_BODY - 1);
        if (32'(left_q) == 1) dealt_to <= dealt_to + 1'b1;
      end
      if (admits_i || skips_o) turn_o <= turn_o + 1'b1;
      if (!reporting_o) reporter_o <= LaneBits'(lowest_bit(16'(reporting)));
      if (device_i.reset) {left_q, dealt_to, turn_o, reporter_o} <= '0;
    end
  end

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
    // The device learns of a packet's end from its record.
    tag_t unused_tag;

    weft_sequencer #(
        .QueueWords(LaneWords)
    ) u_sequencer (
        .clk_i,
        .rst_i(device_i.reset),
        .abort_i(device_i.aborting),
        .cycle_i,
        .push_i(push_i && 32'(dealt_to) == lane && !full[lane]),
        .word_i(device_i.word),
        .full_o(full[lane]),
        .has_more_o(has_more[lane]),
        .pending_i(device_i.pending),
        .failed_i(device_i.failed),
        .ended_o(ended[lane]),
        .ended_badly_o(ended_badly[lane]),
        .tag_o(unused_tag),
        .engine_ready_i(ready_i && 32'(turn_o) == lane),
        .op_o(ops[lane]),
        .body_o(bodies[lane]),
        .start_o(start[lane]),
        .running_o(running[lane]),
        .done_i(done_i[lane]),
        .fault_i,
        .reporting_o(reporting[lane]),
        .record_index_i,
        .detail_i,
        .record_word_o(record_words[lane]),
        .reported_i(reported_i && 32'(reporter_o) == lane)
    );
  end
endmodule
