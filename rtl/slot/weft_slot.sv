// The engine around one kernel: the course of its calls and loans, and the way back from a fault. A fault resets the
// kernel together with all that streams link it to; its calls end once memory has answered everything.
//
// A call opens its windows to the kernel's masters while it runs. A loan opens them with no call, for a kernel that the
// host drives through its registers, and lasts beyond its packet.
module weft_slot
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_axi_pkg::*;
  import weft_region_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int Slots = 1,
    parameter int Index = 0,
    parameter slot_set_t Group = 1,  // itself, and the slots that it is linked to by any chain of streams
    parameter protocol_e Protocol = ProtocolHandshake,
    parameter int Buffers = 1,  // windows in a call's packet
    parameter int Writes = 1,  // control registers that a call writes
    parameter word_t ControlOffset = 0,
    parameter bit HasStreams = 1,
    parameter int Ports = 1,  // that report to the watchdog: read and write halves of masters, atomics, streams
    parameter int ResetCycles = 32,  // more for a kernel with a slower clock
    localparam int Lanes = Protocol == ProtocolChain ? ChainedCalls : 1
) (
    // On a card these are one clock. The head of weft_region says which edges a simulator may leave out.
    input  logic clk_control_i,
    output logic stirs_control_o,
    input  logic clk_memory_i,
    input  logic clk_call_i,
    output logic call_awake_o,

    input cycle_t     cycle_i,
    input to_region_t device_i,
    input logic       halt_i,

    output slot_status_t  status_o,
    input  slot_status_t  statuses_i      [Slots],
    output cause_t        cause_o,
    input  cause_t        causes_i        [Slots],
    output logic          moved_o,
    output logic          unhindered_o,  // it runs, and nothing visible holds it up
    input  logic          anything_moved_i,
    input  logic          any_unhindered_i,
    input  record_index_t record_index_i,
    output word_t         record_word_o,
    input  logic          reported_i,

    input  host_order_t  host_order_i,
    input  host_access_t host_access_i,
    output host_answer_t host_answer_o,
    output logic         unreported_o,  // failure_o came during a loan, and no packet has told of it
    output failure_t     failure_o,
    input  logic         paused_i,
    output logic         in_flight_o,

    // Of the accesses of all its ports, in lines.
    input  logic [15:0] issued_i,
    input  logic [15:0] answered_i,
    input  logic [15:0] acked_i,
    input  logic        atomics_unsettled_i,
    input  logic        bus_error_i,

    output logic         reset_o,
    output logic         early_reset_o,  // it ends sooner, so that it has crossed to another clock by then
    output logic         enable_o,
    output logic         holds_o,  // the ports take no new address
    output word_t        stalls_o,
    output window_t      buffers_o  [Lanes*Buffers],
    input  port_status_t ports_i    [Ports],
    input  logic [63:0]  addresses_i[Ports],
    input  logic [Ports-1:0] writes_offered_i,

    // The kernel's control port, under the names of its pins. The slot writes whole words, and takes every answer at once.
    output logic       awvalid_o,
    input  logic       awready_i,
    output word_t      awaddr_o,
    output logic       wvalid_o,
    input  logic       wready_i,
    output word_t      wdata_o,
    input  logic       bvalid_i,
    input  logic [1:0] bresp_i,
    output logic       arvalid_o,
    input  logic       arready_i,
    output word_t      araddr_o,
    input  logic       rvalid_i,
    input  word_t      rdata_i,
    input  logic [1:0] rresp_i
);
  localparam int LastWindowWord = CALL_WORDS + WINDOW_WORDS * Buffers;
  localparam int DrainBits = 20;
  typedef logic [index_bits(Lanes)-1:0] lane_t;
  typedef logic [Lanes-1:0] lanes_t;

  logic start, skips, admits, running, ending, reporting, has_failed, overrun, finished, silent, refused, stalling;
  logic group_failed, group_resets, watchdog_awake;
  lane_t turn, reporter;
  op_t op;
  body_t body;
  call_count_t accepted, done, released;
  cause_t found_cause;
  logic [7:0] port, control;
  logic [63:0] address;

  // The kernel is at work on calls, or has a loan. `active_q` has the lanes whose packets have yet to end.
  logic open_q, lent_q, called_q, failing_q, watches_anew_q;
  lanes_t active_q, done_q, lent_lane_q;
  // `settled_q` counts the calls that are done, and whose writes have been acknowledged.
  call_count_t calls_q, accepted_q, settled_q, ended_q;
  logic drains_q, ends_loan_q;
  logic [DrainBits:0] drained_for_q;
  cause_t own_cause_q;
  fault_t fault_q;
  logic [$clog2(ResetCycles)-1:0] reset_cycles_q;
  logic [15:0] in_flight_q;
  word_t seed_q, detail_q, window_first_q, window_limit_q;
  logic [$bits(window_t)-1:0] windows_q[Lanes*Buffers];
  cycle_t admitted_at_q[Lanes];
  logic [63:0] stray_q;
  // The lines of all time, those at the last end, and those of the call that ended then.
  logic [63:0] all_read_q, all_written_q, earlier_read_q, earlier_written_q, lines_read_q, lines_written_q;

  assign status_o = '{
          starts: start,
          running: running || failing_q || (lent_q && !paused_i),
          reporting: reporting,
          overrun: overrun,
          listening: !reset_o,
          resets_group: group_failed,
          busy: reset_o || body.valid || start || called_q || ending || stalling || (lent_q && active_q != '0)
      };
  assign enable_o = open_q && !paused_i;
  assign in_flight_o = in_flight_q != '0 || atomics_unsettled_i;
  assign cause_o = found_cause != NoCause ? found_cause : own_cause_q;
  assign finished = open_q && !lent_q && released == calls_q;
  assign stirs_control_o = (Lanes == 1 ? finished : done != ended_q || accepted != accepted_q) || cause_o != NoCause;
  assign call_awake_o = watchdog_awake || host_order_i.accesses || host_answer_o.valid;

  for (genvar i = 0; i < Lanes * Buffers; i++) begin : gen_window
    assign buffers_o[i] = Lanes == 1 || active_q[i/Buffers] || lent_lane_q[i/Buffers] ? windows_q[i] : '0;
  end

  always_comb begin
    group_resets = 1'b0;
    for (int i = 0; i < Slots; i++) group_resets |= Group[i] && statuses_i[i].resets_group;
  end

  // What any port says.
  function automatic port_status_t any_port();
    port_status_t any = '0;
    for (int i = 0; i < Ports; i++) any |= ports_i[i];
    return any;
  endfunction

  // The first slot of the group with a fault; this one if there is none.
  function automatic int faulty_slot();
    for (int i = 0; i < Slots; i++) if (Group[i] && causes_i[i] != NoCause) return i;
    return Index;
  endfunction

  function automatic logic must_reset();
    return device_i.aborting || causes_i[faulty_slot()] != NoCause;
  endfunction

  function automatic lanes_t oldest_lane();
    lanes_t oldest = '0;
    for (int i = Lanes - 1; i >= 0; i--) if (active_q[(32'(turn)+i)%Lanes]) oldest = lanes_t'(1) << (32'(turn) + i) % Lanes;
    return oldest;
  endfunction

  // Later calls keep the ports busy, so a call that they overlap waits only for a moment with no write open.
  /* verilator lint_off UNUSEDSIGNAL */  // It reads a few fields.
  function automatic logic may_end();
    port_status_t any = any_port();
    if (must_reset() || halt_i || refused || ending) return 1'b0;
    if (lent_q) return !drains_q || !(any.reading || any.writing || in_flight_o);
    if (finished && calls_q == ended_q + 1'b1) return !(any.unfinished || in_flight_o || writes_offered_i != '0);
    return released != ended_q && settled_q != ended_q && calls_q != ended_q + 1'b1;
  endfunction

  function automatic logic is_writing();
    port_status_t any = any_port();
    return any.writing || writes_offered_i != '0 || atomics_unsettled_i;
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  // A call joins others only in a cycle in which none of them ends, and a loan never does.
  assign admits = (start || called_q) && !reset_o && !group_resets
      && (active_q == '0 || (Lanes > 1 && 32'(op) == OP_CALL && !lent_q && released == ended_q));

  task automatic end_packets(lanes_t lanes, fault_t fault);
    {done_q, fault_q} <= {lanes, fault};
    active_q <= active_q & ~lanes;
    {earlier_read_q, lines_read_q} <= {all_read_q, all_read_q - earlier_read_q};
    {earlier_written_q, lines_written_q} <= {all_written_q, all_written_q - earlier_written_q};
  endtask

  task automatic close();
    {open_q, lent_q, lent_lane_q, holds_o, calls_q, settled_q, ended_q} <= '0;
  endtask

  task automatic admit();
    logic lends = 32'(op) == OP_LEND;
    {called_q, open_q, lent_q, holds_o} <= {2'b01, lends, lends};
    active_q <= active_q | lanes_t'(1) << turn;
    lent_lane_q <= lanes_t'(lends) << turn;
    drained_for_q <= '0;
    if (!lends) calls_q <= calls_q + 1'b1;
    if (active_q == '0) {earlier_read_q, earlier_written_q} <= {all_read_q, all_written_q};
  endtask

  task automatic end_oldest();
    end_packets(oldest_lane(), NoFault);
    stray_q <= address;
    if (lent_q) holds_o <= 1'b0;
    else {ended_q, watches_anew_q} <= {ended_q + 1'b1, 1'b1};
    if (lent_q ? ends_loan_q : calls_q == ended_q + 1'b1) close();
  endtask

  task automatic note_failure();
    failing_q <= 1'b1;
    failure_o <= '{
        cycle: cycle_i,
        cause: 32'({control, cause_o != NoCause ? {port, 8'(cause_o)} : {8'(faulty_slot()), 8'(CAUSE_LINKED)}}),
        address: cause_o != NoCause ? address : 64'(causes_i[faulty_slot()])
    };
    if (active_q == '0 && cause_o != cause_t'(CAUSE_HOST_RESET)) unreported_o <= 1'b1;
  endtask

  always_ff @(posedge clk_control_i) begin
    {done_q, watches_anew_q} <= '0;
    accepted_q <= accepted;
    if (start) called_q <= 1'b1;
    if (host_order_i.resets) own_cause_q <= cause_t'(CAUSE_HOST_RESET);
    if (host_order_i.takes_failure) unreported_o <= 1'b0;
    // A fault in a kernel that nobody has called waits for the group's next call, which can report it.
    group_failed <= !group_resets && ((open_q && must_reset()) || (own_cause_q != NoCause && !reset_o));
    // The windows of a loan change one by one, so no address may be checked against them meanwhile.
    if (lent_q && body.valid) holds_o <= 1'b1;
    if (lent_q && skips) holds_o <= 1'b0;
    if (Lanes > 1 && done != settled_q && open_q && !is_writing()) settled_q <= done;

    if (reset_o) begin
      own_cause_q <= NoCause;
      if (32'(reset_cycles_q) == ResetCycles * 3 / 4) early_reset_o <= 1'b0;
      if (32'(reset_cycles_q) != ResetCycles - 1) begin
        reset_cycles_q <= reset_cycles_q + 1'b1;
      end else if (!in_flight_o) begin
        {reset_o, failing_q} <= '0;
        end_packets(active_q, fault_t'(FAULT_SLOT));
      end
    end else if (group_resets) begin
      {reset_o, early_reset_o} <= '1;
      reset_cycles_q <= '0;
      close();
      if (open_q) note_failure();
    end else if (admits) begin
      admit();
      admitted_at_q[turn] <= cycle_i + 1'b1;
    end else if (active_q != '0) begin
      if (may_end()) end_oldest();
      if (lent_q) drained_for_q <= drained_for_q + 1'b1;
      if (lent_q && drained_for_q[DrainBits]) own_cause_q <= cause_t'(CAUSE_LOAN_BUSY);
    end

    if (device_i.reset) begin
      {reset_o, early_reset_o} <= '1;
      reset_cycles_q <= '0;
      close();
      {called_q, active_q, done_q, failing_q, unreported_o, group_failed, own_cause_q} <= '0;
    end
  end

  always_ff @(posedge clk_memory_i) begin
    in_flight_q <= in_flight_q + issued_i - answered_i - acked_i;
    all_read_q <= all_read_q + 64'(answered_i);
    all_written_q <= all_written_q + 64'(acked_i);
    if (device_i.reset) in_flight_q <= '0;
  end

  always_ff @(posedge clk_control_i) begin
    if (body.valid) begin
      automatic window_t window = window_of(window_first_q, window_limit_q, body.word);
      if (32'(body.index) == CALL_STALL_SEED) seed_q <= body.word;
      for (int i = 0; i < Lanes * Buffers; i++) begin
        if (32'(body.index) == CALL_WORDS + WINDOW_WORDS * (i % Buffers) + WINDOW_MAPPING && 32'(turn) == i / Buffers)
          windows_q[i] <= window;
      end
      if (32'(body.index) == LastWindowWord)
        {drains_q, ends_loan_q} <= {(body.word & LOAN_DRAINS) != '0, (body.word & LOAN_ENDS) != '0};
      {window_first_q, window_limit_q} <= {window_limit_q, body.word};
    end
    if (reporting) begin
      case (32'(record_index_i))
        RECORD_LINES_READ: detail_q <= lines_read_q[31:0];
        RECORD_LINES_READ + 1: detail_q <= lines_read_q[63:32];
        RECORD_LINES_WRITTEN: detail_q <= lines_written_q[31:0];
        RECORD_LINES_WRITTEN + 1: detail_q <= lines_written_q[63:32];
        default:
        detail_q <= report_word(
            has_failed ? failure_o : '{cycle: admitted_at_q[reporter], address: stray_q, cause: '0},
            admitted_at_q[reporter], record_index_i
        );
      endcase
    end
  end

  logic unused_more;

  weft_slot_queue #(
      .Lanes(Lanes),
      .PacketWords(PACKET_BODY + LastWindowWord + 2 * Writes + 1)
  ) u_queue (
      .clk_i(clk_control_i),
      .cycle_i,
      .device_i,
      .push_i(device_i.push && 32'(device_i.slot) == Index),
      .overrun_o(overrun),
      .has_more_o(unused_more),
      .turn_o(turn),
      .ready_i(!reset_o && (Lanes == 1 || !open_q || accepted_q == calls_q)),
      .op_o(op),
      .body_o(body),
      .start_o(start),
      .skips_o(skips),
      .admits_i(admits),
      .running_o(running),
      .done_i(done_q),
      .fault_i(fault_q),
      .ending_o(ending),
      .reporting_o(reporting),
      .reporter_o(reporter),
      .has_failed_o(has_failed),
      .record_index_i,
      .detail_i(detail_q),
      .record_word_o,
      .reported_i
  );

  lite_request_t control_port;
  logic unused_control;
  assign {awvalid_o, wvalid_o, arvalid_o} = {control_port.awvalid, control_port.wvalid, control_port.arvalid};
  assign {awaddr_o, wdata_o, araddr_o} = {control_port.awaddr, control_port.wdata, control_port.araddr};
  assign unused_control = ^{control_port.bready, control_port.rready};

  weft_slot_caller #(
      .Protocol (Protocol),
      .Writes   (Writes),
      .ControlOffset(ControlOffset),
      .FirstWord(LastWindowWord)
  ) u_caller (
      .clk_i(clk_call_i),
      .rst_i(reset_o),
      .clk_body_i(clk_control_i),
      .body_i(body),
      .calling_i(open_q && !lent_q),
      .calls_i(calls_q),
      .accepted_o(accepted),
      .done_o(done),
      .finished_o(released),
      .silent_o(silent),
      .refused_o(refused),
      .control_o(control),
      .host_valid_i(host_order_i.accesses),
      .host_i(host_access_i),
      .host_o(host_answer_o),
      .port_o(control_port),
      .port_i('{
          awready: awready_i, wready: wready_i, bvalid: bvalid_i, bresp: bresp_i,
          arready: arready_i, rvalid: rvalid_i, rresp: rresp_i, rdata: rdata_i
      })
  );

  cycle_t unused_age;

  // Its limits count from the start of the oldest call, or from the end of the one before that.
  weft_slot_watchdog #(
      .Ports(Ports),
      .HasStreams(HasStreams)
  ) u_watchdog (
      .clk_i(clk_call_i),
      .awake_o(watchdog_awake),
      .rst_i(reset_o),
      .enable_i(open_q && !watches_anew_q && !(holds_o && active_q == '0)),
      .clk_body_i(clk_control_i),
      .body_i(body),
      .ports_i,
      .addresses_i,
      .writes_offered_i,
      .halt_i,
      .bus_error_i,
      .control_silent_i(silent),
      .control_refused_i(refused),
      .kernel_done_i(finished),
      .anything_moved_i,
      .any_unhindered_i,
      .moved_o,
      .unhindered_o,
      .age_o(unused_age),
      .cause_o(found_cause),
      .port_o(port),
      .address_o(address)
  );

  weft_slot_stalls u_stalls (
      .clk_i   (clk_control_i),
      .enable_i(enable_o),
      .seed_i  (seed_q),
      .active_o(stalling),
      .stalls_o
  );

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_control_i) if (!device_i.reset) begin
    KernelInResetIsNotCalled : assert (reset_o -> !open_q);
    CallIsOfARunningPacket : assert (active_q != '0 || called_q -> running);
    WindowsStandDuringACall : assert (active_q[turn] -> !body.valid);
    AnswersAreForAccessesInFlight : assert (answered_i + acked_i <= in_flight_q);
    LastCallEndsAfterItsAccesses : assert (done_q != '0 && !open_q -> in_flight_q == '0);
    NoAccessOutsideACall : assert (issued_i != '0 -> open_q || failing_q);
  end
`endif
endmodule
