// The front of the pipeline: from a picked warp to its decoded instruction. It holds where each warp stands.
module weft_fetch
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter int CacheBytes = 16384,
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

    // What the cache gave, not yet known to be a hit: enough to start reading operands.
    output logic       read_o,
    output warp_t      read_warp_o,
    output operation_t read_operation_o,
    output sources_t   read_sources_o,
    output word_t      read_immediate_o,
    output logic       read_resumed_o,
    // A cycle later.
    output instruction_t stage0_o,

    output logic                       busy_o,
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
    logic resumed;
    position_t position;
  } issue_t;

  position_t positions[Warps];
  lanes_t first_lanes[Warps];
  logic valid1_q;
  issue_t issue1_q, issue2_q, issue3_q;
  operation_t operation3_q;
  logic hit, missed3_q, usable3_q;

  // A miss leaves a gap in the pipeline, and its warp sleeps.
  assign stage0_o = usable3_q ? {operation3_q, issue3_q.warp, 1'b0, issue3_q.resumed, issue3_q.position} : '0;
  assign read_warp_o = issue2_q.warp;
  assign read_resumed_o = issue2_q.resumed;

  weft_instruction_cache #(
      .Warps(Warps),
      .Bytes(CacheBytes)
  ) u_cache (
      .clk_i,
      .rst_i,
      .epoch_i,
      .sweep_i,
      .sweep_index_i,
      .read_i(valid1_q),
      .read_pc_i(issue1_q.position.pc),
      .pc_i(issue2_q.position.pc),
      .hit_o(hit),
      .operation_o(read_operation_o),
      .sources_o(read_sources_o),
      .immediate_o(read_immediate_o),
      .miss_i(missed3_q),
      .miss_line_i(issue3_q.position.pc[PcBits-1:BankBits]),
      .miss_warp_i(issue3_q.warp),
      .busy_o,
      .wake_o,
      .request_o,
      .request_line_o,
      .request_taken_i,
      .answer_i,
      .answer_data_i
  );

  always_ff @(posedge clk_i) begin
    usable3_q <= 1'b0;
    missed3_q <= 1'b0;
    if (read_o) begin
      usable3_q <= 1'b1;
      if (issue2_q.position.active == '0) begin
        // A warp with no lanes only passes through weft_flow.
        operation3_q <= {KindAlu, AluPassB, register_t'(0)};
      end else if ({1'b0, issue2_q.position.pc[PcBits-1:BankBits]} >= program_lines_i) begin
        operation3_q <= {KindFault, funct_t'(FAULT_FETCH), register_t'(0)};
      end else begin
        operation3_q <= read_operation_o;
        usable3_q <= hit;
        missed3_q <= !hit;
      end
    end
    issue3_q <= issue2_q;

    read_o   <= valid1_q;
    issue2_q <= issue1_q;

    valid1_q <= picked_i;
    if (picked_i) begin
      if (fresh_i) issue1_q <= {warp_i, 2'b0, first_lanes[warp_i], first_lanes[warp_i], used_i ? positions[warp_i].pc : entry_i};
      else issue1_q <= {warp_i, resumed_i, positions[warp_i]};
    end

    if (retire_i) positions[retire_warp_i] <= {retire_diverged_i, retire_active_i, retire_lanes_i, retire_pc_i};
    if (launch_i) first_lanes[launch_warp_i] <= launch_lanes_i;
  end
endmodule
