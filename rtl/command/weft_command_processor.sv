// From the host's words to completion records: the FIFO, a sequencer for each engine, and the ring's writer.
module weft_command_processor
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_region_pkg::*;
#(
    parameter int Engines = 2
) (
    input logic         clk_i,
    input logic         rst_i,
    input logic         abort_i,
    input cycle_t       cycle_i,
    input logic [63:12] ring_page_i,

    input  logic     write_i,
    input  word_t    word_i,
    output fault_t   fifo_fault_o,
    output tag_set_t pending_o,
    output word_t    completed_o,
    output logic     recording_o,
    output logic     ring_error_o,

    input  logic [Engines-1:0] engine_ready_i,
    output body_t              body_o        [Engines],
    output logic [Engines-1:0] start_o,
    output logic [Engines-1:0] running_o,
    input  logic [Engines-1:0] done_i,
    input  fault_t             fault_i       [Engines],
    output record_index_t      record_index_o,
    input  word_t              detail_i      [Engines],

    // The slots' sequencers are in the region.
    input  slot_count_t slots_i,
    input  logic        region_overrun_i,
    output logic        region_push_o,
    output slot_t       region_slot_o,
    output word_t       word_o,
    output tag_set_t    failed_o,
    input  logic        region_ended_i,
    input  logic        region_ended_badly_i,
    input  tag_t        region_tag_i,
    input  logic        region_reporting_i,
    input  word_t       region_record_word_i,
    output logic        region_reported_o,

    weft_bus_if.client host
);
  localparam int Region = Engines;

  logic [Region:0] full, push, ended, ended_badly, reporting, reported;
  word_t record_word[Region+1];
  tag_t tag[Region+1];
  logic accepted;
  tag_t accepted_tag;

  assign full[Region] = 1'b0;
  assign ended[Region] = region_ended_i;
  assign ended_badly[Region] = region_ended_badly_i;
  assign tag[Region] = region_tag_i;
  assign reporting[Region] = region_reporting_i;
  assign record_word[Region] = region_record_word_i;
  assign region_push_o = push[Region];
  assign region_reported_o = reported[Region];

  weft_command_fifo #(
      .Engines(Region + 1)
  ) u_fifo (
      .clk_i,
      .rst_i,
      .write_i,
      .word_i,
      .full_i(full),
      .push_o(push),
      .word_o,
      .slots_i,
      .slot_o(region_slot_o),
      .slot_overrun_i(region_overrun_i),
      .ended_i(ended),
      .ended_badly_i(ended_badly),
      .ended_tag_i(tag),
      .pending_o,
      .failed_o,
      .accepted_o(accepted),
      .tag_o(accepted_tag),
      .fault_o(fifo_fault_o)
  );

  for (genvar engine = 0; engine < Engines; engine++) begin : gen_engine
    logic unused_more;
    op_t  unused_op;

    weft_sequencer #(
        .QueueWords(engine == ENGINE_DMA ? LIMIT_DMA_QUEUE_WORDS : QueueWords)
    ) u_sequencer (
        .clk_i,
        .rst_i,
        .abort_i,
        .cycle_i,
        .push_i(push[engine]),
        .word_i(word_o),
        .full_o(full[engine]),
        .has_more_o(unused_more),
        .op_o(unused_op),
        .pending_i(pending_o),
        .failed_i(failed_o),
        .ended_o(ended[engine]),
        .ended_badly_o(ended_badly[engine]),
        .tag_o(tag[engine]),
        .engine_ready_i(engine_ready_i[engine]),
        .body_o(body_o[engine]),
        .start_o(start_o[engine]),
        .running_o(running_o[engine]),
        .done_i(done_i[engine]),
        .fault_i(fault_i[engine]),
        .reporting_o(reporting[engine]),
        .record_index_i(record_index_o),
        .detail_i(detail_i[engine]),
        .record_word_o(record_word[engine]),
        .reported_i(reported[engine])
    );
  end

  weft_completion_writer #(
      .Engines(Region + 1)
  ) u_completions (
      .clk_i,
      .rst_i,
      .abort_i,
      .cycle_i,
      .ring_page_i,
      .accepted_i(accepted),
      .accepted_tag_i(accepted_tag),
      .reporting_i(reporting),
      .tag_i(tag),
      .index_o(record_index_o),
      .word_i(record_word),
      .reported_o(reported),
      .completed_o,
      .busy_o(recording_o),
      .error_o(ring_error_o),
      .host
  );
endmodule
