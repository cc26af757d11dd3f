// Fails a simulation at a port's first misaligned or stray access, and says whose it was. It has no
// output, so synthesis drops it, with all that only it reads.
module weft_hls_checker
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Lanes = 1,
    parameter int Extents = 1,
    parameter name_t Outside = "its buffers",
    parameter name_t Noun = "a buffer",
    parameter name_t [Extents-1:0] Names = '0
) (
    input logic                  clk_i,
    input logic                  rst_i,
    input logic                  chooses_i,
    input int                    line_i,
    input int                    origin_i,  // the extent that the pointer comes from, or -1
    input bundle_t               bundle_i,
    input access_t               accesses_i[Lanes],  // a cycle after the choice
    input logic                  bounded_i,
    input extent_t [Extents-1:0] extents_i,
    input range_t                range_i
);
  logic chosen_q;
  int line_q, origin_q;
  bundle_t bundle_q;

  function automatic logic is_inside(word_t address, logic [1:0] size);
    logic found = 1'b0;
    for (int e = 0; e < Extents; e++) begin
      word_t offset = address - extents_i[e].start;
      found |= 64'(offset) + (64'd1 << size) <= 64'(extents_i[e].bytes) || extents_i[e].bytes == '1;
    end
    return found;
  endfunction

  function automatic int nearest_extent(word_t address);
    int nearest = 0;
    word_t least = '1;
    for (int e = 0; e < Extents; e++) begin
      word_t offset = address - extents_i[e].start;
      word_t distance = offset[31] ? -offset : offset < extents_i[e].bytes ? '0 : offset - extents_i[e].bytes;
      if (distance < least) {nearest, least} = {e, distance};
    end
    return nearest;
  endfunction

  always_ff @(posedge clk_i) begin
    chosen_q <= chooses_i && !rst_i;
    if (chooses_i) begin
      line_q   <= line_i;
      origin_q <= origin_i;
      bundle_q <= bundle_i;
    end
    if (chosen_q && !rst_i) begin
      automatic logic [Lanes-1:0] fails = '0, outside = '0;
      for (int l = 0; l < Lanes; l++) begin
        if (accesses_i[l].wanted) begin
          if (bounded_i) outside[l] = !is_inside(accesses_i[l].address, accesses_i[0].size);
          fails[l] = outside[l] || !is_aligned(accesses_i[0].size, accesses_i[l].address[1:0]);
        end
      end
      assert (fails == '0)
      else begin
        automatic int lane = int'(lowest_bit(16'(fails)));
        automatic word_t address = accesses_i[lane].address;
        automatic int origin = origin_q < 0 ? nearest_extent(address) : origin_q;
        automatic extent_t extent = extents_i[origin];
        automatic word_t [2:0] id = work_item(range_i, Lanes, bundle_q, lane);
        automatic name_t action = accesses_i[0].kind == Store ? "write" : accesses_i[0].kind == Atomic ? "atomic" : "read";
        if (outside[index_bits(Lanes)'(lane)])
          $error("%0s outside %0s (work-item (%0d, %0d, %0d), byte %0d of %0s, %0s of %0d bytes, line %0d)", action,
                 Outside, id[0], id[1], id[2], signed'(address - extent.start), Names[origin], Noun, extent.bytes,
                 line_q);
        else
          $error("misaligned %0s of %0d bytes (work-item (%0d, %0d, %0d), byte %0d of %0s, line %0d)", action,
                 1 << accesses_i[0].size, id[0], id[1], id[2], signed'(address - extent.start), Names[origin], line_q);
      end
    end
  end
endmodule
