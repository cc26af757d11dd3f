// Joins two clients, taking turns, into one AXI4 master whose outputs and answers are registered. The AXI id names the client.
module weft_axi_master
  import weft_pkg::*;
  import weft_axi_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    weft_bus_if.server client0,
    weft_bus_if.server client1,

    output axi_request_t  axi_o,
    input  axi_response_t axi_i
);
  // Which client each direction is offered to.
  logic reader, writer;
  logic [1:0] read_grant, write_grant;
  logic in_burst_q;

  logic read_free, write_free, may_yield0, may_yield1;
  always_comb begin
    {read_free, write_free} = '1;
    if (axi_o.arvalid || axi_o.awvalid || axi_o.wvalid) begin
      read_free  = !axi_o.arvalid || axi_i.arready;
      write_free = (!axi_o.wvalid || axi_i.wready) && (in_burst_q || !axi_o.awvalid || axi_i.awready);
    end
  end

  // A writer keeps the bus to the end of its burst.
  assign may_yield0 = client0.write_valid ? client0.write_last : !in_burst_q;
  assign may_yield1 = client1.write_valid ? client1.write_last : !in_burst_q;

  assign client0.read_ready = read_grant[0] && read_free;
  assign client1.read_ready = read_grant[1] && read_free;
  assign client0.write_ready = write_grant[0] && write_free;
  assign client1.write_ready = write_grant[1] && write_free;

  weft_round_robin #(
      .Registered(1)
  ) u_reads (
      .clk_i,
      .rst_i,
      .requests_i({client1.read_valid, client0.read_valid}),
      .advance_i(read_free),
      .grant_o(read_grant),
      .index_o(reader)
  );

  weft_round_robin #(
      .Registered(1)
  ) u_writes (
      .clk_i,
      .rst_i,
      .requests_i({client1.write_valid, client0.write_valid}),
      .advance_i(write_free && (writer ? may_yield1 : may_yield0)),
      .grant_o(write_grant),
      .index_o(writer)
  );

  always_ff @(posedge clk_i) begin
    if (axi_i.arready) axi_o.arvalid <= 1'b0;
    if ((client0.read_valid || client1.read_valid) && read_free) begin
      axi_o.arvalid <= reader ? client1.read_valid : client0.read_valid;
      axi_o.ar.id <= reader;
      axi_o.ar.addr <= 64'({reader ? client1.read_line : client0.read_line, LineShift'(0)});
      axi_o.ar.len <= {4'b0, reader ? client1.read_length : client0.read_length};
    end

    if (axi_i.awready) axi_o.awvalid <= 1'b0;
    if (axi_i.wready) axi_o.wvalid <= 1'b0;
    if ((client0.write_valid || client1.write_valid) && write_free) begin
      automatic logic valid = writer ? client1.write_valid : client0.write_valid;
      automatic logic last = writer ? client1.write_last : client0.write_last;
      if (!in_burst_q) begin
        axi_o.awvalid <= valid;
        axi_o.aw.id <= writer;
        axi_o.aw.addr <= 64'({writer ? client1.write_line : client0.write_line, LineShift'(0)});
        axi_o.aw.len <= {4'b0, writer ? client1.write_length : client0.write_length};
      end
      axi_o.wvalid <= valid;
      axi_o.w.last <= last;
      if (writer) begin
        axi_o.w.data <= client1.write_data;
        axi_o.w.strb <= client1.write_strobe;
      end else begin
        axi_o.w.data <= client0.write_data;
        axi_o.w.strb <= client0.write_strobe;
      end
      if (valid) in_burst_q <= !last;
    end

    if (rst_i) begin
      {axi_o.arvalid, axi_o.awvalid, axi_o.wvalid, in_burst_q} <= '0;
      // The clients take every answer at once.
      {axi_o.rready, axi_o.bready} <= '1;
    end
  end

  // Clients count their beats.
  logic unused_last;
  assign unused_last = axi_i.rlast;

  // No logic may come between the pins and these registers: a simulator works out none when an answer comes.
  logic [1:0] data_valid_q, ack_valid_q;
  logic data_error_q, ack_error_q;
  line_t data_q;

  always_ff @(posedge clk_i) begin
    data_valid_q <= '0;
    ack_valid_q  <= '0;
    if (axi_i.rvalid && !rst_i) begin
      data_valid_q <= axi_i.rid ? 2'b10 : 2'b01;
      data_error_q <= axi_i.rresp != '0;
      data_q <= axi_i.rdata;
    end
    if (axi_i.bvalid && !rst_i) begin
      ack_valid_q <= axi_i.bid ? 2'b10 : 2'b01;
      ack_error_q <= axi_i.bresp != '0;
    end
  end

  assign client0.data_valid = data_valid_q[0];
  assign client1.data_valid = data_valid_q[1];
  assign client0.data = data_q;
  assign client1.data = data_q;
  assign client0.data_error = data_error_q;
  assign client1.data_error = data_error_q;

  assign client0.ack_valid = ack_valid_q[0];
  assign client1.ack_valid = ack_valid_q[1];
  assign client0.ack_error = ack_error_q;
  assign client1.ack_error = ack_error_q;
endmodule
