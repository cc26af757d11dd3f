// Gives items to a stream: the data of all accesses but the first, whose result says whether there was room.
module weft_hls_sender
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Lanes   = 2,
    parameter int TagBits = 8
) (
    input  logic                  clk_i,
    input  logic                  rst_i,
    input  logic                  valid_i,
    input  logic    [TagBits-1:0] tag_i,
    input  access_t               accesses_i[Lanes],
    output logic                  ready_o,
    output logic                  done_o,
    output logic    [TagBits-1:0] tag_o,
    output word_t                 results_o [1],
    output logic                  tvalid_o,
    input  logic                  tready_i,
    output word_t   [  Lanes-2:0] tdata_o
);
  logic waits;

  assign waits = accesses_i[0].kind == Wait;
  assign ready_o = tready_i || !waits;
  // An offer cannot be taken back, so one that may not wait is made only if there is room. A slot's stream is ready
  // without one.
  assign tvalid_o = valid_i && (waits || (tready_i && accesses_i[0].kind != Peek));

  for (genvar l = 1; l < Lanes; l++) begin : gen_word
    assign tdata_o[l-1] = accesses_i[l].data;
  end

  always_ff @(posedge clk_i) begin
    done_o <= valid_i && ready_o && !rst_i;
    tag_o <= tag_i;
    results_o[0] <= 32'(tready_i);
  end
endmodule
