// Takes the host's words, checks that they form packets, and steers each packet into its engine's queue.
// It keeps the tags' state, by which packets wait for each other. The last engine is the region, with all its slots.
module weft_command_fifo
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_region_pkg::*;
#(
    parameter int Engines = 3
) (
    input logic clk_i,
    input logic rst_i,

    input logic  write_i,
    input word_t word_i,

    input  logic [Engines-1:0] full_i,
    output logic [Engines-1:0] push_o,
    output word_t              word_o,
    input  slot_count_t        slots_i,
    output slot_t              slot_o,
    input  logic               slot_overrun_i,

    input  logic [Engines-1:0] ended_i,
    input  logic [Engines-1:0] ended_badly_i,
    input  tag_t               ended_tag_i  [Engines],
    output tag_set_t           pending_o,
    output tag_set_t           failed_o,

    // The last word of the packet with this tag has been taken.
    output logic   accepted_o,
    output tag_t   tag_o,
    // After a fault every word is dropped, as the packets' boundaries are lost.
    output fault_t fault_o
);
  typedef logic [$bits(body_index_t):0] position_t;

  position_t position_q, last_position_q;
  logic [Engines-1:0] engine_q;

  function automatic logic is_for_slot(logic [HEADER_OP-HEADER_ENGINE-1:0] engine);
    return 32'(engine) >= ENGINE_SLOT && 32'(engine) < ENGINE_SLOT + 32'(slots_i);
  endfunction

  function automatic logic is_for_registers(logic [HEADER_OP-HEADER_ENGINE-1:0] engine);
    return 32'(engine) == ENGINE_REGISTERS && slots_i != '0;
  endfunction

  function automatic logic well_formed(header_t header);
    int unsigned length = 32'(header.length);
    logic to_dma = 32'(header.engine) == ENGINE_DMA;
    logic to_slot = is_for_slot(header.engine);
    logic to_unit = !to_dma && 32'(header.engine) < Engines - 1;
    if (32'(header.mark) != MARK_PACKET || pending_o[header.tag]) return 1'b0;
    case (32'(header.op))
      OP_NOP: return (to_dma || to_unit || to_slot) && length == 0;
      OP_COPY: return to_dma && length == DMA_WORDS;
      OP_FILL: return to_dma && length == DMA_WORDS + LIMIT_PATTERN_WORDS;
      OP_LAUNCH:
      return to_unit && length >= LAUNCH_WORDS + PARAM_ARGUMENTS
          && length <= LAUNCH_WORDS + LIMIT_PARAMETER_WORDS + LIMIT_WINDOWS * WINDOW_WORDS;
      OP_CALL, OP_LEND: return to_slot && length >= CALL_WORDS;
      OP_ACCESS: return is_for_registers(header.engine) && length >= ACCESS_WORDS;
      default: return 1'b0;
    endcase
  endfunction

  always_ff @(posedge clk_i) begin
    push_o <= '0;
    accepted_o <= 1'b0;
    if (write_i || ended_i != '0) begin
      automatic tag_set_t opened = '0, ended = '0, ended_badly = '0;

      if (write_i && fault_o == NoFault) begin
        automatic header_t header = word_i;
        automatic logic is_header = 32'(position_q) == PACKET_HEADER;
        automatic logic is_wait = 32'(position_q) == PACKET_AFTER || 32'(position_q) == PACKET_NEEDS;
        automatic logic is_last = !is_header && position_q == last_position_q;
        automatic logic [Engines-1:0] engine = !is_header ? engine_q
            : is_for_slot(header.engine) || is_for_registers(header.engine) ? Engines'(1) << Engines - 1
            : Engines'(1) << header.engine;
        if (is_header ? !well_formed(header) : is_wait && word_i[tag_o]) begin
          fault_o <= fault_t'(FAULT_BAD_PACKET);
        end else if ((full_i & engine) != '0) begin
          fault_o <= fault_t'(FAULT_OVERRUN);
        end else begin
          push_o <= engine;
          accepted_o <= is_last;
          if (is_header) opened[header.tag] = 1'b1;
        end
        word_o <= word_i;
        engine_q <= engine;
        position_q <= is_last ? '0 : position_q + 1'b1;
        if (is_header) begin
          tag_o <= header.tag;
          slot_o <= slot_t'(32'(header.engine) - ENGINE_SLOT);
          last_position_q <= position_t'(header.length) + position_t'(PACKET_BODY - 1);
        end
      end

      for (int engine = 0; engine < Engines; engine++) begin
        ended |= tag_set_t'(ended_i[engine]) << ended_tag_i[engine];
        ended_badly |= tag_set_t'(ended_i[engine] && ended_badly_i[engine]) << ended_tag_i[engine];
      end
      pending_o <= pending_o & ~ended | opened;
      failed_o  <= failed_o & ~opened | ended_badly;
    end

    if (slot_overrun_i) fault_o <= fault_t'(FAULT_OVERRUN);

    if (rst_i) begin
      position_q <= '0;
      pending_o <= '0;
      failed_o <= '0;
      fault_o <= NoFault;
      push_o <= '0;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    WordGoesToOneEngine : assert ($onehot0(push_o));
    PendingTagHasNotFailed : assert ((pending_o & failed_o) == '0);
    for (int engine = 0; engine < Engines; engine++)
      OnlyPendingTagsEnd : assert (ended_i[engine] -> pending_o[ended_tag_i[engine]]);
  end
`endif
endmodule
