// The engine through which the host reaches the kernels' registers and interrupts. It has a queue of its own, so it also
// works while calls run.
module weft_region_registers
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_region_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int Slots = 1
) (
    // On a card these are one clock.
    input  logic clk_control_i,
    output logic stirs_control_o,
    input  logic clk_i,
    output logic awake_o,

    input  cycle_t        cycle_i,
    input  to_region_t    device_i,
    output slot_status_t  status_o,
    input  record_index_t record_index_i,
    output word_t         record_word_o,
    input  logic          reported_i,

    output host_order_t      orders_o  [Slots],
    output host_access_t     access_o,
    input  host_answer_t     answers_i [Slots],
    input  logic [Slots-1:0] interrupts_i,
    input  logic [Slots-1:0] unreported_i,  // the slot's failure came during a loan
    input  failure_t         failures_i[Slots],
    input  logic             anything_moved_i,
    output logic             paused_o,
    input  logic [Slots-1:0] in_flight_i
);
  localparam int IndexBits = $clog2(LIMIT_ACCESS_WORDS);
  // From a port's last packed beat to its access.
  localparam int QuietCycles = 16;

  logic start, running, reporting, overrun, has_more;
  body_t body;

  word_t action_q, cycles_q, first_offset_q, waited_q, detail_q;
  logic [index_bits(Slots)-1:0] slot_q;
  logic has_slot_q, working_q, done_q, moved_q;
  logic [IndexBits-1:0] last_q, index_q;
  word_t written[LIMIT_ACCESS_WORDS], results[LIMIT_ACCESS_WORDS];
  cycle_t start_q;
  fault_t fault_q;
  failure_t failure_q;
  host_order_t order_q;

  assign status_o = '{
          starts: start && action_q == ACTION_WRITE,  // a kernel may be waiting for one
          running: running,
          reporting: reporting,
          overrun: overrun,
          busy: body.valid || start || reporting,
          default: '0
      };
  assign stirs_control_o = done_q;
  assign awake_o = working_q;
  for (genvar slot = 0; slot < Slots; slot++) assign orders_o[slot] = 32'(slot_q) == slot ? order_q : '0;

  always_ff @(posedge clk_control_i) begin
    if (body.valid) begin
      case (32'(body.index))
        ACCESS_ACTION: action_q <= body.word;
        ACCESS_SLOT: {has_slot_q, slot_q} <= {body.word < Slots, $bits(slot_q)'(body.word)};
        ACCESS_OFFSET: first_offset_q <= body.word;
        ACCESS_COUNT: last_q <= IndexBits'(body.word - 1);
        ACCESS_CYCLES: cycles_q <= body.word;
        default: written[IndexBits'(32'(body.index)-ACCESS_WORDS)] <= body.word;
      endcase
    end
    if (start) start_q <= cycle_i;
    if (start && action_q == ACTION_PAUSE) paused_o <= 1'b1;
    if (device_i.push || device_i.reset) paused_o <= 1'b0;

    if (reporting) begin
      automatic word_t result = 32'(record_index_i) - REPORT_VALUES;
      if (fault_q != NoFault) detail_q <= report_word(failure_q, start_q, record_index_i);
      else detail_q <= result < 32'(index_q) + 1 ? results[IndexBits'(result)] : '0;
    end
  end

  task automatic finish(fault_t fault);
    {working_q, done_q, fault_q} <= {2'b01, fault};
    order_q.accesses <= 1'b0;
  endtask

  task automatic fail(cause_t cause);
    finish(fault_t'(FAULT_SLOT));
    failure_q <= '{cause: 32'(cause), address: 64'(access_o.offset), cycle: start_q + 64'(waited_q)};
  endtask

  task automatic transfer();
    if (answers_i[slot_q].valid) begin
      order_q.accesses <= 1'b0;
      if (answers_i[slot_q].refused) fail(cause_t'(CAUSE_CONTROL_ERROR));
      else if (index_q == last_q) finish(NoFault);
      else {index_q, waited_q} <= {index_q + 1'b1, 32'b0};
    end else if (!order_q.accesses) begin
      order_q.accesses <= 1'b1;
      access_o <= '{writes: action_q == ACTION_WRITE, offset: first_offset_q + 4 * 32'(index_q), value: written[index_q]};
    end else if (waited_q >= cycles_q) begin
      // Only a reset takes back an offer on the bus.
      fail(cause_t'(CAUSE_CONTROL_SILENT));
      order_q.resets <= 1'b1;
    end
  endtask

  always_ff @(posedge clk_i) begin
    {done_q, order_q.resets, order_q.takes_failure} <= '0;
    if (start) {working_q, moved_q, index_q, waited_q} <= {2'b10, IndexBits'(0), 32'b0};
    if (working_q) begin
      waited_q <= waited_q + 1'b1;
      if (anything_moved_i) moved_q <= 1'b1;
      // What counts is the last value that a word gets.
      results[index_q] <= action_q == ACTION_READ ? answers_i[slot_q].value
          : (interrupts_i[slot_q] ? AWAITED_RAISED : 0) | (moved_q ? AWAITED_MOVED : 0);
      if (device_i.aborting || !has_slot_q || action_q > ACTION_PAUSE) begin
        finish(fault_t'(FAULT_BAD_PACKET));
        failure_q <= '0;
      end else if (action_q == ACTION_PAUSE) begin
        if (in_flight_i != '0) waited_q <= '0;
        else if (waited_q == QuietCycles) finish(NoFault);
      end else if (action_q == ACTION_RESET) begin
        finish(NoFault);
        {order_q.resets, order_q.takes_failure} <= '1;
      end else if (unreported_i[slot_q]) begin
        finish(fault_t'(FAULT_SLOT));
        failure_q <= failures_i[slot_q];
        order_q.takes_failure <= 1'b1;
      end else if (action_q != ACTION_AWAIT) begin
        transfer();
      end else if (interrupts_i[slot_q] || has_more || waited_q >= cycles_q) begin
        finish(NoFault);
      end
    end
    if (device_i.reset) {working_q, done_q, order_q} <= '0;
  end

  logic unused_turn, unused_skips, unused_ending, unused_reporter, unused_failed;
  op_t unused_op;

  weft_slot_queue u_queue (
      .clk_i(clk_control_i),
      .cycle_i,
      .device_i,
      .push_i(device_i.push && 32'(device_i.slot) == RegisterEngine),
      .overrun_o(overrun),
      .has_more_o(has_more),
      .turn_o(unused_turn),
      .ready_i(1'b1),
      .op_o(unused_op),
      .body_o(body),
      .start_o(start),
      .skips_o(unused_skips),
      .admits_i(start),
      .running_o(running),
      .done_i(done_q),
      .fault_i(fault_q),
      .ending_o(unused_ending),
      .reporting_o(reporting),
      .reporter_o(unused_reporter),
      .has_failed_o(unused_failed),
      .record_index_i,
      .detail_i(detail_q),
      .record_word_o,
      .reported_i
  );
endmodule
