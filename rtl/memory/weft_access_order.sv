// Tells the gateway what a request must wait for, so that it sees all earlier writes and atomics. AXI does not
// order a read after a write, and an atomic takes effect long after it has passed.
//
// Writes and atomics are numbered as they pass, and settle in the order of their numbers. Two tables keep the last number
// for each slot, which is a hash of the line. The atomics' table is also the directory of the atomic unit's lines.
module weft_access_order
  import weft_pkg::*;
  import weft_memory_pkg::*;
#(
    parameter int SlotBits = 8,
    parameter int SerialBits = 12,
    // The words that the atomic unit keeps of a line that it has fetched: an aligned group, around the atomic's own.
    parameter int FetchWords = LineWords,
    localparam type slot_t = logic [SlotBits-1:0],
    localparam type serial_t = logic [SerialBits-1:0]
) (
    input logic clk_i,
    input logic rst_i,
    // Memory may have changed by another way than the gateway.
    input logic forget_i,

    input  logic                         check_i,
    input  request_kind_e                kind_i,
    input  line_address_t                line_i,
    input  logic [$clog2(LineWords)-1:0] word_i,
    input  logic                         unordered_i,
    output logic                         takes_atomics_o,
    output logic                         atomics_settled_o,

    // From the next cycle on, of the request that was last checked.
    output logic  waits_o,
    output slot_t slot_o,
    output logic  fetches_o,  // it is an atomic whose word the atomic unit lacks
    output logic  is_first_o, // no atomic has worked on the word since it was fetched

    // Memory acknowledges a burst of plain writes.
    input logic       acked_i,
    input logic [3:0] acked_length_i,
    // The number of the oldest atomic that may not be in memory yet.
    input serial_t    oldest_atomic_i
);
  localparam int Slots = 2 ** SlotBits;
  localparam int TagBits = $bits(line_address_t) - SlotBits;
  localparam int HintBits = SlotBits;

  typedef logic [LineWords-1:0] words_t;

  typedef struct packed {
    logic shared;  // the slot has other lines' writes in flight too
    logic [HintBits-1:0] hint;  // tells most lines of one slot apart
    serial_t serial;
  } write_t;

  typedef struct packed {
    serial_t serial;
    words_t used;
    logic [TagBits-1:0] tag;
  } held_line_t;

  // A stale entry only delays a read. The first values are given, so that no count of cycles depends on chance.
  logic [$bits(write_t)-1:0] last_writes[Slots];
  initial for (int slot = 0; slot < Slots; slot++) last_writes[slot] = '0;
  logic [$bits(held_line_t)-1:0] held_lines[Slots];
  logic [Slots-1:0] holds_q;

  serial_t oldest_write_q, next_write_q, next_atomic_q, awaited_write_q, awaited_atomic_q;
  logic awaits_write_q, awaits_atomic_q, holds_any_q, forgets_q, numbers_run_out_q;

  assign waits_o = awaits_write_q || awaits_atomic_q;
  assign takes_atomics_o = !forgets_q && !numbers_run_out_q;
  assign atomics_settled_o = next_atomic_q == oldest_atomic_i;

  function automatic logic is_open(serial_t serial, serial_t oldest, serial_t next);
    return serial_t'(serial - oldest) < serial_t'(next - oldest);
  endfunction

  always_ff @(posedge clk_i) begin
    if (check_i) begin
      automatic slot_t slot = slot_t'(line_i ^ line_i >> SlotBits ^ line_i >> 2 * SlotBits);
      automatic logic [TagBits-1:0] tag = TagBits'(line_i >> SlotBits);
      automatic write_t last = last_writes[slot];
      automatic logic [HintBits-1:0] hint = HintBits'(tag ^ tag >> HintBits ^ tag >> 2 * HintBits);
      automatic logic is_written = is_open(last.serial, oldest_write_q, next_write_q);
      automatic logic reads = kind_i == RequestRead && !unordered_i;

      awaits_atomic_q <= 1'b0;
      if (kind_i == RequestAtomic || (holds_any_q && !unordered_i)) begin
        automatic held_line_t held = held_lines[slot];
        automatic logic is_atomic = kind_i == RequestAtomic, is_held = holds_q[slot] && held.tag == tag;
        automatic words_t used = is_held ? held.used : '0;
        automatic words_t group = words_t'(2 ** FetchWords - 1) << (32'(word_i) & -FetchWords);
        // An atomic waits for those of the line that it displaces, and any other request for those of its own.
        awaits_atomic_q <= holds_q[slot] && is_held != is_atomic && is_open(held.serial, oldest_atomic_i, next_atomic_q);
        awaited_atomic_q <= held.serial;
        fetches_o <= (used & group) == '0;
        is_first_o <= !used[word_i];
        slot_o <= slot;
        if (is_atomic) begin
          reads = (used & group) == '0;
          holds_q[slot] <= 1'b1;
          holds_any_q <= 1'b1;
          next_atomic_q <= next_atomic_q + 1'b1;
          held = '{serial: next_atomic_q, used: used | words_t'(1) << word_i, tag: tag};
        end else begin
          held.used = '0;
        end
        if (is_atomic || (is_held && kind_i == RequestWrite)) held_lines[slot] <= held;
      end

      awaits_write_q <= reads && is_written && (last.shared || last.hint == hint);
      awaited_write_q <= last.serial;
      if (kind_i == RequestWrite) begin
        last_writes[slot] <= {is_written && (last.shared || last.hint != hint), hint, next_write_q};
        next_write_q <= next_write_q + 1'b1;
      end
    end else if (waits_o) begin
      if (!is_open(awaited_write_q, oldest_write_q, next_write_q)) awaits_write_q <= 1'b0;
      if (!is_open(awaited_atomic_q, oldest_atomic_i, next_atomic_q)) awaits_atomic_q <= 1'b0;
    end

    if (acked_i) oldest_write_q <= oldest_write_q + serial_t'(acked_length_i) + 1'b1;

    if (holds_any_q) begin
      automatic serial_t open = next_atomic_q - oldest_atomic_i;
      numbers_run_out_q <= open >= serial_t'(2 ** (SerialBits - 1));
      if (forget_i) forgets_q <= 1'b1;
      if (forgets_q && atomics_settled_o) {holds_any_q, forgets_q} <= '0;
    end
    if (rst_i || (forgets_q && atomics_settled_o)) holds_q <= '0;

    if (rst_i) begin
      {awaits_write_q, awaits_atomic_q, holds_any_q, forgets_q, numbers_run_out_q} <= '0;
      // The table's first entries are then of a write that is past.
      {oldest_write_q, next_write_q} <= {2{serial_t'(1)}};
      next_atomic_q <= '0;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    AtomicWaitsToBeTaken : assert (check_i && kind_i == RequestAtomic -> takes_atomics_o);
    OnlyReadsAreUnordered : assert (check_i && unordered_i -> kind_i == RequestRead);
    OpenAtomicsHoldTheirLines : assert (holds_any_q || atomics_settled_o);
  end
`endif
endmodule
