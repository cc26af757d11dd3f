// A unit's whole memory side: from the lanes' addresses in stage 2 to loaded words in stage 7, and to the gateway.
module weft_memory_stages
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter int LocalBytes = 32768,
    parameter int CacheBytes = 32768,
    parameter int SweepBits = 12,
    parameter type instruction_t = logic,
    localparam type lane_t = logic [$clog2(Lanes)-1:0],
    localparam type lanes_t = logic [Lanes-1:0],
    localparam type vector_t = logic [Lanes-1:0][31:0],
    localparam type local_rows_t = logic [$clog2(LocalBytes)-LineShift:0]
) (
    input logic clk_i,
    input logic rst_i,

    // For the misses, the windows and the port. What the gateway sends them needs no stir.
    input  logic clk_memory_i,
    output logic stirs_memory_o,

    input epoch_t                   epoch_i,
    input logic                     sweep_i,
    input logic [SweepBits-1:0]     sweep_index_i,
    input layout_t                  layout_i,
    input local_rows_t              local_rows_i,
    input logic                     launch_i,
    input logic [$clog2(Warps)-1:0] launch_warp_i,
    input local_rows_t              launch_row_i,

    // The launch's windows, as its packet brings them.
    input  logic  window_ends_i,
    input  word_t window_first_i,
    input  word_t window_limit_i,
    input  word_t window_mapping_i,
    output logic  entering_window_o,

    input instruction_t stage1_i,
    input instruction_t stage2_i,
    input vector_t      address2_i,
    input instruction_t stage3_i,
    input instruction_t stage4_i,
    input instruction_t stage5_i,
    input vector_t      operand5_i,
    input word_t        expected5_i,
    input instruction_t stage6_i,
    input instruction_t stage7_i,

    output vector_t          loaded7_o,
    output lanes_t           remaining7_o,
    output fault_t           fault7_o,
    output logic             request7_o,
    output logic             sleeps7_o,  // until wake_o or resume_o
    output lane_t            lane7_o,
    output word_t            key7_o,
    output fault_t           address_fault_o,
    output logic             strayed_o,
    output access_place_t    address_place_o,
    output logic [Warps-1:0] wake_o,
    output logic [Warps-1:0] resume_o,
    output logic             line_read_o,
    output logic             line_written_o,
    output logic             idle_o,

    input  logic                       fetch_i,
    input  logic [PcBits-BankBits-1:0] fetch_line_i,
    output logic                       fetch_taken_o,

    output logic        request_valid_o,
    output request_t    request_o,
    input  logic        request_pop_i,
    output line_t       store_data_o,
    input  logic        store_pop_i,
    input  logic        answer_valid_i,
    input  request_id_t answer_id_i,
    input  line_t       answer_data_i,
    input  logic        written_i,
    input  logic        acked_i
);
  line_t bank_lines4, answer5, store_data7, fill_data;
  vector_t keys5, keys7;
  lanes_t served5, refused5;
  lane_t leader5;
  word_t leader_key5, operand7, strobe_or_expected7;
  bank_set_t in_leader_line5;
  logic one_line7, port_ready, joined, fill, fill_current, prefetch, prefetch_taken;
  request_id_t prefetch_id;
  line_address_t fill_line, prefetch_line;
  logic window_read, window_found;
  segment_t window_segment;
  window_t window;

  // Each stage uses a few fields of its instruction, and each memory a few bits of the sweep's index.
  logic unused_fields;
  assign unused_fields = ^{sweep_index_i, stage1_i, stage2_i, stage3_i, stage4_i, stage5_i, stage6_i, stage7_i};

  assign sleeps7_o = request7_o && stage7_i.operation.kind != KindStore;
  assign stirs_memory_o = rst_i || request7_o || fetch_i || prefetch || stage4_i.resumed || window_ends_i || entering_window_o;

  weft_coalescer #(
      .Lanes(Lanes),
      .Warps(Warps),
      .LocalBytes(LocalBytes)
  ) u_coalescer (
      .clk_i,
      .local_rows_i,
      .private_words_i(layout_i.private_words),
      .launch_i,
      .launch_warp_i,
      .launch_row_i,
      .kind1_i(stage1_i.operation.kind),
      .warp1_i(stage1_i.warp),
      .kind2_i(stage2_i.operation.kind),
      .size2_i(stage2_i.operation.funct[1:0]),
      .warp2_i(stage2_i.warp),
      .lanes2_i(stage2_i.lanes),
      .address2_i,
      .kind3_i(stage3_i.operation.kind),
      .lanes3_i(stage3_i.lanes),
      .kind4_i(stage4_i.operation.kind),
      .lanes4_i(stage4_i.lanes),
      .bank_lines4_o(bank_lines4),
      .keys5_o(keys5),
      .served5_o(served5),
      .refused5_o(refused5),
      .leader5_o(leader5),
      .leader_key5_o(leader_key5),
      .in_leader_line5_o(in_leader_line5)
  );

  weft_load_store #(
      .Lanes(Lanes),
      .LocalBytes(LocalBytes),
      .CacheBytes(CacheBytes)
  ) u_load_store (
      .clk_i,
      .epoch_i,
      .sweep_i,
      .sweep_index_i(sweep_index_i[$clog2(LocalBytes+CacheBytes)-LineShift-1:0]),
      .fill_i(fill),
      .fill_current_i(fill_current),
      .fill_line_i(fill_line),
      .fill_data_i(fill_data),
      .kind4_i(stage4_i.operation.kind),
      .bank_lines4_i(bank_lines4),
      .kind5_i(stage5_i.operation.kind),
      .funct5_i(stage5_i.operation.funct),
      .keys5_i(keys5),
      .served5_i(served5),
      .refused5_i(refused5),
      .leader5_i(leader5),
      .leader_key5_i(leader_key5),
      .in_leader_line5_i(in_leader_line5),
      .operand5_i,
      .expected5_i,
      .resumed5_i(stage5_i.resumed),
      .answer5_i(answer5),
      .kind6_i(stage6_i.operation.kind),
      .funct6_i(stage6_i.operation.funct),
      .lanes6_i(stage6_i.lanes),
      .resumed6_i(stage6_i.resumed),
      .port_ready_i(port_ready),
      .result7_o(loaded7_o),
      .remaining7_o,
      .fault7_o,
      .lane7_o,
      .key7_o,
      .keys7_o(keys7),
      .request7_o,
      .one_line7_o(one_line7),
      .operand7_o(operand7),
      .strobe_or_expected7_o(strobe_or_expected7),
      .store_data7_o(store_data7)
  );

  weft_miss_table #(
      .Warps(Warps)
  ) u_misses (
      .clk_i(clk_memory_i),
      .rst_i,
      .asks_i(request7_o && stage7_i.operation.kind != KindStore),
      .cached_read_i(request7_o && stage7_i.operation.kind == KindLoad && !stage7_i.operation.funct[FunctVolatile]),
      .writes_i(request7_o && stage7_i.operation.kind != KindLoad),
      .one_line_i(one_line7),
      .warp_i(stage7_i.warp),
      .line_i(line_of(key7_o)),
      .joined_o(joined),
      .prefetch_o(prefetch),
      .prefetch_line_o(prefetch_line),
      .prefetch_id_o(prefetch_id),
      .prefetch_taken_i(prefetch_taken),
      .answer_i(answer_valid_i),
      .answer_id_i,
      .answer_data_i,
      .fill_o(fill),
      .fill_current_o(fill_current),
      .fill_line_o(fill_line),
      .fill_data_o(fill_data),
      .wake_o,
      .resume_o,
      .read_i(stage4_i.resumed),
      .read_warp_i(stage4_i.warp),
      .read_data_o(answer5)
  );

  weft_window_table u_windows (
      .clk_i(clk_memory_i),
      .rst_i,
      .epoch_i,
      .sweep_i,
      .sweep_index_i(segment_t'(sweep_index_i)),
      .enter_i(window_ends_i),
      .first_i(window_first_i),
      .limit_i(window_limit_i),
      .mapping_i(window_mapping_i),
      .busy_o(entering_window_o),
      .read_i(window_read),
      .segment_i(window_segment),
      .window_o(window),
      .found_o(window_found)
  );

  weft_memory_port #(
      .Lanes(Lanes),
      .Warps(Warps)
  ) u_port (
      .clk_i(clk_memory_i),
      .rst_i,
      .layout_i,
      .window_read_o(window_read),
      .window_segment_o(window_segment),
      .window_i(window),
      .window_found_i(window_found),
      .valid_i(request7_o),
      .kind_i(stage7_i.operation.kind),
      .funct_i(stage7_i.operation.funct),
      .pc_i(stage7_i.pc),
      .warp_i(stage7_i.warp),
      .lane_i(lane7_o),
      .key_i(key7_o),
      .store_lanes_i(stage7_i.lanes & ~remaining7_o),
      .store_keys_i(keys7),
      .operand_i(operand7),
      .strobe_or_expected_i(strobe_or_expected7),
      .store_data_i(store_data7),
      .ready_o(port_ready),
      .withdrawn_i(joined),
      .fault_o(address_fault_o),
      .strayed_o,
      .place_o(address_place_o),
      .fetch_i,
      .fetch_line_i,
      .fetch_taken_o,
      .prefetch_i(prefetch),
      .prefetch_line_i(prefetch_line),
      .prefetch_id_i(prefetch_id),
      .prefetch_taken_o(prefetch_taken),
      .request_valid_o,
      .request_o,
      .request_pop_i,
      .store_data_o,
      .store_pop_i,
      .answer_i(answer_valid_i),
      .written_i,
      .acked_i,
      .line_read_o,
      .line_written_o,
      .idle_o
  );

`ifdef WEFT_ASSERT
  line_t bank_lines5_q;
  always_ff @(posedge clk_i) bank_lines5_q <= bank_lines4;

  always_ff @(posedge clk_i) if (!rst_i) begin
    if (is_memory(stage5_i.operation.kind) && refused5 == '0) begin
      LeaderIsServed : assert (served5[leader5]);
      ServedLanesAreAsking : assert ((served5 & ~stage5_i.lanes) == '0);
      AtomicServesOneLane : assert (stage5_i.operation.kind == KindAtomic -> $onehot(served5));
      for (int lane = 0; lane < Lanes; lane++) begin
        if (served5[lane]) begin
          automatic line_address_t line = line_of(keys5[lane]);
          BankHasReadTheServedLine : assert (line_of(bank_lines5_q[bank_of(keys5[lane])]) == line);
          StoreToMemoryIsOneLine :
          assert (stage5_i.operation.kind == KindStore && !is_local(line) -> line == line_of(leader_key5));
        end
      end
    end
    LocalAccessStaysInTheUnit : assert (request7_o -> !is_local(line_of(key7_o)));
    FaultAsksNothingOfMemory : assert (fault7_o != NoFault -> !request7_o);
  end
`endif
endmodule
