// A unit's way to the gateway: turns keys into global addresses, holds them to the launch's windows, queues the
// requests in order, and knows when all have been answered.
//
//   7 find the window | 8 translate and check | 9 queue, or name the lane that strayed
module weft_memory_port
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    localparam type lanes_t = logic [Lanes-1:0],
    localparam type vector_t = logic [Lanes-1:0][31:0],
    localparam type warp_t = logic [$clog2(Warps)-1:0]
) (
    input logic clk_i,
    input logic rst_i,

    input layout_t layout_i,

    output logic     window_read_o,
    output segment_t window_segment_o,
    input  window_t  window_i,
    input  logic     window_found_i,

    // Stage 7. A store has several lanes, all in the line of `key_i`.
    input  logic                     valid_i,
    input  kind_e                    kind_i,
    input  funct_t                   funct_i,
    input  pc_t                      pc_i,
    input  warp_t                    warp_i,
    input  logic [$clog2(Lanes)-1:0] lane_i,
    input  word_t                    key_i,
    input  lanes_t                   store_lanes_i,
    input  vector_t                  store_keys_i,
    input  word_t                    operand_i,
    input  word_t                    strobe_or_expected_i,
    input  line_t                    store_data_i,
    output logic                     ready_o,
    // A cycle later.
    input  logic                     withdrawn_i,

    // These stand until the reset. The place is that of the fault, or else of the first stray write that was dropped.
    output fault_t        fault_o,
    output logic          strayed_o,
    output access_place_t place_o,

    input  logic                       fetch_i,
    input  logic [PcBits-BankBits-1:0] fetch_line_i,
    output logic                       fetch_taken_o,
    input  logic                       prefetch_i,
    input  line_address_t              prefetch_line_i,
    input  request_id_t                prefetch_id_i,
    output logic                       prefetch_taken_o,

    output logic     request_valid_o,
    output request_t request_o,
    input  logic     request_pop_i,
    output line_t    store_data_o,
    input  logic     store_pop_i,

    input logic answer_i,
    input logic written_i,
    input logic acked_i,

    output logic line_read_o,
    output logic line_written_o,
    output logic idle_o
);
  localparam int Depth = 64;
  // Room for what is between the look at ready_o and the queue.
  localparam int Slack = 5;

  logic valid8_q, valid9_q, strays9_q, partial9_q, stored_q;
  request_t request8_q, request9_q;
  access_place_t place8_q, place9_q;
  lanes_t lanes8_q, lanes9_q;
  vector_t keys8_q, keys9_q;
  logic [LineShift-1:0] tail9_q;  // the bytes of a partial line that are inside
  // It stops later requests too, as the store data behind it is out of step.
  fault_t fault9_q;
  logic [$clog2(Depth):0] backlog, unused_store_backlog;
  logic unused_store_valid, unused_entry;
  // Requests not yet answered or acknowledged. An atomic can be both, and its write is announced first.
  logic [9:0] open_q;

  assign unused_entry = ^{layout_i.private_words, layout_i.entry};

  logic push;
  assign push = valid9_q && fault9_q == NoFault;
  assign ready_o = backlog < $bits(backlog)'(Depth - Slack);
  assign fetch_taken_o = fetch_i && !valid_i && ready_o;
  assign prefetch_taken_o = prefetch_i && !fetch_i && !valid_i && ready_o;
  assign window_read_o = valid_i || prefetch_i;
  assign window_segment_o = valid_i ? key_i[31:SegmentShift] : prefetch_line_i[$high(prefetch_line_i)-:$bits(segment_t)];
  assign line_read_o = push && request9_q.kind == RequestRead && request9_q.id != FetchId;
  assign line_written_o = push && request9_q.kind != RequestRead;
  assign idle_o = open_q == '0 && !valid8_q && !valid9_q;

  task automatic take();
    logic reads = !valid_i || kind_i == KindLoad;
    valid8_q <= 1'b1;
    request8_q <= '{
        kind: reads ? RequestRead : kind_i == KindStore ? RequestWrite : RequestAtomic,
        op: atomic_op_e'(funct_i),
        id: valid_i ? request_id_t'(warp_i) : fetch_i ? FetchId : prefetch_id_i,
        word: bank_of(key_i),
        line: valid_i ? line_of(key_i) : fetch_i ? line_of(pc_address({fetch_line_i, bank_t'(0)})) : prefetch_line_i,
        operand: operand_i,
        strobe_or_expected: reads ? '1 : strobe_or_expected_i
    };
    place8_q <= {pc_i, 6'(warp_i), 4'(lane_i), key_i};
    lanes8_q <= store_lanes_i;
    if (!reads) keys8_q <= store_keys_i;
  endtask

  // The window comes late, out of block RAM, so each comparison is made on it directly, and all side by side.
  task automatic pass_through_window(output request_t request, output fault_t fault);
    line_address_t line = request8_q.line;
    logic reads = request8_q.kind == RequestRead, atomic = request8_q.kind == RequestAtomic;
    logic whole = line >= line_of(window_i.first) && line < line_of(window_i.limit);
    logic partial = line == line_of(window_i.limit) && window_i.limit[LineShift-1:0] != '0;
    strobe_t tail = first_bytes(window_i.limit[LineShift-1:0]);
    logic leaves_tail = atomic ? request8_q.word >= bank_of(window_i.limit) : (request8_q.strobe_or_expected & ~tail) != '0;
    logic strays = !reads && !whole && (!partial || leaves_tail);

    request = request8_q;
    request.line[$high(line)-:$bits(page_t)] = mapped_page(window_i, line[$high(line)-:$bits(page_t)], whole || partial);
    if (!whole && (!atomic || strays)) request.strobe_or_expected &= partial && !atomic ? tail : '0;
    // Its warp waits for an answer, which is then zero.
    if (atomic && strays) request.kind = RequestRead;
    fault = NoFault;
    if (!window_found_i || !is_near(window_i, {line, LineShift'(0)}) || (strays && !window_i.mapping.lenient))
      fault = fault_t'(reads ? FAULT_LOAD_ADDRESS : FAULT_STORE_ADDRESS);
    strays9_q <= strays;
    if (partial && window_found_i) begin
      lanes9_q <= lanes8_q;
      keys9_q <= keys8_q;
      tail9_q <= window_i.limit[LineShift-1:0];
    end
    partial9_q <= partial && window_found_i;
  endtask

  task automatic translate();
    request_t request = request8_q;
    fault_t fault = NoFault;
    line_address_t offset = request.line & line_of(32'h0fff_ffff);
    logic in_program = is_program(request.line);
    if (in_program || is_private(request.line)) begin
      if (in_program && (request.kind != RequestRead || offset >= line_address_t'(layout_i.program_lines)))
        fault = fault_t'(FAULT_CONSTANT_ADDRESS);
      request.line = offset + (in_program ? layout_i.program_line : layout_i.private_line);
    end else begin
      pass_through_window(request, fault);
    end
    valid9_q <= 1'b1;
    request9_q <= request;
    place9_q <= place8_q;
    fault9_q <= fault;
  endtask

  // Of a store that is partly inside its window, the first lane with a byte outside.
  task automatic locate();
    access_place_t place = place9_q;
    if (strays9_q && partial9_q && request9_q.kind == RequestWrite) begin
      for (int lane = Lanes - 1; lane >= 0; lane--) begin
        // A store's op is its funct3, whose low bits give its size.
        logic [LineShift-1:0] last_byte = keys9_q[lane][LineShift-1:0] | LineShift'(alignment_mask(KindStore, request9_q.op[1:0]));
        if (lanes9_q[lane] && last_byte >= tail9_q)
          {place.lane, place.address[LineShift-1:0]} = {4'(lane), keys9_q[lane][LineShift-1:0]};
      end
    end
    place_o <= place;
    fault_o <= fault9_q;
    strayed_o <= fault9_q == NoFault;
  endtask

  always_ff @(posedge clk_i) begin
    if (push || answer_i || written_i || acked_i)
      open_q <= open_q + 10'(push) + 10'(written_i && !stored_q) - 10'(answer_i) - 10'(acked_i);
    stored_q <= store_pop_i;

    if (valid9_q && (fault9_q != NoFault || (strays9_q && !strayed_o))) locate();
    valid9_q  <= 1'b0;
    strays9_q <= 1'b0;
    if (valid8_q && !withdrawn_i && fault9_q == NoFault) translate();
    valid8_q <= 1'b0;
    if (valid_i || fetch_taken_o || prefetch_taken_o) take();

    if (rst_i) begin
      {valid8_q, valid9_q, strayed_o} <= '0;
      {fault9_q, fault_o} <= {2{NoFault}};
      open_q <= '0;
    end
  end

  weft_fifo #(
      .Width($bits(request_t)),
      .Depth(Depth)
  ) u_requests (
      .clk_i,
      .rst_i,
      .push_i(push),
      .data_i(request9_q),
      .pop_i(request_pop_i),
      .valid_o(request_valid_o),
      .data_o(request_o),
      .backlog_o(backlog)
  );

  weft_fifo #(
      .Width($bits(line_t)),
      .Depth(Depth)
  ) u_store_data (
      .clk_i,
      .rst_i,
      .push_i(valid_i && kind_i == KindStore && fault9_q == NoFault),
      .data_i(store_data_i),
      .pop_i(store_pop_i),
      .valid_o(unused_store_valid),
      .data_o(store_data_o),
      .backlog_o(unused_store_backlog)
  );

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    AnswersAreForOpenRequests : assert (32'(answer_i) + 32'(acked_i) <= 32'(open_q));
    IdlePortAsksNothing : assert (idle_o -> !request_valid_o);
  end
`endif
endmodule
