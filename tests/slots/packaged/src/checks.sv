// Drives the models of Xilinx's macros by the step `t`, and asserts what their manual promises.
`default_nettype none
module macros_checks (
    input wire clk,
    input wire [7:0] t
);
  timeunit 1ns; timeprecision 1ps;
  import script_pkg::*;

  wire rst = t < 4;
  wire writing = t >= Fill && t < Fill + 20;
  wire reading = t >= Empty && t < Empty + 40;

  logic [7:0] plain, ahead, crossed;
  logic [3:0] half;
  logic [4:0] count;
  logic plain_full, plain_valid, plain_empty, prog_full, ahead_valid, crossed_empty, half_valid;

  xpm_fifo_sync #(
      .FIFO_WRITE_DEPTH(16), .WRITE_DATA_WIDTH(8), .READ_DATA_WIDTH(8), .DOUT_RESET_VALUE("a5"), .WR_DATA_COUNT_WIDTH(5),
      .USE_ADV_FEATURES("1707")
  ) u_plain (
      .rst, .wr_clk(clk), .wr_en(writing), .din(t), .full(plain_full), .prog_full, .wr_data_count(count),
      .rd_en(reading), .dout(plain), .data_valid(plain_valid), .empty(plain_empty));
  xpm_fifo_sync #(
      .FIFO_WRITE_DEPTH(16), .WRITE_DATA_WIDTH(8), .READ_DATA_WIDTH(8), .READ_MODE("fwft"), .USE_ADV_FEATURES("1000")
  ) u_ahead (.rst, .wr_clk(clk), .wr_en(writing), .din(t), .rd_en(reading), .dout(ahead), .data_valid(ahead_valid));
  xpm_fifo_sync #(
      .FIFO_WRITE_DEPTH(16), .WRITE_DATA_WIDTH(8), .READ_DATA_WIDTH(4), .FIFO_READ_LATENCY(2), .USE_ADV_FEATURES("1000")
  ) u_halves (.rst, .wr_clk(clk), .wr_en(writing), .din(t), .rd_en(reading), .dout(half), .data_valid(half_valid));
  xpm_fifo_async #(
      .FIFO_WRITE_DEPTH(32), .WRITE_DATA_WIDTH(8), .READ_DATA_WIDTH(8), .READ_MODE("FWFT")
  ) u_crossed (
      .rst(1'b0), .wr_clk(clk), .rd_clk(clk), .wr_en(writing), .din(t), .rd_en(reading), .dout(crossed), .empty(crossed_empty));

  always_ff @(posedge clk) begin
    if (t == Fill) assert (plain == 8'ha5 && plain_empty && !prog_full && !ahead_valid && crossed_empty);
    if (t == Fill + 15) assert (!plain_full && prog_full);
    if (t == Fill + 16) assert (plain_full);
    if (t == Fill + 17) assert (count == 16);
    if (t > Empty && t < 255) assert (plain_valid == (t <= Empty + 16) && (!plain_valid || plain == t - 1 - Empty + Fill));
    if (reading) assert (ahead_valid == (t < Empty + 18) && (!ahead_valid || ahead == t - Empty + Fill));
    if (reading) assert (crossed_empty == (t >= Empty + 20) && (crossed_empty || crossed == t - Empty + Fill));
    if (t == Empty + 2) assert (half_valid && half == Fill);
    if (t == Empty + 3) assert (half_valid && half == 0);
    if (t == Empty + 4) assert (half_valid && half == Fill + 1);
  end

  logic [15:0] single, own, other;
  logic [31:0] pair;
  logic [7:0] from_file, listed, distributed;

  xpm_memory_spram #(
      .MEMORY_SIZE(64), .ADDR_WIDTH_A(2), .WRITE_DATA_WIDTH_A(16), .READ_DATA_WIDTH_A(16), .BYTE_WRITE_WIDTH_A(8),
      .READ_LATENCY_A(1), .WRITE_MODE_A("write_first")
  ) u_single (.clka(clk), .ena(1'b1), .addra(2'd1), .wea({t == 11, t == 10}), .dina({t, t}), .douta(single));
  xpm_memory_sdpram #(
      .MEMORY_SIZE(64), .ADDR_WIDTH_A(3), .ADDR_WIDTH_B(1), .WRITE_DATA_WIDTH_A(8), .BYTE_WRITE_WIDTH_A(8),
      .READ_DATA_WIDTH_B(32), .READ_LATENCY_B(3), .READ_RESET_VALUE_B("7")
  ) u_pair (
      .clka(clk), .ena(t < 16), .wea(1'b1), .addra(t[2:0]), .dina(t), .enb(1'b1), .regceb(1'b1), .rstb(rst),
      .addrb(t[0]), .doutb(pair));
  xpm_memory_tdpram #(
      .MEMORY_SIZE(64), .ADDR_WIDTH_A(2), .ADDR_WIDTH_B(2), .WRITE_DATA_WIDTH_A(16), .READ_DATA_WIDTH_A(16),
      .BYTE_WRITE_WIDTH_A(16), .WRITE_DATA_WIDTH_B(16), .READ_DATA_WIDTH_B(16), .BYTE_WRITE_WIDTH_B(16),
      .READ_LATENCY_A(1), .READ_LATENCY_B(1)
  ) u_true (
      .clka(clk), .ena(1'b1), .wea(t == 10), .addra(2'd3), .dina(16'h1234), .douta(own),
      .clkb(clk), .enb(1'b1), .web(t == 20), .addrb(2'd3), .dinb(16'h5678), .doutb(other));
  xpm_memory_dpdistram #(
      .MEMORY_SIZE(32), .ADDR_WIDTH_A(2), .ADDR_WIDTH_B(2), .WRITE_DATA_WIDTH_A(8), .READ_DATA_WIDTH_A(8),
      .BYTE_WRITE_WIDTH_A(8), .READ_DATA_WIDTH_B(8), .READ_LATENCY_B(0)
  ) u_distributed (.clka(clk), .ena(1'b1), .wea(1'b1), .addra(2'd0), .dina(t), .addrb(2'd0), .doutb(distributed));
  xpm_memory_sprom #(
      .MEMORY_SIZE(32), .ADDR_WIDTH_A(2), .READ_DATA_WIDTH_A(8), .MEMORY_INIT_FILE("table.mem")
  ) u_from_file (.clka(clk), .ena(1'b1), .regcea(1'b1), .addra(t[1:0]), .douta(from_file));
  xpm_memory_dprom #(
      .MEMORY_SIZE(32), .ADDR_WIDTH_A(2), .ADDR_WIDTH_B(2), .READ_DATA_WIDTH_A(8), .READ_DATA_WIDTH_B(8),
      .READ_LATENCY_B(1), .MEMORY_INIT_PARAM("1,2f, C0,4")
  ) u_listed (.clka(clk), .enb(1'b1), .addrb(t[1:0]), .doutb(listed));

  logic [159:0] shared;
  logic [7:0] at_once;

  xpm_memory_tdpram #(
      .MEMORY_SIZE(320), .ADDR_WIDTH_A(1), .ADDR_WIDTH_B(2), .WRITE_DATA_WIDTH_A(160), .READ_DATA_WIDTH_A(160),
      .BYTE_WRITE_WIDTH_A(8), .WRITE_DATA_WIDTH_B(80), .READ_DATA_WIDTH_B(80), .BYTE_WRITE_WIDTH_B(8),
      .READ_LATENCY_A(1), .RST_MODE_A("ASYNC"), .READ_RESET_VALUE_A("ab00000000000000000000000000000000000001")
  ) u_shared (
      .clka(clk), .ena(1'b1), .rsta(t == 30), .wea(t == 10 ? 20'h00401 : '0), .addra(1'd1), .dina({20{8'haa}}),
      .douta(shared), .clkb(clk), .enb(1'b1), .web(t == 10 ? 10'h002 : '0), .addrb(2'd3), .dinb({10{8'hbb}}));
  xpm_fifo_sync #(
      .FIFO_WRITE_DEPTH(16), .WRITE_DATA_WIDTH(8), .READ_DATA_WIDTH(8), .FIFO_READ_LATENCY(0)
  ) u_at_once (.rst, .wr_clk(clk), .wr_en(writing), .din(t), .rd_en(reading), .dout(at_once));

  always_ff @(posedge clk) begin
    if (t == 13) assert (shared == {80'hbbaa, 80'haa});
    if (t == 30 || t == 31) assert (shared == {8'hab, 152'h1});
    if (t == Empty + 3) assert (at_once == Fill + 3);
    if (t == 11) assert (single[7:0] == 10);
    if (t == 12) assert (single == 16'h0b0a && other == 16'h1234);
    if (t == 21) assert (other == 16'h1234 && own == 16'h1234);
    if (t == 22) assert (own == 16'h5678);
    if (t == 3) assert (pair == 7);
    if (t == 23) assert (pair == 32'h0b0a0908 && from_file == 8'h22 && listed == 8'hc0 && distributed == 22);
    if (t == 24) assert (pair == 32'h0f0e0d0c);
  end

  logic level, pulse, synchronous, asynchronous, request, received;
  logic [7:0] bits, gray, handed;

  xpm_cdc_single #(.DEST_SYNC_FF(2)) u_level (.src_clk(clk), .dest_clk(clk), .src_in(t == 10), .dest_out(level));
  xpm_cdc_array_single #(.WIDTH(8), .SRC_INPUT_REG(0)) u_bits (.dest_clk(clk), .src_in(t), .dest_out(bits));
  xpm_cdc_gray #(.WIDTH(8)) u_gray (.src_clk(clk), .dest_clk(clk), .src_in_bin(t), .dest_out_bin(gray));
  xpm_cdc_pulse u_pulse (.src_clk(clk), .dest_clk(clk), .src_pulse(writing), .dest_pulse(pulse));
  xpm_cdc_sync_rst u_synchronous (.dest_clk(clk), .src_rst(writing), .dest_rst(synchronous));
  xpm_cdc_async_rst u_asynchronous (.dest_clk(clk), .src_arst(!writing), .dest_arst(asynchronous));
  xpm_cdc_handshake #(.WIDTH(8), .DEST_EXT_HSK(0)) u_handed (
      .src_clk(clk), .dest_clk(clk), .src_send(writing), .src_in(t), .src_rcv(received), .dest_req(request),
      .dest_out(handed));

  always_ff @(posedge clk) begin
    if (t > 5 && t < 255) begin
      assert (level == (t == 13) && bits == t - 4 && gray == t - 5 && pulse == (t == Fill + 5));
      assert (synchronous == (t >= Fill + 4 && t < Fill + 24) && asynchronous == (t < Fill || t >= Fill + 24));
      assert (request == (t == Fill + 6) && (!request || handed == Fill));
    end
    if (t == Fill + 10) assert (received);
    if (t == Fill + 30) assert (!received);
    if (t == 254) $display("the script ran to its end");
  end
endmodule
