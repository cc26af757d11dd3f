// One engine's queue. It hands the engine each packet's body, starts it once the packet's waits are over, stamps
// the run, and offers the completion record. The next body loads while that record is written.
module weft_sequencer
  import weft_protocol_pkg::*;
  import weft_pkg::*;
#(
    parameter int QueueWords = 1024
) (
    input logic   clk_i,
    input logic   rst_i,
    input logic   abort_i,
    input cycle_t cycle_i,

    input  logic  push_i,
    input  word_t word_i,
    output logic  full_o,
    output logic  has_more_o,  // while a packet runs: another has begun to arrive

    input  tag_set_t pending_i,
    input  tag_set_t failed_i,
    output logic     ended_o,
    output logic     ended_badly_o,
    output tag_t     tag_o,

    // While it is low, no packet starts, and the body pauses after at most one more word.
    input  logic   engine_ready_i,
    output op_t    op_o,
    output body_t  body_o,
    output logic   start_o,
    output logic   running_o,
    input  logic   done_i,
    input  fault_t fault_i,

    // While reporting_o, record_word_o follows record_index_i by a cycle, as the engine's detail_i must.
    output logic          reporting_o,
    input  record_index_t record_index_i,
    input  word_t         detail_i,
    output word_t         record_word_o,
    input  logic          reported_i
);
  typedef enum logic [2:0] {
    Header,
    Sequence,
    After,
    Needs,
    Body,
    Wait,
    Run
  } state_e;

  state_e state_q;
  tag_t next_tag_q;
  body_index_t length_q, index_q;
  word_t next_sequence_q, sequence_q, stamp_word_q;
  tag_set_t after_q, needs_q;
  fault_t fault_q;
  logic ran_q;
  cycle_t start_q, end_q;

  logic valid, takes;
  word_t word;
  logic [$clog2(QueueWords):0] backlog;

  weft_fifo #(
      .Width(32),
      .Depth(QueueWords)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i,
      .data_i(word_i),
      .pop_i(takes),
      .valid_o(valid),
      .data_o(word),
      .backlog_o(backlog)
  );

  assign takes = valid && (state_q < Body || (state_q == Body && engine_ready_i));
  assign has_more_o = valid;
  assign full_o = backlog[$clog2(QueueWords)];
  assign ended_badly_o = fault_q != NoFault;
  assign record_word_o = stamp_word_q | (ran_q ? detail_i : '0);

  always_ff @(posedge clk_i) begin
    if (reporting_o) begin
      case (32'(record_index_i))
        RECORD_SEQUENCE: stamp_word_q <= sequence_q;
        RECORD_STATUS: stamp_word_q <= 32'({tag_o, 8'(fault_q)});
        RECORD_START: stamp_word_q <= start_q[31:0];
        RECORD_START + 1: stamp_word_q <= start_q[63:32];
        RECORD_END: stamp_word_q <= end_q[31:0];
        RECORD_END + 1: stamp_word_q <= end_q[63:32];
        default: stamp_word_q <= '0;
      endcase
      if (reported_i) reporting_o <= 1'b0;
    end
    if (ended_o) begin
      end_q <= cycle_i;
      ended_o <= 1'b0;
      reporting_o <= 1'b1;
    end

    if (state_q == Run) begin
      if (start_o || !ran_q) start_q <= cycle_i;
      start_o <= 1'b0;
      if (done_i || !ran_q) begin
        if (ran_q) fault_q <= fault_i;
        running_o <= 1'b0;
        ended_o <= 1'b1;
        state_q <= Header;
      end
    end else if (state_q == Wait) begin
      body_o.valid <= 1'b0;
      if (((after_q | needs_q) & pending_i) == '0 && !body_o.valid && !reporting_o && engine_ready_i && !abort_i) begin
        automatic logic skipped = (needs_q & failed_i) != '0;
        // Only a NOP has no body.
        automatic logic runs = !skipped && length_q != '0;
        fault_q <= skipped ? fault_t'(FAULT_DEPENDENCY) : NoFault;
        ran_q <= runs;
        start_o <= runs;
        running_o <= 1'b1;
        tag_o <= next_tag_q;
        sequence_q <= next_sequence_q;
        state_q <= Run;
      end
    end else if (takes) begin
      case (state_q)
        Header: begin
          next_tag_q <= word[HEADER_TAG+:$bits(tag_t)];
          length_q <= word[HEADER_LENGTH+:$bits(body_index_t)];
          op_o <= word[HEADER_OP+:$bits(op_t)];
          index_q <= '0;
          state_q <= Sequence;
        end
        Sequence: begin
          next_sequence_q <= word;
          state_q <= After;
        end
        After: begin
          after_q <= word;
          state_q <= Needs;
        end
        Needs: begin
          needs_q <= word;
          state_q <= length_q == '0 ? Wait : Body;
        end
        default: begin
          body_o  <= '{valid: 1'b1, index: index_q, word: word};
          index_q <= index_q + 1'b1;
          if (index_q + 1'b1 == length_q) state_q <= Wait;
        end
      endcase
    end else begin
      body_o.valid <= 1'b0;
    end

    if (rst_i) begin
      state_q <= Header;
      body_o <= '0;
      start_o <= 1'b0;
      running_o <= 1'b0;
      ended_o <= 1'b0;
      reporting_o <= 1'b0;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    RunningIsTheRunState : assert (running_o == (state_q == Run));
    StartsOnlyAPacketThatRuns : assert (start_o -> running_o && ran_q);
    DoneOnlyWhileRunning : assert (done_i -> running_o && ran_q && !start_o);
    RunningPacketIsPending : assert (running_o -> pending_i[tag_o]);
    BodyRestsWhileRunning : assert (running_o -> !body_o.valid);
    // The stamps and the tag stand until the record has been taken.
    RunEndAndReportTakeTurns : assert ($onehot0({running_o, ended_o, reporting_o}));
    ReportedOnlyWhileReporting : assert (reported_i -> reporting_o);
  end
`endif
endmodule
