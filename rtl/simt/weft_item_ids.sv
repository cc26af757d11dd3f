// Holds the ids of the resident work-items, in a bank for each lane. It is written an item at a time and read a
// warp at a time; the chosen id is on ids_o in the cycle after read_i.
module weft_item_ids
  import weft_protocol_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    localparam int ItemBits = $clog2(Lanes * Warps)
) (
    input logic clk_i,

    input logic                     write_i,
    input logic [ItemBits-1:0]      item_i,
    input logic [2:0][31:0]         group_id_i,
    input logic [2:0][31:0]         group_origin_i,
    input logic [2:0][ItemBits-1:0] local_id_i,

    input  logic                     read_i,
    input  logic [$clog2(Warps)-1:0] warp_i,
    input  logic [3:0]               which_i,  // an ITEM value
    output logic [Lanes-1:0][31:0]   ids_o
);
  localparam int LaneBits = $clog2(Lanes);

  // Three words of global id, three of group id, and the local id packed into one.
  localparam int GroupWord = 3, LocalWord = 6;
  typedef logic [LocalWord:0][31:0] ids_t;

  (* ram_style = "block", no_rw_check *) ids_t items[Warps][Lanes];
  ids_t [Lanes-1:0] read_q;
  logic [3:0] which_q;
  logic valid_q;

  function automatic logic [Lanes-1:0][31:0] select_ids();
    logic [Lanes-1:0][31:0] ids;
    logic [1:0] d = which_q[1:0];
    for (int lane = 0; lane < Lanes; lane++) begin
      logic [3:0][ItemBits-1:0] local_id = (4 * ItemBits)'(read_q[lane][LocalWord][3*ItemBits-1:0]);
      if (which_q[3:2] == 2'(ITEM_LOCAL_ID >> 2)) ids[lane] = 32'(local_id[d]);
      else if (which_q[3:2] == 2'(ITEM_GLOBAL_ID >> 2))
        ids[lane] = d[1] ? read_q[lane][2] : d[0] ? read_q[lane][1] : read_q[lane][0];
      else ids[lane] = d[1] ? read_q[lane][GroupWord+2] : d[0] ? read_q[lane][GroupWord+1] : read_q[lane][GroupWord];
    end
    return ids;
  endfunction

  always_comb begin
    ids_o = '0;
    if (valid_q) ids_o = select_ids();
  end

  function automatic ids_t new_ids();
    ids_t ids;
    for (int d = 0; d < 3; d++) ids[d] = group_origin_i[d] + 32'(local_id_i[d]);
    ids[GroupWord+:3] = group_id_i;
    ids[LocalWord] = 32'(local_id_i);
    return ids;
  endfunction

  always_ff @(posedge clk_i) begin
    valid_q <= read_i;
    if (read_i) begin
      for (int lane = 0; lane < Lanes; lane++) read_q[lane] <= items[warp_i][lane];
      which_q <= which_i;
    end
    if (write_i) begin
      automatic ids_t ids = new_ids();
      for (int lane = 0; lane < Lanes; lane++)
        if (item_i[LaneBits-1:0] == LaneBits'(lane)) items[item_i[ItemBits-1:LaneBits]][lane] <= ids;
    end
  end
endmodule
