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
    input  word_t       read_word_i  // in the cycle of read_o
);
  logic unused_address;
  assign unused_address = ^{bar_i.awaddr[31:12], bar_i.araddr[31:12]};

  assign write_o = !bar_o.awready && !bar_o.wready && !bar_o.bvalid;

  always_ff @(posedge clk_i) begin
    if (bar_i.bready) bar_o.bvalid <= 1'b0;
    if (write_o) {bar_o.awready, bar_o.wready, bar_o.bvalid} <= '1;
    if (bar_i.awvalid && bar_o.awready) begin
      bar_o.awready <= 1'b0;
      write_offset_o <= bar_i.awaddr[11:0];
    end
    if (bar_i.wvalid && bar_o.wready) begin
      bar_o.wready <= 1'b0;
      write_word_o <= bar_i.wdata;
    end

    if (bar_o.arready) begin
      if (bar_i.arvalid) begin
        bar_o.arready <= 1'b0;
        read_o <= 1'b1;
        read_offset_o <= bar_i.araddr[11:0];
      end
    end else if (read_o) begin
      read_o <= 1'b0;
      bar_o.rdata <= read_word_i;
      bar_o.rvalid <= 1'b1;
    end else if (bar_i.rready) begin
      bar_o.rvalid <= 1'b0;
      bar_o.arready <= 1'b1;
    end

    if (rst_i) begin
      {bar_o.awready, bar_o.wready, bar_o.arready} <= '1;
      {bar_o.bvalid, bar_o.bresp, read_o, bar_o.rvalid, bar_o.rresp} <= '0;
    end
  end
endmodule
