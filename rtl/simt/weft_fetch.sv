// The front of the pipeline: from a picked warp to its decoded instruction. It holds where each warp stands.
// The cycles that no picked warp needs, of the cache and of the pipeline, go to the warp that runs ahead.
module weft_fetch
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter int CacheBytes = 16384,
    parameter int Double = 1,
    parameter type instruction_t = logic,
    localparam type warp_t = logic [$clog2(Warps)-1:0],
    localparam type lanes_t = logic [Lanes-1:0]
) (
    input logic   clk_i,
    input logic   rst_i,
    input epoch_t epoch_i,

    input pc_t                      entry_i,
    input logic [PcBits:BankBits]   program_lines_i,
    input logic                     sweep_i,
    input logic [$clog2(CacheBytes/4)-1:0] sweep_index_i,

    input logic   launch_i,
    input warp_t  launch_warp_i,
    input lanes_t launch_lanes_i,

    input logic  picked_i,
    input warp_t warp_i,
    input logic  fresh_i,
    input logic  used_i,
    input logic  resumed_i,

    // A warp goes on from here. `lanes` are those of `active` that have yet to do the instruction.
    input logic   retire_i,
    input warp_t  retire_warp_i,
    input pc_t    retire_pc_i,
    input lanes_t retire_active_i,
    input lanes_t retire_lanes_i,
    input logic   retire_diverged_i,

    // For weft_run_ahead: its reads of the cache, and the instruction that it offers for a free slot.
    output logic         cache_free_o,
    input  logic         ahead_reads_i,
    input  pc_t          ahead_pc_i,
    output fetched_t     fetched_o,
    output word_t        fetched_immediate_o,
    output logic         slot_free_o,
    input  logic         offers_i,
    input  logic         issues_i,
    input  instruction_t offer_i,
    input  sources_t     offer_sources_i,
    input  word_t        offer_immediate_i,

    // An instruction that is not yet known to issue: enough to start reading operands.
    output logic       read_o,
    output warp_t      read_warp_o,
    output operation_t read_operation_o,
    output sources_t   read_sources_o,
    output word_t      read_immediate_o,
    output logic       read_resumed_o,
    // A cycle later.
    output instruction_t stage0_o,

    output logic                       awaited_o,
    output logic [Warps-1:0]           wake_o,
    output logic                       request_o,
    output logic [PcBits-BankBits-1:0] request_line_o,
    input  logic                       request_taken_i,
    input  logic                       answer_i,
    input  line_t                      answer_data_i
);
  typedef struct packed {
    logic diverged;
    lanes_t active, lanes;
    pc_t pc;
  } position_t;
  typedef struct packed {
    warp_t warp;
    logic deferrable, resumed;
    position_t position;
  } issue_t;

  logic [$bits(position_t)-1:0] positions[Warps];
  lanes_t first_lanes[Warps];
  logic valid1_q, valid2_q, missed_q;
  issue_t issue1_q, issue2_q;

  assign cache_free_o = !valid1_q;
  assign slot_free_o  = !valid2_q;

  always_comb begin
    read_o = valid2_q || offers_i;
    if (valid2_q) begin
      {read_warp_o, read_resumed_o} = {issue2_q.warp, issue2_q.resumed};
      read_operation_o = fetched_o.decoded.operation;
      read_sources_o = fetched_o.decoded.sources;
      read_immediate_o = fetched_immediate_o;
    end else begin
      read_warp_o = offer_i.warp;
      read_resumed_o = offer_i.resumed;
      read_operation_o = offer_i.operation;
      read_sources_o = offer_sources_i;
      read_immediate_o = offer_immediate_i;
    end
  end

  weft_instruction_cache #(
      .Warps(Warps),
      .Bytes(CacheBytes),
      .Double(Double)
  ) u_cache (
      .clk_i,
      .rst_i,
      .epoch_i,
      .program_lines_i,
      .sweep_i,
      .sweep_index_i,
      .read_i(valid1_q || ahead_reads_i),
      .read_pc_i(valid1_q ? issue1_q.position.pc : ahead_pc_i),
      .fetched_o,
      .immediate_o(fetched_immediate_o),
      .miss_i(missed_q),
      .miss_line_i(stage0_o.pc[PcBits-1:BankBits]),
      .miss_warp_i(stage0_o.warp),
      .awaited_o,
      .wake_o,
      .request_o,
      .request_line_o,
      .request_taken_i,
      .answer_i,
      .answer_data_i
  );

  // A miss leaves a gap in the pipeline, and its warp sleeps.
  task automatic issue_picked();
    operation_t operation = fetched_o.decoded.operation;
    if (issue2_q.position.active == '0) begin
      // A warp with no lanes only passes through weft_flow.
      operation = {KindAlu, AluPassB, register_t'(0)};
    end else if (!fetched_o.hit) begin
      operation = '0;
      if ({1'b0, issue2_q.position.pc[PcBits-1:BankBits]} < program_lines_i) missed_q <= 1'b1;
      else operation = {KindFault, funct_t'(FAULT_FETCH), register_t'(0)};
    end
    stage0_o <= {operation, issue2_q};
  endtask

  always_ff @(posedge clk_i) begin
    missed_q <= 1'b0;
    if (valid2_q) issue_picked();
    else stage0_o <= issues_i ? offer_i : '0;

    valid2_q <= valid1_q;
    issue2_q <= issue1_q;

    valid1_q <= picked_i;
    if (picked_i) begin
      automatic position_t position = positions[warp_i];
      if (fresh_i) position = {1'b0, first_lanes[warp_i], first_lanes[warp_i], used_i ? position.pc : entry_i};
      issue1_q <= {warp_i, 1'b0, resumed_i, position};
    end

    if (retire_i) positions[retire_warp_i] <= {retire_diverged_i, retire_active_i, retire_lanes_i, retire_pc_i};
    if (launch_i) first_lanes[launch_warp_i] <= launch_lanes_i;
  end
endmodule
