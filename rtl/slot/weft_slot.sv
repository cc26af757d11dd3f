// The engine around one kernel: its queue of packets, the course of a call, and the way back from a fault. A fault
// resets the kernel together with all that streams link it to; the call ends once memory has answered everything.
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
    parameter bit HasStreams = 1,
    parameter int Ports = 1  // that report to the watchdog: read and write halves of masters, atomics, streams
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

    // Of the accesses of all its ports.
    input logic        issued_i,
    input line_count_t issued_lines_i,
    input logic        answered_i,
    input logic        acked_i,
    input logic        atomics_unsettled_i,

    output logic         reset_o,
    output logic         enable_o,
    output word_t        stalls_o,
    output window_t      buffers_o  [Buffers],
    input  port_status_t ports_i    [Ports],
    input  logic [63:0]  addresses_i[Ports],
    input  logic [Ports-1:0] writes_offered_i,

    // The kernel's control port, under the names of its pins. The slot reads only offset 0, writes whole words, and takes
    // every answer at once.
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
    input  logic       rvalid_i,
    input  word_t      rdata_i,
    input  logic [1:0] rresp_i
);
  logic pushed, full, start, running, reporting, finished, silent, refused, stalling;
  logic group_failed, group_resets;
  body_t body;
  cycle_t age;
  logic [7:0] port, control;
  logic [63:0] address;

  logic called_q, done_q, failing_q, overrun_q;
  logic [4:0] reset_cycles_q;
  logic [15:0] in_flight_q;
  word_t seed_q, report_q, detail_q, window_first_q, window_limit_q;
  logic [63:0] address_q, failed_at_q, lines_read_q, lines_written_q;

  assign pushed = device_i.push && 32'(device_i.slot) == Index;
  assign status_o = '{
          starts: start,
          running: running,
          reporting: reporting,
          overrun: overrun_q,
          listening: !reset_o,
          resets_group: group_failed,
          busy: reset_o || body.valid || start || reporting || stalling
      };
  assign stirs_control_o = finished || cause_o != NoCause;

  always_comb begin
    group_resets = 1'b0;
    for (int i = 0; i < Slots; i++) group_resets |= Group[i] && statuses_i[i].resets_group;
  end

  function automatic logic is_unfinished();
    logic unfinished = in_flight_q != '0 || atomics_unsettled_i || writes_offered_i != '0;
    for (int i = 0; i < Ports; i++) unfinished |= ports_i[i].unfinished;
    return unfinished;
  endfunction

  // The first slot of the group with a fault; this one if there is none.
  function automatic int faulty_slot();
    for (int i = 0; i < Slots; i++) if (Group[i] && causes_i[i] != NoCause) return i;
    return Index;
  endfunction

  function automatic logic must_reset();
    return device_i.aborting || causes_i[faulty_slot()] != NoCause;
  endfunction

  always_ff @(posedge clk_control_i) begin
    done_q <= 1'b0;
    if (start) called_q <= 1'b1;
    // A fault in a kernel that nobody has called waits for the group's next call, which can report it.
    group_failed <= enable_o && !group_resets && must_reset();

    if (reset_o) begin
      if (reset_cycles_q != '1) begin
        reset_cycles_q <= reset_cycles_q + 1'b1;
      end else if (in_flight_q == '0 && !atomics_unsettled_i) begin
        reset_o <= 1'b0;
        done_q <= failing_q;
        failing_q <= 1'b0;
      end
    end else if (group_resets) begin
      reset_o <= 1'b1;
      reset_cycles_q <= '0;
      enable_o <= 1'b0;
      if (enable_o) begin
        failing_q <= 1'b1;
        failed_at_q <= age;
        report_q <= 32'({control, cause_o != NoCause ? {port, 8'(cause_o)} : {8'(faulty_slot()), 8'(CAUSE_LINKED)}});
        address_q <= cause_o != NoCause ? address : 64'(causes_i[faulty_slot()]);
      end
    end else if (enable_o) begin
      if (finished && !is_unfinished() && !must_reset() && !halt_i && !refused) begin
        enable_o <= 1'b0;
        done_q <= 1'b1;
        address_q <= address;
      end
    end else if (start || called_q) begin
      called_q <= 1'b0;
      enable_o <= 1'b1;
      {report_q, address_q, failed_at_q} <= '0;
    end

    if (pushed && full) overrun_q <= 1'b1;

    if (device_i.reset) begin
      reset_o <= 1'b1;
      reset_cycles_q <= '0;
      {enable_o, called_q, done_q, failing_q, overrun_q, group_failed} <= '0;
    end
  end

  always_ff @(posedge clk_memory_i) begin
    automatic line_count_t acked_lines = acked_i ? device_i.acked_lines : '0;
    in_flight_q <= in_flight_q + (issued_i ? 16'(issued_lines_i) : '0) - 16'(answered_i) - 16'(acked_lines);
    if (answered_i) lines_read_q <= lines_read_q + 1'b1;
    lines_written_q <= lines_written_q + 64'(acked_lines);
    if (start) {lines_read_q, lines_written_q} <= '0;
    if (device_i.reset) in_flight_q <= '0;
  end

  always_ff @(posedge clk_control_i) begin
    if (body.valid) begin
      automatic window_t window = window_of(window_first_q, window_limit_q, body.word);
      if (32'(body.index) == CALL_STALL_SEED) seed_q <= body.word;
      for (int i = 0; i < Buffers; i++) begin
        if (32'(body.index) == CALL_WORDS + WINDOW_WORDS * i + WINDOW_MAPPING) buffers_o[i] <= window;
      end
      {window_first_q, window_limit_q} <= {window_limit_q, body.word};
    end
    if (reporting) begin
      case (32'(record_index_i))
        REPORT_CAUSE: detail_q <= report_q;
        REPORT_ADDRESS: detail_q <= address_q[31:0];
        REPORT_ADDRESS + 1: detail_q <= address_q[63:32];
        REPORT_AGE: detail_q <= failed_at_q[31:0];
        REPORT_AGE + 1: detail_q <= failed_at_q[63:32];
        RECORD_LINES_READ: detail_q <= lines_read_q[31:0];
        RECORD_LINES_READ + 1: detail_q <= lines_read_q[63:32];
        RECORD_LINES_WRITTEN: detail_q <= lines_written_q[31:0];
        RECORD_LINES_WRITTEN + 1: detail_q <= lines_written_q[63:32];
        default: detail_q <= '0;
      endcase
    end
  end

  // The device learns of a packet's end from its record.
  logic unused_ended, unused_ended_badly, unused_device;
  tag_t unused_tag;
  assign unused_device = ^device_i;

  weft_sequencer #(
      .QueueWords(QueueWords)
  ) u_sequencer (
      .clk_i(clk_control_i),
      .rst_i(device_i.reset),
      .abort_i(device_i.aborting),
      .cycle_i,
      .push_i(pushed && !full),
      .word_i(device_i.word),
      .full_o(full),
      .pending_i(device_i.pending),
      .failed_i(device_i.failed),
      .ended_o(unused_ended),
      .ended_badly_o(unused_ended_badly),
      .tag_o(unused_tag),
      .engine_ready_i(!reset_o),
      .body_o(body),
      .start_o(start),
      .running_o(running),
      .done_i(done_q),
      .fault_i(report_q[7:0] != '0 ? fault_t'(FAULT_SLOT) : NoFault),
      .reporting_o(reporting),
      .record_index_i,
      .detail_i(detail_q),
      .record_word_o,
      .reported_i
  );

  lite_request_t control_port;
  logic unused_control;
  assign {awvalid_o, wvalid_o, arvalid_o} = {control_port.awvalid, control_port.wvalid, control_port.arvalid};
  assign {awaddr_o, wdata_o} = {control_port.awaddr, control_port.wdata};
  assign unused_control = ^{control_port.araddr, control_port.bready, control_port.rready};

  weft_slot_caller #(
      .Protocol (Protocol),
      .Writes   (Writes),
      .FirstWord(CALL_WORDS + WINDOW_WORDS * Buffers)
  ) u_caller (
      .clk_i(clk_call_i),
      .enable_i(enable_o),
      .clk_body_i(clk_control_i),
      .body_i(body),
      .finished_o(finished),
      .silent_o(silent),
      .refused_o(refused),
      .control_o(control),
      .port_o(control_port),
      .port_i('{
          awready: awready_i, wready: wready_i, bvalid: bvalid_i, bresp: bresp_i,
          arready: arready_i, rvalid: rvalid_i, rresp: rresp_i, rdata: rdata_i
      })
  );

  weft_slot_watchdog #(
      .Ports(Ports),
      .HasStreams(HasStreams)
  ) u_watchdog (
      .clk_i(clk_call_i),
      .awake_o(call_awake_o),
      .rst_i(reset_o),
      .enable_i(enable_o),
      .clk_body_i(clk_control_i),
      .body_i(body),
      .ports_i,
      .addresses_i,
      .writes_offered_i,
      .halt_i,
      .bus_error_i(device_i.bus_error),
      .control_silent_i(silent),
      .control_refused_i(refused),
      .kernel_done_i(finished),
      .anything_moved_i,
      .any_unhindered_i,
      .moved_o,
      .unhindered_o,
      .age_o(age),
      .cause_o,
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
    KernelInResetIsNotCalled : assert (reset_o -> !enable_o);
    CallIsOfARunningPacket : assert (enable_o || called_q -> running);
    WindowsStandDuringACall : assert (enable_o -> !body.valid);
    AnswersAreForAccessesInFlight : assert (16'(answered_i) + 16'(acked_i) <= in_flight_q);
    CallEndsAfterItsAccesses : assert (done_q -> in_flight_q == '0);
    NoAccessOutsideACall : assert (issued_i -> enable_o || failing_q);
  end
`endif
endmodule
