// Tracks the lines that are on their way from memory, by a hash of their address. The first warp to miss a line
// asks for it and is handed the answer; others sleep until it is in the cache.
//
// When a whole warp misses one line, the kernel is probably streaming, so a line further on is asked for too.
module weft_miss_table
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Warps = 32,
    localparam type warp_t = logic [$clog2(Warps)-1:0]
) (
    input logic clk_i,
    input logic rst_i,

    // Stage 7. A read that bypasses the cache, or an atomic, is answered but not tracked.
    input  logic          asks_i,
    input  logic          cached_read_i,
    input  logic          writes_i,
    input  logic          one_line_i,
    input  warp_t         warp_i,
    input  line_address_t line_i,
    // In the next cycle: that read has joined another, and need not go to memory.
    output logic          joined_o,

    // Taken only in a cycle with no request in stage 7; it can then join another, as any read can.
    output logic          prefetch_o,
    output line_address_t prefetch_line_o,
    output request_id_t   prefetch_id_o,
    input  logic          prefetch_taken_i,

    input logic        answer_i,
    input request_id_t answer_id_i,
    input line_t       answer_data_i,

    output logic             fill_o,
    output logic             fill_current_o,
    output line_address_t    fill_line_o,
    output line_t            fill_data_o,
    output logic [Warps-1:0] wake_o,
    output logic [Warps-1:0] resume_o,

    input  logic  read_i,
    input  warp_t read_warp_i,
    output line_t read_data_o
);
  localparam int SlotBits = PrefetchIdBit;
  // For the warp that will take this one's place, and never out of the page, so that it cannot fault.
  localparam int PrefetchLines = Warps;
  localparam int PageLines = 4096 >> LineShift;

  typedef logic [SlotBits-1:0] slot_t;
  typedef logic [2**SlotBits-1:0] slot_set_t;

  // A line is outdated when a write to it follows the read: the answer still suits the warp that asked.
  slot_set_t pending_q, outdated_q;
  logic [Warps-1:0] sleepers[2**SlotBits];
  logic [$bits(line_address_t):0] asked[Warps];
  line_address_t prefetched[2**SlotBits];
  (* ram_style = "block", no_rw_check *) line_t answers[Warps];
  slot_t slot, fill_slot_q, prefetch_slot;

  assign slot = slot_of(line_i);
  assign prefetch_slot = slot_of(prefetch_line_o);
  assign fill_current_o = !outdated_q[fill_slot_q] && !(writes_i && slot == fill_slot_q);
  assign prefetch_id_o = request_id_t'({1'b1, prefetch_slot});

  function automatic slot_t slot_of(line_address_t line);
    return slot_t'(line ^ line >> SlotBits ^ in_segment(line) >> 2 * SlotBits);
  endfunction

  // Warps miss in bursts, which leave no free cycle until they end.
  logic planned_q;
  line_address_t planned_line_q;
  logic [$clog2(Warps):0] plans;

  weft_fifo #(
      .Width($bits(line_address_t)),
      .Depth(Warps)
  ) u_plans (
      .clk_i,
      .rst_i,
      .push_i(planned_q && !plans[$clog2(Warps)]),
      .data_i(planned_line_q),
      .pop_i(prefetch_taken_i),
      .valid_o(prefetch_o),
      .data_o(prefetch_line_o),
      .backlog_o(plans)
  );

  task automatic plan_prefetch();
    logic [$clog2(PageLines):0] ahead = {1'b0, line_i[$clog2(PageLines)-1:0]} + $bits(ahead)'(PrefetchLines);
    planned_q <= !ahead[$high(ahead)] && !is_private(line_i) && !is_program(line_i);
    planned_line_q <= {line_i[$high(line_i):$clog2(PageLines)], ahead[$high(ahead)-1:0]};
  endtask

  task automatic track(logic reads, slot_t read_slot, logic joins, logic [Warps-1:0] joiner);
    slot_set_t opened = slot_set_t'(reads && !joins) << read_slot;
    if (fill_o) wake_o <= sleepers[fill_slot_q] | (slot == fill_slot_q ? joiner : '0);
    if (cached_read_i && !joins && one_line_i) plan_prefetch();
    joined_o <= joins;
    pending_q <= pending_q & ~(slot_set_t'(fill_o) << fill_slot_q) | opened;
    outdated_q <= outdated_q & ~opened | slot_set_t'(writes_i) << slot;
  endtask

  task automatic take_answer();
    warp_t warp = warp_t'(answer_id_i);
    logic fills = 1'b1;
    line_address_t line = prefetched[slot_t'(answer_id_i)];
    if (!answer_id_i[PrefetchIdBit]) begin
      {fills, line} = asked[warp];
      resume_o <= Warps'(1) << warp;
    end
    fill_o <= fills;
    fill_line_o <= line;
    fill_slot_q <= slot_of(line);
    fill_data_o <= answer_data_i;
  endtask

  always_ff @(posedge clk_i) begin
    if (read_i) read_data_o <= answers[read_warp_i];

    wake_o <= '0;
    joined_o <= 1'b0;
    planned_q <= 1'b0;
    if (cached_read_i || prefetch_taken_i || writes_i || fill_o) begin
      automatic logic reads = cached_read_i || prefetch_taken_i;
      automatic slot_t read_slot = cached_read_i ? slot : prefetch_slot;
      automatic logic joins = reads && pending_q[read_slot];
      automatic logic [Warps-1:0] joiner = Warps'(joins && cached_read_i) << warp_i;
      track(reads, read_slot, joins, joiner);
      if (reads) sleepers[read_slot] <= joins ? sleepers[read_slot] | joiner : '0;
      if (prefetch_taken_i && !joins) prefetched[prefetch_slot] <= prefetch_line_o;
    end

    fill_o   <= 1'b0;
    resume_o <= '0;
    if (answer_i && answer_id_i != FetchId) take_answer();
    if (answer_i && !answer_id_i[PrefetchIdBit]) answers[warp_t'(answer_id_i)] <= answer_data_i;
    if (asks_i) asked[warp_i] <= {cached_read_i, line_i};

    if (rst_i) begin
      pending_q <= '0;
      // A sweep writes this to local memory.
      fill_data_o <= '0;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    OnlyPendingLinesAreFilled : assert (fill_o -> pending_q[fill_slot_q]);
    PrefetchTakesAFreeCycle : assert (prefetch_taken_i -> !asks_i && !writes_i);
  end
`endif
endmodule
