// Fetches for the warp that runs ahead, along the way that it will probably take, in the cycles when the instruction
// cache is free.
module weft_ahead_queue
  import weft_pkg::*;
  import weft_simt_pkg::*;
(
    input logic clk_i,

    // Empties the queue. It is also what starts it, so it needs no reset.
    input logic restart_i,
    input pc_t  restart_pc_i,
    input logic runs_i,

    input  logic     cache_free_i,
    output logic     reads_o,
    output pc_t      pc_o,
    input  fetched_t fetched_i,
    input  word_t    fetched_immediate_i,

    output logic     valid_o,
    output fetched_t head_o,
    output word_t    head_immediate_o,
    input  logic     pop_i
);
  localparam int IndexBits = 2;
  localparam int Depth = 2 ** IndexBits;

  typedef logic [IndexBits:0] count_t;

  logic [$bits(fetched_t)-1:0] instructions[Depth];
  word_t immediates[Depth];
  logic [IndexBits-1:0] first_q;
  count_t count_q;
  logic arrives_q;

  always_comb begin
    {valid_o, reads_o} = '0;
    head_o = instructions[first_q];
    head_immediate_o = immediates[first_q];
    if (runs_i) begin
      valid_o = count_q != '0;
      reads_o = cache_free_i && count_q < count_t'(Depth - 1);
    end
  end

  always_ff @(posedge clk_i) begin
    if (runs_i) begin
      automatic logic jumps = arrives_q && fetched_i.jumps;
      if (arrives_q) begin
        instructions[first_q+IndexBits'(count_q)] <= fetched_i;
        immediates[first_q+IndexBits'(count_q)] <= fetched_immediate_i;
      end
      count_q <= count_q + count_t'(arrives_q) - count_t'(pop_i);
      first_q <= first_q + IndexBits'(pop_i);
      arrives_q <= reads_o && !jumps;
      pc_o <= jumps ? address_pc(fetched_immediate_i) : pc_o + pc_t'(reads_o);
    end
    if (restart_i) begin
      {first_q, count_q, arrives_q} <= '0;
      pc_o <= restart_pc_i;
    end
  end

`ifdef WEFT_ASSERT
  logic started_q = 1'b0;

  always_ff @(posedge clk_i) begin
    if (restart_i) started_q <= 1'b1;
    if (started_q && runs_i) QueueHasRoom : assert (arrives_q -> count_q < count_t'(Depth));
  end
`endif
endmodule
