// The AXI4-Lite slave behind the BAR: turns its five channels into one-cycle reads and writes.
module weft_bar
  import weft_pkg::*;
  import weft_axi_pkg::*;
(
    input logic clk_i,
    input logic rst_i,

    input  lite_request_t  bar_i,
    output lite_response_t bar_o,

    output logic        write_o,
    output logic [11:0] write_offset_o,
    output word_t       write_word_o,
    output logic        read_o,
    output logic [11:0] read_offset_o,
    // It must stand from the cycle after a read until the next read.
    input  word_t       read_word_i
);
  logic awready_q, wready_q, bvalid_q, arready_q, rvalid_q;

  logic unused_address;
  assign unused_address = ^{bar_i.awaddr[31:12], bar_i.araddr[31:12]};

  assign write_o = !awready_q && !wready_q && !bvalid_q;
  assign bar_o = '{
          awready: awready_q,
          wready: wready_q,
          bvalid: bvalid_q,
          arready: arready_q,
          rvalid: rvalid_q,
          rdata: read_word_i,
          default: '0
      };

  always_ff @(posedge clk_i) begin
    if (bar_i.bready) bvalid_q <= 1'b0;
    if (write_o) {awready_q, wready_q, bvalid_q} <= '1;
    if (bar_i.awvalid && awready_q) begin
      awready_q <= 1'b0;
      write_offset_o <= bar_i.awaddr[11:0];
    end
    if (bar_i.wvalid && wready_q) begin
      wready_q <= 1'b0;
      write_word_o <= bar_i.wdata;
    end

    if (arready_q) begin
      if (bar_i.arvalid) begin
        arready_q <= 1'b0;
        read_o <= 1'b1;
        read_offset_o <= bar_i.araddr[11:0];
      end
    end else if (read_o) begin
      read_o   <= 1'b0;
      rvalid_q <= 1'b1;
    end else if (bar_i.rready) begin
      rvalid_q  <= 1'b0;
      arready_q <= 1'b1;
    end

    if (rst_i) begin
      {awready_q, wready_q, arready_q} <= '1;
      {bvalid_q, read_o, rvalid_q} <= '0;
    end
  end
endmodule
