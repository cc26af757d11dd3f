// Of a request to global addresses, a SIMT unit's memory port lets exactly the bytes inside the window reach memory,
// each at its place. A write with a byte outside is a fault, unless the window is lenient. The solver chooses a
// request, a window and a byte of the line afresh in every cycle.
//
// parameters:
// mutant: weft_memory_port.sv s/line < line_of(window_i.limit)/line <= line_of(window_i.limit)/
// mutant: weft_memory_port.sv s/request8_q.word >= bank_of/request8_q.word > bank_of/
// mutant: weft_memory_port.sv s/!window_found_i || //
// mutant: weft_memory_port.sv s/(strays && !window_i.mapping.lenient)/1'b0/
// mutant: weft_pkg.sv s/page + window.mapping.offset/page/
module unit_bounds
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_simt_pkg::*;
  import bounds_pkg::*;
(
    input logic clk_i, rst_i, valid_i, withdrawn_i, prefetch_i, fetch_i, window_found_i,
    input kind_e kind_i,
    input word_t key_i, strobe_or_expected_i,
    input line_address_t prefetch_line_i,
    input buffer_t buffer_i,
    input logic [LineShift-1:0] byte_i
);
  // Its queue is never taken from, so it is reset before it can overflow.
  weft_memory_port #(.Lanes(2), .Warps(4)) dut (
      .clk_i, .rst_i, .valid_i, .withdrawn_i, .prefetch_i, .fetch_i, .window_found_i, .kind_i, .key_i,
      .strobe_or_expected_i, .prefetch_line_i, .window_i(window_for(buffer_i)),
      .layout_i('0), .funct_i('0), .pc_i('0), .warp_i('0), .lane_i('0), .store_lanes_i('0), .store_keys_i('0),
      .operand_i('0), .store_data_i('0), .fetch_line_i('0), .prefetch_id_i('0), .request_pop_i(1'b0),
      .store_pop_i(1'b0), .answer_i(1'b0), .written_i(1'b0), .acked_i(1'b0));

  // Whether a request reads or writes the chosen byte of its line.
  function automatic logic touches(request_t request);
    return request.kind == RequestAtomic ? request.word == byte_i[LineShift-1:2] : request.strobe_or_expected[byte_i];
  endfunction

  // What was asked in stage 8, and what is queued in stage 9.
  logic was_reset_q = 1'b0, found_q, judged_q;
  request_t asked_q, sent;
  buffer_t buffer_q;
  word_t address;

  assign sent = dut.request9_q;
  assign address = {asked_q.line, byte_i};

  always_ff @(posedge clk_i) begin
    {asked_q, buffer_q, found_q} <= {dut.request8_q, buffer_i, window_found_i};
    judged_q <= was_reset_q && !is_program(dut.request8_q.line) && !is_private(dut.request8_q.line);
    if (rst_i) was_reset_q <= 1'b1;
  end

  always_comb begin
    assume ((was_reset_q || rst_i) && is_well_formed(buffer_i));
    assume (rst_i || (dut.backlog < 32 && dut.unused_store_backlog < 32));
    if (was_reset_q && judged_q && dut.valid9_q) begin
      if (dut.push && touches(sent)) begin
        OnlyBytesInsideAreTouched : assert (found_q && holds(buffer_q, address) && touches(asked_q));
        BytesGoToTheirPlace : assert ({sent.line, byte_i} == place_of(buffer_q, address));
      end
      if (dut.push && touches(asked_q)) begin
        // An atomic's word must be inside as a whole.
        if (holds(buffer_q, asked_q.kind == RequestAtomic ? address | 3 : address))
          BytesInsideAreTouched : assert (touches(sent) && sent.kind == asked_q.kind);
        else StrayWriteIsAFault : assert (asked_q.kind == RequestRead || (buffer_q.mapping.lenient && dut.strays9_q));
      end
      if (found_q && holds(buffer_q, {asked_q.line, 5'd0}) && holds(buffer_q, {asked_q.line, 5'd31}))
        LineInsideIsNoFault : assert (dut.push);
      WriteIsCutAtTheLimit : cover (dut.push && sent.kind == RequestWrite && touches(asked_q) && !touches(sent));
      AtomicPasses : cover (dut.push && sent.kind == RequestAtomic);
    end
  end
endmodule
