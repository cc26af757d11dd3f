// Queues the passes that ask something of global memory, and takes them apart in order: a request a cycle, for each
// line of a load or a store, each word of a direct read, and each lane of an atomic. A load's prefetches follow it.
//
// It never refuses a pass. When it is crowded, a warp that adds one sleeps until that has left, and there is room for
// every warp to do so. Stores and far prefetches wait for company, so that memory gets its work in batches and the
// simulator can leave it asleep between them.
module weft_access_queue
  import weft_pkg::*;
  import weft_simt_pkg::*;
  import weft_access_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter int Depth = 64,
    parameter type instruction_t = logic,
    parameter type details_t = logic,
    localparam type vector_t = logic [Lanes-1:0][31:0]
) (
    input logic clk_i,
    input logic rst_i,

    // This side follows the pipeline's clock.
    input  logic         clk_unit_i,
    input  instruction_t stage7_i,
    input  plan_t        plan_i,
    input  vector_t      keys_i,
    input  stamp_t       stamp_i,
    input  logic         sleeps_i,
    input  logic         resumes_i,
    input  logic         cached_i,
    input  vector_t      values_i,
    input  word_t        expected_i,
    output logic         crowded_o,
    input  logic         hurry_i,
    output logic         waiting_o,   // some pass waits for company
    output logic         released_o,  // some have just ceased to

    // Lines of instructions go first.
    input  logic                       fetch_i,
    input  logic [PcBits-BankBits-1:0] fetch_line_i,
    output logic                       fetch_taken_o,

    input  logic                  advance_i,
    output item_t                 item_o,
    output logic [Lanes-1:0][7:0] offsets_o,  // in its line, of each lane of a store
    // The rest of each pass is read in its turn, when it is needed.
    input  logic                  read_details_i,
    output details_t              details_o,

    input  logic prefetched_i,  // a prefetch has gone to memory
    output logic busy_o
);
  localparam int IndexBits = $clog2(Depth);
  // Passes that come before crowded_o shows.
  localparam int Slack = 4;
  localparam int RunLines = 4;
  // Twice the lines that all the warps cover together, which leaves a prefetch time to wait for a batch.
  localparam int FarLines = larger(2 * Warps * Lanes / LineWords, RunLines);
  localparam int Batch = FarLines < 2 * Warps ? FarLines * 3 / 4 : Warps * 3 / 2;

  typedef logic [$clog2(Lanes)-1:0] lane_t;
  typedef logic [Lanes-1:0] lanes_t;
  typedef logic [IndexBits:0] position_t;
  typedef struct packed {
    plan_t plan;
    vector_t keys;
  } head_t;

  (* no_rw_check *) logic [$bits(head_t)-1:0] heads[Depth];
  (* no_rw_check *) logic [$bits(details_t)-1:0] details[Depth];
  position_t write_q, due_q, read_q, freed_q;

  logic valid_q, first_q, demanded_q;
  head_t head_q;
  lanes_t sent_q;
  logic [$clog2(RunLines)-1:0] prefetches_q;
  // Rises with each prefetch, and falls by two when one is used. While it is high, one miss in sixteen tries again.
  logic [7:0] waste_q;

  logic unused_fields;
  assign unused_fields = ^stage7_i;

  assign fetch_taken_o = fetch_i && advance_i;
  assign busy_o = read_q != freed_q || valid_q || item_o.kind != AccessNone;

  function automatic lanes_t companions(lane_t leader, word_t key);
    word_t mask = head_q.plan.kind == AccessDirect ? '1 << 2 : '1 << LineShift;
    lanes_t lanes = lanes_t'(1) << leader;
    if (head_q.plan.kind != AccessAtomic)
      for (int lane = 1; lane < Lanes; lane++) lanes |= lanes_t'(((head_q.keys[lane] ^ key) & mask) == '0) << lane;
    return lanes;
  endfunction

  task automatic walk(output logic finishes, output logic declines);
    plan_t plan = head_q.plan;
    lanes_t left = lanes_t'(plan.lanes) & ~sent_q, lanes = left;
    lane_t leader = lane_t'(lowest_bit(16'(left)));
    word_t key = head_q.keys[leader];
    if (is_narrow(Lanes)) key[31:3] = head_q.keys[0][31:3];
    declines = 1'b0;
    if (demanded_q || plan.kind == AccessPrefetch) begin
      word_t address = head_q.keys[0];
      address[SegmentShift-1:LineShift] += plan.ahead == AheadFar ? skew_mask_t'(FarLines) : skew_mask_t'(prefetches_q) + 1'b1;
      item_o <= '{first: first_q, last: 1'b0, lane: '0, lanes: 16'd1, kind: AccessPrefetch, address: address};
      prefetches_q <= prefetches_q + 1'b1;
      finishes = plan.ahead != AheadRun || prefetches_q == '1;
    end else begin
      if (!is_narrow(Lanes) && !plan.together) lanes &= companions(leader, key);
      item_o <= '{first: first_q, last: lanes == left, lane: 4'(leader), lanes: 16'(lanes), kind: plan.kind, address: key};
      sent_q <= sent_q | lanes;
      demanded_q <= lanes == left;
      declines = plan.ahead != AheadNone && waste_q[7] && waste_q[3:0] != '0;
      finishes = lanes == left && (plan.ahead == AheadNone || declines);
      if (first_q && plan.kind == AccessStore)
        for (int lane = 0; lane < Lanes; lane++) offsets_o[lane] <= 8'(head_q.keys[lane][LineShift-1:0]);
    end
    first_q <= 1'b0;
  endtask

  always_ff @(posedge clk_i) begin
    if (busy_o || released_o || fetch_i || prefetched_i) begin
      automatic logic finishes = !valid_q, declines = 1'b0, used = 1'b0;
      if (advance_i) begin
        item_o.kind <= AccessNone;
        if (fetch_i) begin
          item_o <= '{lanes: 16'd1, kind: AccessFetch, address: pc_address({fetch_line_i, bank_t'(0)}), default: '0};
        end else if (valid_q) begin
          used = first_q && head_q.plan.kind == AccessPrefetch;
          walk(finishes, declines);
        end
      end

      if (used) waste_q <= waste_q > 8'd1 ? waste_q - 8'd2 : '0;
      else if (prefetched_i || declines) waste_q <= waste_q[7] ? {4'b1000, waste_q[3:0] + 1'b1} : waste_q + 1'b1;

      if (finishes) begin
        valid_q <= read_q != due_q;
        if (read_q != due_q) begin
          head_q <= heads[read_q[IndexBits-1:0]];
          read_q <= read_q + 1'b1;
        end
        first_q <= 1'b1;
        demanded_q <= 1'b0;
        sent_q <= '0;
        prefetches_q <= '0;
      end
      if (read_details_i) begin
        details_o <= details[freed_q[IndexBits-1:0]];
        freed_q <= freed_q + 1'b1;
      end
    end

    if (rst_i) begin
      {read_q, freed_q} <= '0;
      {valid_q, waste_q} <= '0;
      item_o.kind <= AccessNone;
    end
  end

  always_ff @(posedge clk_unit_i) begin
    released_o <= 1'b0;
    if (plan_i.kind != AccessNone || crowded_o || hurry_i) begin
      automatic logic pushes = plan_i.kind != AccessNone;
      automatic logic patient = plan_i.kind == AccessStore ? !sleeps_i
          : plan_i.kind == AccessPrefetch && plan_i.ahead == AheadFar;
      automatic logic releases = !patient || crowded_o || hurry_i || write_q - due_q >= position_t'(Batch);
      automatic position_t next = write_q + position_t'(pushes);
      if (pushes) begin
        automatic origin_t origin = '{
            stamp: stamp_i,
            sleeps: sleeps_i,
            resumes: resumes_i,
            cached: cached_i,
            funct: stage7_i.operation.funct,
            warp: 6'(stage7_i.warp),
            pc: stage7_i.pc
        };
        heads[write_q[IndexBits-1:0]] <= {plan_i, keys_i};
        details[write_q[IndexBits-1:0]] <= {origin, expected_i, values_i};
      end
      crowded_o <= write_q - freed_q >= position_t'(Depth - Warps - Slack);
      if (releases) due_q <= next;
      released_o <= releases && next != due_q;
      waiting_o <= !releases;
      write_q <= next;
    end
    if (rst_i) {write_q, due_q, crowded_o, waiting_o, released_o} <= '0;
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_unit_i) if (!rst_i) begin
    QueueHasRoom : assert (plan_i.kind != AccessNone -> position_t'(write_q - freed_q) < position_t'(Depth));
    DetailsFollowTheirPass : assert (read_details_i -> freed_q != read_q);
  end
`endif
endmodule
