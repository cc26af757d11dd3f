// Tells the checker and the profiler what the pipelines do. It has no output, so it cannot change what they do.
module weft_probe
  import weft_region_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Units = 1,
    parameter int Lanes = 8
) (
    input logic         clk_i,
    input logic [31:0]  pending_i,
    input from_region_t region_i
);
  // A work-item is known by its hardware thread in the unit: warp x Lanes + lane.
  import "DPI-C" function void weft_probe_pending(int unsigned tags);
  import "DPI-C" function void weft_probe_start(int unsigned unit);
  import "DPI-C" function void weft_probe_item(
    int unsigned unit, int unsigned thread, bit opens_group, int unsigned x, int unsigned y, int unsigned z
  );
  import "DPI-C" function void weft_probe_access(
    int unsigned unit, int unsigned thread, int unsigned pc, int unsigned address, int unsigned bytes, bit writes
  );
  import "DPI-C" function void weft_probe_stop(int unsigned unit, int unsigned thread, int unsigned pc, bit exits);
  import "DPI-C" function void weft_probe_retire(
    int unsigned unit, int unsigned warp, int unsigned pc, int unsigned lanes, bit completes
  );
  import "DPI-C" function void weft_probe_slot_write(int unsigned address, int unsigned strobes);

  logic [31:0] pending_q = '0;
  logic unused_region;
  assign unused_region = ^region_i;

  always_ff @(posedge clk_i) begin
    pending_q <= pending_i;
    if (pending_i != pending_q) weft_probe_pending(pending_i);
    if (region_i.access_valid && region_i.access.is_atomic) weft_probe_slot_write(region_i.access.address, 'hf);
    else if (region_i.access_valid && region_i.access.is_write)
      weft_probe_slot_write(region_i.access.address & ~32'd31, region_i.access.strobe_or_expected);
  end

  `define WEFT_UNIT weft_top.gen_unit[unit].u_unit

  for (genvar unit = 0; unit < Units; unit++) begin : gen_probe
    logic [Lanes-1:0][31:0] addresses[8];
    logic [2:0] turn_q = '0;

    // A warp's ids are in their banks this many cycles after its launch.
    localparam int IdCycles = id_cycles(Lanes), Delay = IdCycles + 1;
    logic [Delay-1:0][Lanes-1:0] launched_lanes_q = '0;
    logic [Delay-1:0][31:0] launched_warp_q;
    logic [Lanes-1:0][2:0][31:0] global_ids, local_ids;

    for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lane
      always_comb begin
        global_ids[lane] = '0;
        local_ids[lane]  = '0;
        if (launched_lanes_q[Delay-1][lane]) begin
          for (int d = 0; d < 3; d++) begin
            `define WEFT_ENTRY(kind) \
              `WEFT_UNIT.u_ids.gen_bank[lane].entries[(4*launched_warp_q[Delay-1]+d)*(IdCycles>1?4:1)+kind]
            global_ids[lane][d] = 32'(`WEFT_ENTRY(0));
            local_ids[lane][d]  = IdCycles > 1 ? 32'(`WEFT_ENTRY(1)) : 32'(`WEFT_ENTRY(0) >> 32);
            `undef WEFT_ENTRY
          end
        end
      end
    end

    always_ff @(posedge clk_i) begin
      automatic kind_e kind7 = `WEFT_UNIT.stage7_q.operation.kind;

      if (`WEFT_UNIT.start_i) weft_probe_start(unit);
      launched_lanes_q <= {launched_lanes_q[Delay-2:0], `WEFT_UNIT.launch ? `WEFT_UNIT.launch_lanes : '0};
      launched_warp_q  <= {launched_warp_q[Delay-2:0], 32'(`WEFT_UNIT.launch_warp)};
      for (int lane = 0; lane < Lanes; lane++) begin
        if (launched_lanes_q[Delay-1][lane])
          weft_probe_item(unit, launched_warp_q[Delay-1] * Lanes + lane, local_ids[lane] == '0, global_ids[lane][0],
                          global_ids[lane][1], global_ids[lane][2]);
      end

      // Until it retires, an access may yet be cancelled.
      if (is_memory(`WEFT_UNIT.stage2_q.operation.kind)) addresses[turn_q+3'd5] <= `WEFT_UNIT.address2;
      turn_q <= turn_q + 1'b1;
      if (is_memory(kind7)) begin
        for (int lane = 0; lane < Lanes; lane++) begin
          if (`WEFT_UNIT.stage7_q.lanes[lane])
            weft_probe_access(unit, 32'(`WEFT_UNIT.stage7_q.warp) * Lanes + lane, pc_address(`WEFT_UNIT.stage7_q.pc),
                              addresses[turn_q][lane],
                              kind7 == KindAtomic ? 4 : 1 << `WEFT_UNIT.stage7_q.operation.funct[1:0], kind7 != KindLoad);
        end
      end

      if (kind7 != KindNone) begin
        automatic int unsigned pc = pc_address(`WEFT_UNIT.stage7_q.pc);
        weft_probe_retire(unit, 32'(`WEFT_UNIT.stage7_q.warp), pc, 32'(`WEFT_UNIT.lanes_done7), `WEFT_UNIT.completes7);
        for (int lane = 0; lane < Lanes; lane++) begin
          if ((kind7 == KindBarrier || kind7 == KindExit) && `WEFT_UNIT.lanes_done7[lane])
            weft_probe_stop(unit, 32'(`WEFT_UNIT.stage7_q.warp) * Lanes + lane, pc, kind7 == KindExit);
        end
      end
    end
  end

  `undef WEFT_UNIT
endmodule

bind weft_top weft_probe #(.Units(Units), .Lanes(Lanes)) u_probe (.clk_i, .pending_i(pending), .region_i);
