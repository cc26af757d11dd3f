// The master of a kernel's control port. For each call it writes the packet's registers, of which the last starts the
// kernel, and it polls while any call is under way. The host's accesses go between two polls.
module weft_slot_caller
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_axi_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter protocol_e Protocol = ProtocolHandshake,
    parameter int Writes = 1,
    parameter word_t ControlOffset = 0,  // of the register with start and done
    // The word of the body at which they begin.
    parameter int FirstWord = CALL_WORDS
) (
    input logic  clk_i,
    input logic  rst_i,
    input logic  clk_body_i,
    input body_t body_i,

    // Each counts the calls that have come so far, and all are 0 while none is under way.
    input  logic        calling_i,
    input  call_count_t calls_i,
    output call_count_t accepted_o,  // the kernel has no more need of their arguments
    output call_count_t done_o,
    output call_count_t finished_o,  // they are done, and the kernel has been told to continue

    output logic       silent_o,
    output logic       refused_o,
    output logic [7:0] control_o,  // as it was last read

    input  logic         host_valid_i,
    input  host_access_t host_i,
    output host_answer_t host_o,

    output lite_request_t  port_o,
    input  lite_response_t port_i
);
  localparam int StartBit = 0, DoneBit = 1, IdleBit = 2, ReadyBit = 3, ContinueBit = 4, RestartBit = 7;
  // A kernel may take this long to lower done after continue.
  localparam int RestCycles = 16;
  localparam int IndexBits = index_bits(Writes);

  typedef enum logic [2:0] {
    Next,
    Write,
    Poll,
    Release,
    Rest,
    Host
  } state_e;

  state_e state_q;
  word_t offsets[2**IndexBits], values[2**IndexBits];
  logic [IndexBits:0] written_q;
  logic [10:0] waited_q;
  call_count_t begun_q;
  logic saw_start_q;
  // The call has asked for auto-restart, and the kernel has shown that it heeds that.
  logic asks_restart_q, restarts_q;

  logic unused_bits;
  assign unused_bits = ^{port_i.bresp[0], port_i.rresp[0]};
  assign silent_o = waited_q[$bits(waited_q)-1];

  always_ff @(posedge clk_body_i) begin
    if (body_i.valid && 32'(body_i.index) >= FirstWord) begin
      automatic logic [IndexBits:0] word = (IndexBits + 1)'(32'(body_i.index) - FirstWord);
      if (word[0]) values[word[IndexBits:1]] <= body_i.word;
      else offsets[word[IndexBits:1]] <= body_i.word;
    end
  end

  task automatic write(word_t offset, word_t value, state_e state);
    {port_o.awaddr, port_o.wdata} <= {offset, value};
    {port_o.awvalid, port_o.wvalid} <= '1;
    state_q <= state;
  endtask

  task automatic read(word_t offset, state_e state);
    port_o.araddr <= offset;
    port_o.arvalid <= 1'b1;
    state_q <= state;
  endtask

  /* verilator lint_off UNUSEDSIGNAL */  // It reads three bits.
  function automatic logic has_stopped(logic [7:0] control);
    return control[IdleBit] && !control[StartBit] && !control[RestartBit];
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  // The last done of a restarting kernel may come just after its idle, so it takes a second poll to clear that.
  // A kernel that shows neither start nor ready gives no sign of taking its arguments, so its calls do not overlap.
  task automatic heed(logic [7:0] control);
    logic restarts = restarts_q || (asks_restart_q && control[RestartBit]);
    logic is_done = restarts ? has_stopped(control) && has_stopped(control_o) : control[DoneBit];
    control_o <= control;
    restarts_q <= restarts;
    if (control[StartBit]) saw_start_q <= 1'b1;
    else if ((saw_start_q || control[ReadyBit]) && !asks_restart_q) accepted_o <= begun_q;
    if (is_done) done_o <= done_o + 1'b1;
    if (is_done && accepted_o == done_o) accepted_o <= done_o + 1'b1;

    if (Protocol == ProtocolChain && control[DoneBit]) begin
      write(ControlOffset, 32'd1 << ContinueBit | 32'(restarts && control[RestartBit]) << RestartBit, Release);
    end else if (is_done) begin
      finished_o <= done_o + 1'b1;
      state_q <= Next;
    end else if (host_valid_i || begun_q != calls_i) begin
      state_q <= Next;
    end else begin
      read(ControlOffset, Poll);
    end
  endtask

  always_ff @(posedge clk_i) begin
    if (port_i.awready) port_o.awvalid <= 1'b0;
    if (port_i.wready) port_o.wvalid <= 1'b0;
    if (port_i.arready) port_o.arvalid <= 1'b0;
    if (!silent_o) waited_q <= waited_q + 1'b1;
    host_o.valid <= 1'b0;

    case (state_q)
      Next: begin
        waited_q <= '0;
        if (calling_i && begun_q != calls_i) begin
          if (32'(written_q) != Writes) begin
            write(offsets[written_q[IndexBits-1:0]], values[written_q[IndexBits-1:0]], Write);
            written_q <= written_q + 1'b1;
          end else begin
            begun_q <= begun_q + 1'b1;
            {written_q, saw_start_q, restarts_q} <= '0;
            asks_restart_q <= port_o.wdata[RestartBit];
            if (Protocol == ProtocolNone) {accepted_o, done_o, finished_o} <= {3{calls_i}};
            else read(ControlOffset, Poll);
          end
        end else if (host_valid_i && !host_o.valid) begin
          if (host_i.writes) write(host_i.offset, host_i.value, Host);
          else read(host_i.offset, Host);
        end else if (begun_q != finished_o) begin
          read(ControlOffset, Poll);
        end
      end
      Write, Release:
      if (port_i.bvalid) begin
        refused_o <= refused_o || port_i.bresp[1];
        waited_q  <= '0;
        state_q   <= state_q == Release ? Rest : Next;
        if (state_q == Release) finished_o <= done_o;
      end
      Rest: if (32'(waited_q) == RestCycles) state_q <= Next;
      default:
      if (state_q == Host && host_i.writes) begin
        if (port_i.bvalid) begin
          host_o  <= '{valid: 1'b1, refused: port_i.bresp[1], value: '0};
          state_q <= Next;
        end
      end else if (port_i.rvalid) begin
        waited_q <= '0;
        state_q  <= Next;
        if (state_q == Host) host_o <= '{valid: 1'b1, refused: port_i.rresp[1], value: port_i.rdata};
        else refused_o <= refused_o || port_i.rresp[1];
        // A read clears done, so the host's counts as a poll too.
        if (port_o.araddr == ControlOffset && begun_q != finished_o) heed(port_i.rdata[7:0]);
      end
    endcase

    if (!calling_i) {begun_q, accepted_o, done_o, finished_o, written_q, refused_o, control_o} <= '0;
    if (rst_i) begin
      state_q <= Next;
      {waited_q, host_o.valid} <= '0;
      {port_o.awvalid, port_o.wvalid, port_o.arvalid, port_o.araddr} <= '0;
      {port_o.bready, port_o.rready} <= '1;
    end
  end
endmodule
