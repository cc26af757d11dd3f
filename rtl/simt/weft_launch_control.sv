// Runs a launch from start to done: ends it when the work is finished, or stops and drains it after a fault, and
// finds out where that happened.
module weft_launch_control
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter int SweepBits = 12,
    localparam type warp_t = logic [$clog2(Warps)-1:0],
    localparam type lane_t = logic [$clog2(Lanes)-1:0]
) (
    input logic clk_i,
    input logic rst_i,

    output logic   ready_o,
    // The first word of a launch's packet.
    input  logic   opens_i,
    input  word_t  owner_i,
    input  logic   start_i,
    input  logic   abort_i,
    input  cycle_t max_cycles_i,
    output logic   done_o,
    output fault_t fault_o,

    input  logic                 work_left_i,
    input  logic                 memory_idle_i,
    output logic                 stop_o,
    output logic                 clear_o,
    output epoch_t               epoch_o,
    // Erases all that kernels can read: after a reset, for a new owner, and when the epochs run out.
    output logic                 sweep_o,
    output logic [SweepBits-1:0] sweep_index_o,

    // An instruction in stage 7, and the lane and address of its access, if it has one that can fault.
    input logic             retire_i,
    input pc_t              pc_i,
    input warp_t            warp_i,
    input logic [Lanes-1:0] lanes_i,
    input logic             accesses_i,
    input lane_t            access_lane_i,
    input word_t            address_i,
    input fault_t           instruction_fault_i,
    // The memory port's verdict on an earlier access: a fault, or a stray write that it dropped.
    input fault_t           address_fault_i,
    input logic             strayed_i,
    input access_place_t    address_place_i,
    // Faults that no instruction caused.
    input logic             bus_error_i,
    input logic             refused_i,

    // The id arrives a cycle after it is asked for.
    output logic                   read_id_o,
    output warp_t                  id_warp_o,
    output logic [1:0]             id_dimension_o,
    input  logic [Lanes-1:0][31:0] ids_i,

    input  record_index_t record_index_i,
    output word_t         detail_o
);
  // Longer than the pipeline.
  localparam int DrainCycles = 16;

  typedef enum logic [2:0] {
    Run,
    Idle,
    Drain,
    Locate,
    Sweep
  } state_e;

  state_e state_q;
  cycle_t cycles_q;
  logic expired_q, strayed_q;
  // Whose data the unit holds, if it holds any.
  logic used_q;
  word_t owner_q;
  logic [$clog2(DrainCycles):0] step_q;

  // Where the last instruction was; after a fault, where that happened.
  pc_t pc_q;
  logic [Lanes-1:0] lanes_q;
  logic accessed_q;
  lane_t lane_q;
  word_t address_q;
  logic [2:0][31:0] item_q;

  logic unused_place;
  assign unused_place = ^address_place_i;

  assign ready_o = state_q == Idle && !done_o;
  assign stop_o = state_q != Run;
  assign sweep_o = state_q == Sweep;
  assign clear_o = rst_i || done_o || sweep_o;
  assign read_id_o = state_q == Locate;
  assign id_dimension_o = step_q[1:0];

  task automatic consider_ending(fault_t instruction_fault);
    fault_t fault = instruction_fault;
    logic finishes = !work_left_i && memory_idle_i;
    if (address_fault_i != NoFault || (finishes && strayed_i)) begin
      fault = address_fault_i;
      pc_q <= address_place_i.pc;
      id_warp_o <= warp_t'(address_place_i.warp);
      accessed_q <= 1'b1;
      lane_q <= lane_t'(address_place_i.lane);
      address_q <= address_place_i.address;
    end
    if (fault != NoFault || expired_q || bus_error_i || refused_i || abort_i) begin
      if (bus_error_i) fault_o <= fault_t'(FAULT_BUS);
      else if (fault != NoFault) fault_o <= fault;
      else fault_o <= fault_t'(refused_i ? FAULT_BAD_PACKET : FAULT_CYCLE_LIMIT);
      step_q  <= '0;
      state_q <= Drain;
    end else if (finishes) begin
      strayed_q <= strayed_i;
      done_o  <= 1'b1;
      state_q <= Idle;
    end
  endtask

  task automatic run();
    fault_t fault = NoFault;
    if (retire_i) begin
      fault = instruction_fault_i;
      pc_q <= pc_i;
      id_warp_o <= warp_i;
      lanes_q <= lanes_i;
      accessed_q <= accesses_i;
      if (accesses_i) begin
        lane_q <= access_lane_i;
        address_q <= address_i;
      end
    end
    if ((fault | address_fault_i) != NoFault || expired_q || bus_error_i || refused_i || abort_i || !work_left_i)
      consider_ending(fault);
    expired_q <= cycles_q == max_cycles_i;
    cycles_q  <= cycles_q + 1'b1;
  endtask

  task automatic report();
    detail_o <= '0;
    if (fault_o != NoFault || strayed_q) begin
      case (32'(record_index_i))
        RECORD_FAULT_PC: detail_o <= pc_address(pc_q);
        RECORD_FAULT_ADDRESS: detail_o <= accessed_q ? address_q : '0;
        RECORD_FAULT_ITEM: detail_o <= item_q[0];
        RECORD_FAULT_ITEM + 1: detail_o <= item_q[1];
        RECORD_FAULT_ITEM + 2: detail_o <= item_q[2];
        default: ;
      endcase
    end
  endtask

  task automatic stand_by();
    logic [$clog2(DrainCycles):0] step = step_q;
    lane_t lane = lane_q;
    report();
    case (state_q)
      Idle:
      if (start_i) begin
        state_q <= Run;
        fault_o <= NoFault;
      end else if (opens_i) begin
        if (epoch_o == '1 || (used_q && owner_i != owner_q)) state_q <= Sweep;
        epoch_o <= epoch_o + 1'b1;
        owner_q <= owner_i;
        used_q  <= 1'b1;
      end
      Drain:
      if (32'(step) != DrainCycles) begin
        step_q <= step + 1'b1;
      end else if (memory_idle_i) begin
        if (!accessed_q) lane_q <= lane_t'(lowest_bit(16'(lanes_q)));
        step_q  <= '0;
        state_q <= Locate;
      end
      Locate: begin
        if (step[1:0] == 2'd3) begin
          done_o  <= 1'b1;
          state_q <= Idle;
        end
        item_q <= {ids_i[lane], item_q[2:1]};
        step_q <= step + 1'b1;
      end
      default: begin
        if (sweep_index_o == '1) state_q <= Idle;
        sweep_index_o <= sweep_index_o + 1'b1;
        epoch_o <= epoch_t'(1);
      end
    endcase
  endtask

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (stop_o) stand_by();
    else run();
    if (start_i) begin
      cycles_q  <= '0;
      expired_q <= 1'b0;
    end

    if (rst_i) begin
      state_q <= Sweep;
      sweep_index_o <= '0;
      done_o <= 1'b0;
      used_q <= 1'b0;
    end
  end
endmodule
