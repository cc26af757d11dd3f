// Cuts a read burst at each multiple of the request size, and so at each 4 KB boundary.
module weft_read_splitter
  import weft_axi_pkg::*;
  import weft_pcie_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    input logic long_i,  // requests may have 256 bytes rather than 128

    input  logic       burst_valid_i,
    output logic       burst_done_o,
    input  logic       windowed_i,
    input  axi_burst_t burst_i,

    output logic      transfer_valid_o,
    input  logic      transfer_ready_i,
    output transfer_t transfer_o
);
  logic [7:0] asked_q, left, room, lines;
  logic [8:0] offset;  // a burst stays within 512 aligned bytes

  assign offset = burst_i.addr[8:0] + {asked_q[3:0], 5'b0};
  assign left = burst_i.len + 1'b1 - asked_q;
  assign room = long_i ? 8'd8 - 8'(offset[7:5]) : 8'd4 - 8'(offset[6:5]);
  assign lines = left < room ? left : room;

  assign transfer_valid_o = burst_valid_i;
  assign transfer_o = '{
          origin: '{windowed: windowed_i, id: burst_i.id, last: left <= room},
          address: {burst_i.addr[63:9], offset},
          bytes: {lines[3:0], 5'b0}
      };
  assign burst_done_o = transfer_ready_i && transfer_o.origin.last;

  always_ff @(posedge clk_i) begin
    if (transfer_valid_o && transfer_ready_i) asked_q <= burst_done_o ? '0 : asked_q + lines;
    if (rst_i) asked_q <= '0;
  end
endmodule
