// Works out the ids of each work-item in a run of weft_dispatcher, and holds them in a bank for each lane.
// They are stored in the id_cycles() cycles after run_i. The chosen id is on ids_o in the cycle after read_i.
module weft_item_ids
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    localparam type local_id_t = logic [$clog2(Lanes*Warps)-1:0],
    localparam type warp_t = logic [$clog2(Warps)-1:0],
    localparam type lane_t = logic [$clog2(Lanes)-1:0]
) (
    input logic   clk_i,
    input range_t range_i,

    // A run is taken to reach the warp's last lane. If it does not, the next one overwrites the rest.
    input logic       run_i,
    input warp_t      run_warp_i,
    input logic [1:0] dimension_i,
    input lane_t      first_lane_i,
    input word_t      group_id_i,
    input local_id_t  local_id_i,
    input axis_e      axis_i,
    input lane_t      width_bits_i,

    input  logic                   read_i,
    input  warp_t                  warp_i,
    input  logic [3:0]             which_i,  // an ITEM value
    output logic [Lanes-1:0][31:0] ids_o
);
  // The ids of one dimension, in the order of the ITEM values. They are one entry, or an entry each.
  typedef logic [2:0][31:0] ids_t;
  localparam int Cycles = id_cycles(Lanes), EntryWords = 3 / Cycles;
  typedef logic [$bits(warp_t)+1:0] place_t;
  typedef logic [$bits(place_t)+$clog2(Cycles)-1:0] index_t;

  logic unused_range;
  assign unused_range = ^range_i;

  logic writes_q, valid_q;
  logic [1:0] read_kind_q, write_kind_q;
  place_t place_q;
  lane_t first_lane_q;
  word_t global_id_q, group_id_q;
  local_id_t local_id_q;
  // A lane adds its distance from the first to each id, shifted and masked by these.
  lane_t shift_q, global_mask_q, local_mask_q, group_mask_q;

  task automatic find_first_ids();
    word_t offset = dimension_i[1] ? range_i.global_offset[2] : range_i.global_offset[{1'b0, dimension_i[0]}];
    local_id_t last = local_id_t'(dimension_i[1] ? range_i.last_local[2] : range_i.last_local[{1'b0, dimension_i[0]}]);
    logic [$bits(local_id_t):0] size = {1'b0, last} + 1'b1;
    lane_t mask = '0;
    if (dimension_i == 2'd0) mask = axis_i == AlongRow ? '1 : ~(lane_t'('1) << width_bits_i);
    else if (dimension_i == 2'd1 && axis_i == DownColumn) mask = '1;
    place_q <= {run_warp_i, dimension_i};
    first_lane_q <= first_lane_i;
    global_id_q <= group_id_i * 32'(size) + (offset + 32'(local_id_i));
    group_id_q <= group_id_i;
    local_id_q <= local_id_i;
    shift_q <= dimension_i[0] ? width_bits_i : '0;
    local_mask_q <= mask;
    group_mask_q <= dimension_i == 2'd0 && axis_i == AcrossGroups ? '1 : '0;
    global_mask_q <= dimension_i == 2'd0 && axis_i == AcrossGroups ? '1 : mask;
  endtask

  function automatic ids_t ids_at(lane_t distance);
    lane_t step = distance >> shift_q;
    local_id_t local_id = local_id_q + local_id_t'(lane_t'(step & local_mask_q));
    return {
      group_id_q + 32'(lane_t'(distance >> width_bits_i & group_mask_q)),
      32'(local_id),
      global_id_q + 32'(lane_t'(step & global_mask_q))
    };
  endfunction

  function automatic index_t index_of(place_t place, logic [1:0] kind);
    return Cycles == 1 ? index_t'(place) : index_t'({place, kind});
  endfunction

  function automatic word_t id_of(ids_t ids, logic [1:0] kind);
    return kind[1] ? ids[2] : kind[0] ? ids[1] : ids[0];
  endfunction

  for (genvar lane = 0; lane < Lanes; lane++) begin : gen_bank
    (* ram_style = "block", no_rw_check *) logic [32*EntryWords-1:0] entries[2**$bits(index_t)];
    logic [32*EntryWords-1:0] entry_q;

    always_ff @(posedge clk_i) begin
      if (read_i) entry_q <= entries[index_of({warp_i, which_i[1:0]}, which_i[3:2])];
      if (writes_q) begin
        if (32'(first_lane_q) < lane + 1) begin
          automatic ids_t ids = ids_at(lane == 0 ? '0 : lane_t'(lane) - first_lane_q);
          if (Cycles > 1) ids[0] = id_of(ids, write_kind_q);
          entries[index_of(place_q, write_kind_q)] <= ids[EntryWords-1:0];
        end
      end
    end

    always_comb begin
      ids_o[lane] = '0;
      if (valid_q) ids_o[lane] = id_of({Cycles{entry_q}}, read_kind_q);
    end
  end

  always_ff @(posedge clk_i) begin
    valid_q <= read_i;
    if (read_i) read_kind_q <= which_i[3:2];
    writes_q <= run_i || (Cycles > 1 && writes_q && 32'(write_kind_q) < Cycles - 1);
    if (Cycles > 1 && (run_i || writes_q)) write_kind_q <= run_i ? '0 : write_kind_q + 1'b1;
    if (run_i) find_first_ids();
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (read_i) begin
    IdsAreWrittenBeforeTheyAreRead : assert (!(writes_q && place_q >> 2 == place_t'(warp_i)));
  end
`endif
endmodule
