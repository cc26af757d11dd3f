// Carries an access to a core's slave. Every bus that it serves offers an address and data, has each taken, and then
// gives a response; the wrapper says which pins mean what.
module weft_core_slave_bridge
  import weft_core_pkg::*;
#(
    parameter int Bits = 32,
    localparam int Lanes = Bits > 32 ? Bits / 32 : 1
) (
    input  logic                   clk_i,
    input  logic                   rst_i,
    input  logic                   selected_i,
    input  access_t                access_i,
    output answer_t                answer_o,
    output logic                   busy_o,
    output logic                   is_first_o,  // cycle of the access
    output logic                   address_valid_o,
    input  logic                   address_taken_i,
    output logic                   data_valid_o,
    input  logic                   data_taken_i,
    output logic    [32*Lanes-1:0] data_o,
    output logic    [ 4*Lanes-1:0] strobes_o,
    input  logic                   responds_i,
    input  logic                   refuses_i,
    input  logic    [    Bits-1:0] data_i
);
  int lane;

  assign lane = (access_i.offset >> 2) % Lanes;
  assign data_o = {Lanes{access_i.value}};
  assign strobes_o = (4 * Lanes)'(access_i.strobes) << 4 * lane;

  always_ff @(posedge clk_i) begin
    answer_o   <= '0;
    is_first_o <= 1'b0;
    if (busy_o) begin
      if (address_taken_i || responds_i) address_valid_o <= 1'b0;
      if (data_taken_i || responds_i) data_valid_o <= 1'b0;
      if (responds_i) begin
        busy_o   <= 1'b0;
        answer_o <= '{valid: 1'b1, refused: refuses_i, value: 32'((32 * Lanes)'(data_i) >> 32 * lane)};
      end
    end else if (selected_i && access_i.valid && !answer_o.valid) begin
      {busy_o, is_first_o, address_valid_o} <= '1;
      data_valid_o <= access_i.writes;
    end
    if (rst_i) {busy_o, is_first_o, address_valid_o, data_valid_o, answer_o} <= '0;
  end
endmodule
