// The device's side of the edge to the slot region. To the command processor the whole region is one more engine,
// and to the gateway one more client.
module weft_region_port
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_region_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic abort_i,
    input logic others_running_i,

    output to_region_t   region_o,
    input  from_region_t region_i,

    input  logic     push_i,
    input  slot_t    slot_i,
    input  word_t    word_i,
    input  tag_set_t pending_i,
    input  tag_set_t failed_i,
    output logic     overrun_o,
    output logic     ended_o,
    output logic     ended_badly_o,
    output tag_t     tag_o,

    output logic          gathering_o,
    output logic          reporting_o,
    input  record_index_t record_index_i,
    output word_t         record_word_o,
    input  logic          reported_i,

    output logic        request_valid_o,
    output request_t    request_o,
    output logic        request_unordered_o,
    input  logic        request_pop_i,
    output line_t       store_data_o,
    input  logic        store_pop_i,
    input  logic        answer_valid_i,
    input  request_id_t answer_id_i,
    input  line_t       answer_data_i,
    input  logic        written_i,
    input  logic        acked_i,
    input  logic        bus_error_i
);
  localparam int IndexBits = $clog2(AccessCredits);

  word_t record[RECORD_WORDS];
  record_index_t gathered_q;
  logic store_popped_q, reset_q;

  // The accesses that wait for the gateway. Unlike a weft_fifo, this queue costs a simulator nothing while the
  // region is empty. An entry is not free before its pop, as the region gets its credit back only then.
  request_t requests[AccessCredits];
  logic unordered[AccessCredits];
  line_t lines[AccessCredits];
  logic [IndexBits:0] pushed_q, fetched_q;
  logic [IndexBits-1:0] head_q;

  logic present, unused_fields;
  assign present = region_i.status.slots != '0;
  assign gathering_o = gathered_q != '0;
  assign unused_fields =
      ^{region_i.status.starts, region_i.status.running, region_i.status.image, region_i.access.address[1:0]};

  function automatic request_kind_e kind_of(logic is_atomic, logic is_write);
    return is_atomic ? RequestAtomic : is_write ? RequestWrite : RequestRead;
  endfunction

  always_ff @(posedge clk_i) begin
    if (present) begin
      region_o <= '{
          reset: rst_i,
          aborting: abort_i,
          others_running: others_running_i,
          record_full: gathering_o || reporting_o,
          push: push_i,
          slot: slot_i,
          access_taken: request_pop_i,
          written: written_i,
          written_plainly: store_popped_q,
          acked: acked_i,
          bus_error: bus_error_i,
          answered: answer_valid_i,
          answer_source: answer_valid_i ? source_t'(answer_id_i) : '0,
          word: word_i,
          pending: pending_i,
          failed: failed_i,
          answer_data: region_o.answer_data
      };
      if (answer_valid_i) region_o.answer_data <= answer_data_i;
      store_popped_q <= store_pop_i;
      overrun_o <= region_i.status.overrun;

      ended_o <= 1'b0;
      if (reporting_o) record_word_o <= record[record_index_i];
      if (reported_i) reporting_o <= 1'b0;
      if (region_i.status.record_valid) begin
        record[gathered_q] <= region_i.status.record_word;
        gathered_q <= gathered_q + 1'b1;
        if (gathered_q == '1) reporting_o <= 1'b1;
        if (32'(gathered_q) == RECORD_STATUS) begin
          ended_o <= 1'b1;
          ended_badly_o <= region_i.status.record_word[7:0] != '0;
          tag_o <= region_i.status.record_word[8+:$bits(tag_t)];
        end
      end

      if (request_pop_i) store_data_o <= lines[head_q];
      if (!request_valid_o || request_pop_i) begin
        request_valid_o <= pushed_q != fetched_q;
        if (pushed_q != fetched_q) begin
          request_o <= requests[fetched_q[IndexBits-1:0]];
          request_unordered_o <= unordered[fetched_q[IndexBits-1:0]];
          head_q <= fetched_q[IndexBits-1:0];
          fetched_q <= fetched_q + 1'b1;
        end
      end
      if (region_i.access_valid) begin
        requests[pushed_q[IndexBits-1:0]] <= '{
            kind: kind_of(region_i.access.is_atomic, region_i.access.is_write),
            op: atomic_op_e'(region_i.access.op),
            id: request_id_t'(region_i.source),
            word: region_i.access.address[2+:$clog2(LineWords)],
            line: region_i.access.address[31:LineShift],
            operand: region_i.access.operand,
            strobe_or_expected: region_i.access.strobe_or_expected
        };
        unordered[pushed_q[IndexBits-1:0]] <= region_i.access.unordered;
        lines[pushed_q[IndexBits-1:0]] <= region_i.store_data;
        pushed_q <= pushed_q + 1'b1;
      end
    end else if (rst_i) begin
      region_o <= '0;
    end

    // The region learns of a reset a cycle late, and what it sends meanwhile is void.
    reset_q <= rst_i;
    if (rst_i || reset_q) {overrun_o, ended_o, reporting_o, gathered_q, request_valid_o, pushed_q, fetched_q} <= '0;
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    if (present && !reset_q) begin
      automatic logic [IndexBits:0] queued = pushed_q - fetched_q;
      RegionKeepsToItsCredits : assert (region_i.access_valid -> 32'(queued) + 32'(request_valid_o) < AccessCredits);
      RecordWaitsForRoom : assert (region_i.status.record_valid -> !reporting_o);
      RecordHasNoGaps : assert (gathering_o -> region_i.status.record_valid);
    end
  end
`endif
endmodule
