// The DMA engine: copies and fills rows of bytes, at any alignment, in and between host and global memory.
module weft_dma
  import weft_protocol_pkg::*;
  import weft_pkg::*;
#(
    // Words moved in a cycle: a power of two, up to a line.
    parameter int StepWords = LineWords,
    // Lines in flight: a power of two, from 16. It takes 256 to cover a trip across a fast PCIe link.
    parameter int BufferLines = 256
) (
    input logic clk_i,
    input logic rst_i,

    input  body_t  body_i,
    input  logic   start_i,
    input  logic   abort_i,
    output logic   done_o,
    output fault_t fault_o,

    weft_bus_if.client memory,
    weft_bus_if.client host
);
  localparam int BurstLines = BufferLines < 64 ? BufferLines / 4 : 16;
  localparam int UnackedBits = 10;

  logic from_host_q, to_host_q, fill_q, empty_q;
  word_t source_q, source_high_q, target_q, target_high_q;
  word_t last_byte_q, last_row_q, source_pitch_q, target_pitch_q;

  always_ff @(posedge clk_i) begin
    if (body_i.valid) begin
      automatic word_t last = body_i.word - 1'b1;
      // Only a fill has words past the DMA words.
      fill_q <= 32'(body_i.index) >= DMA_WORDS;
      case (32'(body_i.index))
        DMA_FLAGS: begin
          from_host_q <= (body_i.word & SIDE_SOURCE_HOST) != '0;
          to_host_q   <= (body_i.word & SIDE_TARGET_HOST) != '0;
        end
        DMA_SOURCE_LO: source_q <= body_i.word;
        DMA_SOURCE_HI: source_high_q <= body_i.word;
        DMA_TARGET_LO: target_q <= body_i.word;
        DMA_TARGET_HI: target_high_q <= body_i.word;
        DMA_ROW_BYTES: begin
          last_byte_q <= last;
          empty_q <= body_i.word == '0;
        end
        DMA_ROWS: begin
          last_row_q <= last;
          if (body_i.word == '0) empty_q <= 1'b1;
        end
        DMA_SOURCE_PITCH: source_pitch_q <= body_i.word;
        DMA_TARGET_PITCH: target_pitch_q <= body_i.word;
        default: ;
      endcase
    end
  end

  logic running_q, stop_q;
  logic [UnackedBits-1:0] unacked_q;
  logic read_valid, reader_idle, reader_done, write_valid, write_last, writer_idle, source_valid, source_pop;
  line_address_t read_line, write_line;
  logic [3:0] read_length, write_length;
  line_t source, write_data;
  strobe_t write_strobe;
  logic [$clog2(BufferLines):0] source_backlog;

  logic arrived, may_write, write_ready;
  assign arrived = memory.data_valid || host.data_valid;
  assign may_write = !unacked_q[UnackedBits-1];

  always_comb begin
    write_ready = 1'b0;
    if (write_valid) write_ready = may_write && (to_host_q ? host.write_ready : memory.write_ready);
  end

  always_ff @(posedge clk_i) begin
    done_o <= 1'b0;
    if (running_q) begin
      if ((memory.data_valid && memory.data_error) || (host.data_valid && host.data_error)
          || (memory.ack_valid && memory.ack_error) || (host.ack_valid && host.ack_error)) begin
        fault_o <= fault_t'(FAULT_BUS);
        stop_q  <= 1'b1;
      end
      if (abort_i) stop_q <= 1'b1;
      if (reader_idle && writer_idle && unacked_q == '0) begin
        running_q <= 1'b0;
        done_o <= 1'b1;
      end
      unacked_q <= unacked_q + UnackedBits'(write_ready && write_last) - UnackedBits'(memory.ack_valid || host.ack_valid);
    end else if (start_i) begin
      running_q <= 1'b1;
      stop_q <= 1'b0;
      fault_o <= NoFault;
      unacked_q <= '0;
    end
    if (rst_i) running_q <= 1'b0;
  end

  weft_dma_reader #(
      .BufferLines(BufferLines),
      .BurstLines (BurstLines)
  ) u_reader (
      .clk_i,
      .rst_i(rst_i || done_o),
      .start_i(start_i && !fill_q && !empty_q),
      .stop_i(stop_q || writer_idle),
      .source_i(source_q),
      .pitch_i(source_pitch_q),
      .last_byte_i(last_byte_q),
      .last_row_i(last_row_q),
      .valid_o(read_valid),
      .ready_i(from_host_q ? host.read_ready : memory.read_ready),
      .line_o(read_line),
      .length_o(read_length),
      .arrived_i(arrived),
      .consumed_i(source_pop),
      .idle_o(reader_idle),
      .done_o(reader_done)
  );

  weft_fifo #(
      .Width($bits(line_t)),
      .Depth(BufferLines),
      .InBlockRam(BufferLines > 16)
  ) u_buffer (
      .clk_i,
      .rst_i(rst_i || done_o),
      .push_i(arrived),
      .data_i(from_host_q ? host.data : memory.data),
      .pop_i(source_pop),
      .valid_o(source_valid),
      .data_o(source),
      .backlog_o(source_backlog)
  );

  weft_dma_writer #(
      .StepWords (StepWords),
      .BurstLines(BurstLines)
  ) u_writer (
      .clk_i,
      .rst_i,
      .body_i,
      .start_i(start_i && !empty_q),
      .stop_i(stop_q),
      .fill_i(fill_q),
      .target_i(target_q),
      .target_pitch_i(target_pitch_q),
      .source_offset_i(source_q[LineShift-1:0]),
      .source_pitch_i(source_pitch_q[LineShift-1:0]),
      .last_byte_i(last_byte_q),
      .last_row_i(last_row_q),
      .source_valid_i(source_valid),
      .source_i(source),
      .burst_at_hand_i(source_backlog >> $clog2(BurstLines) != '0 || reader_done),
      .source_pop_o(source_pop),
      .valid_o(write_valid),
      .ready_i(write_ready),
      .line_o(write_line),
      .length_o(write_length),
      .last_o(write_last),
      .data_o(write_data),
      .strobe_o(write_strobe),
      .idle_o(writer_idle)
  );

  assign memory.read_valid = read_valid && !from_host_q;
  assign memory.read_line = read_line;
  assign memory.read_length = read_length;
  assign memory.write_valid = write_valid && may_write && !to_host_q;
  assign memory.write_line = write_line;
  assign memory.write_length = write_length;
  assign memory.write_last = write_last;
  assign memory.write_data = write_data;
  assign memory.write_strobe = write_strobe;

  assign host.read_valid = read_valid && from_host_q;
  assign host.read_line = {source_high_q, read_line};
  assign host.read_length = read_length;
  assign host.write_valid = write_valid && may_write && to_host_q;
  assign host.write_line = {target_high_q, write_line};
  assign host.write_length = write_length;
  assign host.write_last = write_last;
  assign host.write_data = write_data;
  assign host.write_strobe = write_strobe;

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    DataComesFromOneSide : assert (!(memory.data_valid && host.data_valid));
    IdleEngineLeavesTheBusesAlone :
    assert (!running_q -> !(read_valid || write_valid || arrived || memory.ack_valid || host.ack_valid));
  end
`endif
endmodule
