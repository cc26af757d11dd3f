// The loads that the warp that runs ahead has left unfinished, while their lines are on the way.
//
// A lane that missed has its address in the load's own destination, so the load is finished as `rd = memory[rd]`.
// That is done for the oldest load whenever the warp cannot go on without one of them, and as an ordinary load, which
// may put the warp to sleep.
module weft_deferred_loads
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter type instruction_t = logic,
    localparam type warp_t = logic [$clog2(Warps)-1:0],
    localparam type warp_set_t = logic [Warps-1:0],
    localparam type lanes_t = logic [Lanes-1:0]
) (
    input logic  clk_i,
    input logic  rst_i,
    input warp_t warp_i,

    input  instruction_t stage7_i,
    input  lanes_t       remaining7_i,
    input  logic         sleeps7_i,
    input  logic         defers7_i,
    output logic         reloads7_o,  // the instruction is this module's

    output logic [2**$bits(register_t)-1:0] awaited_o,  // a bit for each register
    output logic                            any_o,
    output logic                            full_o,  // only the loads in the pipeline still have room

    // The warp is stuck, and has nothing in the pipeline.
    input  logic         needed_i,
    output logic         reloading_o,
    output logic         offers_o,
    output instruction_t offer_o,
    input  logic         slot_free_i,

    // The warp, while a reload has put it to sleep. What wakes it is not for the scheduler.
    output warp_set_t asleep_o,
    input  warp_set_t wake_i,
    input  warp_set_t resume_i
);
  localparam int IndexBits = 4;

  typedef struct packed {
    logic [2:0] funct3;
    register_t rd;
    lanes_t lanes;
    pc_t pc;
  } load_t;

  typedef enum logic [1:0] {
    Idle,
    Offer,
    InPipeline,
    Asleep
  } state_e;

  logic [$bits(load_t)-1:0] loads[2**IndexBits];
  logic [IndexBits-1:0] first_q;
  logic [IndexBits:0] count_q;
  state_e state_q;
  stage_set_t stages_q;

  logic unused_fields;
  assign unused_fields = ^stage7_i;

  assign any_o = count_q != '0;
  assign full_o = count_q >= 2 ** (IndexBits - 1);
  assign reloading_o = state_q != Idle;
  assign offers_o = state_q == Offer;
  assign reloads7_o = stages_q[7];

  task automatic reload();
    stages_q <= {stages_q[6:0], offers_o && slot_free_i};
    case (state_q)
      Idle:
      if (needed_i) begin
        load_t load = loads[first_q];
        offer_o <= '{
            operation: {KindLoad, funct_t'(load.funct3), load.rd},
            warp: warp_i,
            active: load.lanes,
            lanes: load.lanes,
            pc: load.pc,
            default: '0
        };
        state_q <= Offer;
      end
      Offer: if (slot_free_i) state_q <= InPipeline;
      InPipeline:
      if (reloads7_o) begin
        offer_o.lanes <= remaining7_i;
        offer_o.resumed <= 1'b0;
        asleep_o <= warp_set_t'(sleeps7_i) << warp_i;
        state_q <= sleeps7_i ? Asleep : remaining7_i != '0 ? Offer : Idle;
      end
      default:
      if (((wake_i | resume_i) & asleep_o) != '0) begin
        offer_o.resumed <= (resume_i & asleep_o) != '0;
        asleep_o <= '0;
        state_q <= Offer;
      end
    endcase
  endtask

  always_ff @(posedge clk_i) begin
    if (any_o || defers7_i) begin
      reload();
      if (defers7_i)
        loads[first_q+IndexBits'(count_q)] <= {stage7_i.operation.funct[2:0], stage7_i.operation.rd, remaining7_i, stage7_i.pc};
      if (defers7_i || (reloads7_o && remaining7_i == '0)) begin
        first_q <= first_q + IndexBits'(reloads7_o);
        count_q <= defers7_i ? count_q + 1'b1 : count_q - 1'b1;
        awaited_o[stage7_i.operation.rd] <= defers7_i;
      end
    end
    if (rst_i) begin
      {first_q, count_q} <= '0;
      awaited_o <= '0;
      stages_q <= '0;
      asleep_o <= '0;
      state_q <= Idle;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    DeferredLoadHasRoom : assert (defers7_i -> !count_q[IndexBits]);
    RegisterAwaitsOneLoad : assert (defers7_i -> stage7_i.operation.rd != '0 && !awaited_o[stage7_i.operation.rd]);
    NothingIsDeferredDuringAReload : assert (defers7_i -> state_q == Idle);
    FinishedReloadDoesNotSleep : assert (reloads7_o && sleeps7_i -> remaining7_i != '0);
  end
`endif
endmodule
