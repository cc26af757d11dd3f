// An AXI4 master of the region's own, to one bank of global memory. It stands where the device's edge does for an arbiter.
// It needs no gateway: its ports have no atomics, and their reads come after the acknowledgements that matter to them.
module weft_region_bank
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_axi_pkg::*;
  import weft_region_pkg::*;
(
    input  logic clk_i,
    output logic awake_o,
    input  logic rst_i,

    input  logic         access_valid_i,
    input  source_t      source_i,
    input  access_t      access_i,
    input  line_t        store_data_i,
    output logic         asked_o,  // an access has just arrived
    output from_memory_t memory_o,
    output line_t        answer_data_o,

    output axi_request_t  axi_o,
    // It goes straight into registers: a simulator works out no logic when it changes.
    input  axi_response_t axi_i
);
  localparam int Bursts = 256;  // in flight, each way
  localparam int IndexBits = $clog2(AccessCredits);

  typedef struct packed {
    source_t source;
    length_t length;
    strobe_t strobe;  // of a write's line, or of a read's last
  } burst_t;

  typedef struct packed {
    logic is_write;
    line_address_t line;
    burst_t burst;
  } request_t;

  logic [$bits(request_t)-1:0] requests[AccessCredits];
  logic [$bits(line_t)-1:0] lines[AccessCredits];
  logic [IndexBits:0] pushed_q, sent_q;
  logic in_burst_q, opens_read_q, opens_write_q, data_valid_q, ack_valid_q, error_q;
  burst_t opened_q, reader;
  source_t writer_source;
  length_t writer_length, beat_q;
  line_t data_q;
  logic is_reading, is_writing;
  logic [$clog2(Bursts):0] readers, writers;

  logic unused_fields;
  assign unused_fields = ^{access_i, axi_i.rid, axi_i.bid, axi_i.rlast};
  assign awake_o = pushed_q != sent_q || is_reading || is_writing || (readers | writers) != '0;

  task automatic send(request_t request);
    axi_burst_t burst = '{id: 1'b0, len: 8'(request.burst.length), addr: 64'({request.line, LineShift'(0)})};
    logic may_read = (!axi_o.arvalid || axi_i.arready) && 32'(readers) < Bursts - 2;
    logic may_open = (!axi_o.awvalid || axi_i.awready) && 32'(writers) < Bursts - 2;
    logic may_write = (!axi_o.wvalid || axi_i.wready) && (in_burst_q || may_open);
    if (request.is_write ? may_write : may_read) begin
      sent_q <= sent_q + 1'b1;
      memory_o.access_taken <= 1'b1;
      opened_q <= request.burst;
      if (request.is_write) begin
        axi_o.wvalid <= 1'b1;
        axi_o.w <= '{last: request.burst.length == '0, strb: request.burst.strobe, data: lines[sent_q[IndexBits-1:0]]};
        in_burst_q <= request.burst.length != '0;
        if (!in_burst_q) {axi_o.awvalid, axi_o.aw, opens_write_q} <= {1'b1, burst, 1'b1};
      end else begin
        {axi_o.arvalid, axi_o.ar, opens_read_q} <= {1'b1, burst, 1'b1};
      end
    end
  endtask

  always_ff @(posedge clk_i) begin
    {memory_o, opens_read_q, opens_write_q} <= '0;
    if (axi_i.arready) axi_o.arvalid <= 1'b0;
    if (axi_i.awready) axi_o.awvalid <= 1'b0;
    if (axi_i.wready) axi_o.wvalid <= 1'b0;
    if (pushed_q != sent_q) send(requests[sent_q[IndexBits-1:0]]);

    asked_o <= access_valid_i;
    if (access_valid_i) begin
      requests[pushed_q[IndexBits-1:0]] <= {
        access_i.is_write, access_i.address[31:LineShift], source_i, access_i.length, access_i.strobe_or_expected
      };
      if (access_i.is_write) lines[pushed_q[IndexBits-1:0]] <= store_data_i;
      pushed_q <= pushed_q + 1'b1;
    end

    {data_valid_q, ack_valid_q} <= {axi_i.rvalid, axi_i.bvalid};
    error_q <= (axi_i.rvalid && axi_i.rresp != '0) || (axi_i.bvalid && axi_i.bresp != '0);
    if (axi_i.rvalid) data_q <= axi_i.rdata;
    memory_o.bus_error <= error_q;
    if (data_valid_q) begin
      {memory_o.answered, memory_o.answer_source} <= {1'b1, reader.source};
      answer_data_o <= data_q;
      if (reader.strobe != '1 && beat_q == reader.length)
        for (int i = 0; i < LIMIT_LINE_BYTES; i++) if (!reader.strobe[i]) answer_data_o[i/4][8*(i%4)+:8] <= '0;
      beat_q <= beat_q == reader.length ? '0 : beat_q + 1'b1;
    end
    if (ack_valid_q) begin
      {memory_o.acked, memory_o.acked_source} <= {1'b1, writer_source};
      memory_o.acked_lines <= line_count_t'(writer_length) + 1'b1;
    end

    if (rst_i) begin
      {axi_o.arvalid, axi_o.awvalid, axi_o.wvalid, memory_o, asked_o} <= '0;
      {axi_o.rready, axi_o.bready} <= '1;
      {pushed_q, sent_q, in_burst_q, opens_read_q, opens_write_q, data_valid_q, ack_valid_q, error_q, beat_q} <= '0;
    end
  end

  weft_fifo #(
      .Width($bits(burst_t)),
      .Depth(Bursts)
  ) u_readers (
      .clk_i,
      .rst_i,
      .push_i(opens_read_q),
      .data_i(opened_q),
      .pop_i(data_valid_q && beat_q == reader.length),
      .valid_o(is_reading),
      .data_o(reader),
      .backlog_o(readers)
  );

  weft_fifo #(
      .Width($bits(source_t) + $bits(length_t)),
      .Depth(Bursts)
  ) u_writers (
      .clk_i,
      .rst_i,
      .push_i(opens_write_q),
      .data_i({opened_q.source, opened_q.length}),
      .pop_i(ack_valid_q),
      .valid_o(is_writing),
      .data_o({writer_source, writer_length}),
      .backlog_o(writers)
  );

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    NeedsNoGateway : assert (access_valid_i -> !access_i.is_atomic && (access_i.is_write || access_i.unordered));
    ArbiterKeepsToItsCredits : assert (access_valid_i -> 32'($bits(pushed_q)'(pushed_q - sent_q)) < AccessCredits);
  end
`endif
endmodule
