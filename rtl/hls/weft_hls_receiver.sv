// Takes items from a stream. The first result says whether there was one, and the others are its words.
module weft_hls_receiver
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Lanes   = 2,
    parameter int TagBits = 8
) (
    input  logic                    clk_i,
    input  logic                    rst_i,
    input  logic                    valid_i,
    input  logic    [TagBits-1:0]   tag_i,
    input  access_t                 accesses_i[Lanes],
    output logic                    ready_o,
    output logic                    done_o,
    output logic    [TagBits-1:0]   tag_o,
    output word_t                   results_o [Lanes],
    input  logic                    tvalid_i,
    input  word_t   [Lanes-2:0]     tdata_i
);
  assign ready_o = tvalid_i || accesses_i[0].kind != Wait;

  always_ff @(posedge clk_i) begin
    done_o <= valid_i && ready_o && !rst_i;
    tag_o  <= tag_i;
    if (valid_i) results_o[0] <= 32'(tvalid_i);
  end

  // With no item, the data is whatever the stream's RAM last held.
  for (genvar l = 1; l < Lanes; l++) begin : gen_word
    always_ff @(posedge clk_i) if (valid_i) results_o[l] <= tvalid_i ? tdata_i[l-1] : '0;
  end
endmodule
