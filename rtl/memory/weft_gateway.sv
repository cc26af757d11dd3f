// The one point through which kernels reach global memory. Requests take effect in the order in which they
// pass here: AXI does not order a read after a write, so a read waits while its line has a write in flight.
// That is why a fence or a barrier has nothing to wait for.
module weft_gateway
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_memory_pkg::*;
#(
    parameter int Clients = 1
) (
    input logic clk_i,
    input logic rst_i,
    // Memory may have changed by another way than this.
    input logic dma_ends_i,
    input logic kernel_starts_i,

    input  logic [Clients-1:0] request_valid_i,
    input  request_t           request_i      [Clients],
    // A read that need not wait for writes, as its client has seen the acknowledgement of any that matters.
    input  logic [Clients-1:0] request_unordered_i,
    output logic [Clients-1:0] request_pop_o,
    input  line_t              store_data_i   [Clients],
    output logic [Clients-1:0] store_pop_o,

    // A read's line, or an atomic's old value in every word.
    output logic [Clients-1:0] answer_valid_o,
    output request_id_t        answer_id_o,
    output line_t              answer_data_o,
    // A write has left, and a write has been acknowledged.
    output logic [Clients-1:0] written_o,
    output logic [Clients-1:0] acked_o,
    output logic [Clients-1:0] error_o,
    output logic               busy_o,  // it holds a request

    weft_bus_if.client memory
);
  localparam int InFlight = 256;
  localparam int HazardBits = 8;

  typedef logic [index_bits(Clients)-1:0] client_t;
  typedef logic [$clog2(InFlight):0] backlog_t;
  typedef logic [11:0] serial_t;
  typedef struct packed {
    logic for_atomic;
    client_t client;
    request_id_t id;
    strobe_t strobe;
  } reader_t;

  logic valid_q;
  request_t request_q;
  client_t client_q, turn;
  logic [Clients-1:0] grant;
  logic [HazardBits-1:0] hazard_slot_q;

  // Writes are numbered and acknowledged in order. A stale number only delays a read.
  serial_t last_write[2**HazardBits];
  serial_t next_write_q, next_ack_q;
  // The request's line may have a write in flight. If any line has, finding out takes a cycle.
  logic hazard_q;

  logic atomic_fetch, atomic_ready, atomic_changes_word;
  word_t atomic_old, atomic_new;
  backlog_t readers_backlog, writers_backlog;
  reader_t reader;
  client_t writer;
  logic unused_reader_valid, unused_writer_valid;

  logic is_read, is_write, is_atomic;
  assign busy_o = valid_q;
  assign is_read = valid_q && request_q.kind == RequestRead;
  assign is_write = valid_q && request_q.kind == RequestWrite;
  assign is_atomic = valid_q && request_q.kind == RequestAtomic;

  assign memory.read_valid = (is_read || atomic_fetch) && !hazard_q && !readers_backlog[$clog2(InFlight)];
  assign memory.read_line = request_q.line;
  assign memory.read_length = '0;

  // An atomic writes first, and answers in a cycle that no read needs.
  logic atomic_written_q;
  assign memory.write_valid = (is_write || (atomic_ready && atomic_changes_word && !atomic_written_q))
      && !writers_backlog[$clog2(InFlight)];
  assign memory.write_line = request_q.line;
  assign memory.write_length = '0;
  assign memory.write_last = 1'b1;
  assign memory.write_data = is_write ? store_data_i[client_q] : {LineWords{atomic_new}};
  assign memory.write_strobe = is_write ? request_q.strobe_or_expected : strobe_t'(4'hf) << {request_q.word, 2'b0};

  logic read_sent, write_sent, atomic_finishes, takes_request;
  assign read_sent = memory.read_valid && memory.read_ready;
  assign write_sent = memory.write_valid && memory.write_ready;
  assign takes_request = !valid_q || (is_atomic ? atomic_finishes : read_sent || write_sent);

  always_comb begin
    atomic_finishes = 1'b0;
    if (atomic_ready) atomic_finishes = !memory.data_valid && (!atomic_changes_word || atomic_written_q || write_sent);
  end

  assign request_pop_o = takes_request ? request_valid_i & grant : '0;
  assign store_pop_o = is_write && write_sent ? Clients'(1) << client_q : '0;

  weft_round_robin #(
      .Count(Clients),
      .Registered(1)
  ) u_arbiter (
      .clk_i,
      .rst_i,
      .requests_i(request_valid_i),
      .advance_i(takes_request),
      .grant_o(grant),
      .index_o(turn)
  );

  always_ff @(posedge clk_i) begin
    answer_valid_o <= '0;
    written_o <= '0;
    acked_o <= '0;
    error_o <= '0;
    if (memory.data_valid || memory.ack_valid) begin
      if (memory.data_valid && !reader.for_atomic) answer_valid_o <= Clients'(1) << reader.client;
      if (memory.ack_valid) acked_o <= Clients'(1) << writer;
      error_o <= Clients'(memory.data_valid && memory.data_error) << reader.client
          | Clients'(memory.ack_valid && memory.ack_error) << writer;
    end
    if (memory.data_valid) begin
      answer_id_o   <= reader.id;
      answer_data_o <= memory.data;
      if (reader.strobe != '1)
        for (int i = 0; i < LIMIT_LINE_BYTES; i++) if (!reader.strobe[i]) answer_data_o[i/4][8*(i%4)+:8] <= '0;
    end else if (atomic_finishes) begin
      answer_valid_o <= Clients'(1) << client_q;
      answer_id_o <= request_q.id;
      answer_data_o <= {LineWords{atomic_old}};
    end

    if (hazard_q) hazard_q <= serial_t'(last_write[hazard_slot_q] - next_ack_q) < serial_t'(next_write_q - next_ack_q);
    if (memory.ack_valid) next_ack_q <= next_ack_q + 1'b1;
    if (write_sent) begin
      last_write[hazard_slot_q] <= next_write_q;
      next_write_q <= next_write_q + 1'b1;
      atomic_written_q <= 1'b1;
      written_o <= Clients'(1) << client_q;
    end

    if (takes_request) begin
      valid_q <= request_valid_i[turn];
      if (request_valid_i != '0) begin
        automatic line_address_t line = request_i[turn].line;
        request_q <= request_i[turn];
        hazard_slot_q <= HazardBits'(line ^ line >> HazardBits ^ line >> 2 * HazardBits);
        hazard_q <= (write_sent || next_write_q != next_ack_q) && !request_unordered_i[turn];
        atomic_written_q <= 1'b0;
        client_q <= turn;
      end
    end

    if (rst_i) begin
      valid_q <= 1'b0;
      client_q <= '0;
      next_write_q <= '0;
      next_ack_q <= '0;
    end
  end

  weft_fifo #(
      .Width($bits(reader_t)),
      .Depth(InFlight)
  ) u_readers (
      .clk_i,
      .rst_i,
      .push_i(read_sent),
      .data_i({is_atomic, client_q, request_q.id, request_q.strobe_or_expected}),
      .pop_i(memory.data_valid),
      .valid_o(unused_reader_valid),
      .data_o(reader),
      .backlog_o(readers_backlog)
  );

  weft_fifo #(
      .Width($bits(client_t)),
      .Depth(InFlight)
  ) u_writers (
      .clk_i,
      .rst_i,
      .push_i(write_sent),
      .data_i(client_q),
      .pop_i(memory.ack_valid),
      .valid_o(unused_writer_valid),
      .data_o(writer),
      .backlog_o(writers_backlog)
  );

  weft_atomic_unit u_atomic (
      .clk_i,
      .rst_i,
      .forget_all_i(dma_ends_i || kernel_starts_i),
      .request_i(request_q),
      .valid_i(is_atomic),
      .written_i(is_write),
      .fetch_o(atomic_fetch),
      .fetch_taken_i(read_sent),
      .fetched_i(memory.data_valid && reader.for_atomic),
      .fetched_line_i(memory.data),
      .ready_o(atomic_ready),
      .changes_o(atomic_changes_word),
      .old_o(atomic_old),
      .new_o(atomic_new),
      .finish_i(atomic_finishes)
  );

`ifdef WEFT_ASSERT
  logic unordered_q;
  line_address_t written_lines[2**$bits(serial_t)];

  always_ff @(posedge clk_i) if (!rst_i) begin
    if (takes_request) unordered_q <= request_unordered_i[turn];
    if (write_sent) written_lines[next_write_q] <= request_q.line;
    if (read_sent && !unordered_q) begin
      for (serial_t write = next_ack_q; write != next_write_q; write++)
        ReadNeverPassesAWriteToItsLine : assert (written_lines[write] != request_q.line);
    end
    OneAccessAtATime : assert (!(memory.read_valid && memory.write_valid));
    OneAnswerAtATime : assert ($onehot0(answer_valid_o));
  end
`endif
endmodule
