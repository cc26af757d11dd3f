// Calls a kernel through its control port: writes the packet's registers, of which the last starts it, and polls
// until it is done.
module weft_slot_caller
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_axi_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter protocol_e Protocol = ProtocolHandshake,
    parameter int Writes = 1,
    // The word of the body at which they begin.
    parameter int FirstWord = CALL_WORDS
) (
    input logic  clk_i,
    input logic  enable_i,  // high for the length of a call
    input logic  clk_body_i,
    input body_t body_i,

    output logic       finished_o,
    output logic       silent_o,
    output logic       refused_o,
    output logic [7:0] control_o,  // as it was last read

    output lite_request_t  port_o,
    input  lite_response_t port_i
);
  localparam int DoneBit = 1;
  localparam word_t Continue = 32'h10;
  localparam int IndexBits = index_bits(Writes);

  typedef enum logic [2:0] {
    Next,
    Write,
    Poll,
    Release,
    Finished
  } state_e;

  state_e state_q;
  word_t offsets[2**IndexBits], values[2**IndexBits];
  logic [IndexBits:0] written_q;
  logic [10:0] waited_q;

  logic unused_bits;
  assign unused_bits = ^{port_i.rdata[31:8], port_i.bresp[0], port_i.rresp[0]};

  assign finished_o = state_q == Finished;
  assign silent_o   = waited_q[$bits(waited_q)-1];

  always_ff @(posedge clk_body_i) begin
    if (body_i.valid && 32'(body_i.index) >= FirstWord) begin
      automatic logic [IndexBits:0] word = (IndexBits + 1)'(32'(body_i.index) - FirstWord);
      if (word[0]) values[word[IndexBits:1]] <= body_i.word;
      else offsets[word[IndexBits:1]] <= body_i.word;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!enable_i) begin
      state_q <= Next;
      written_q <= '0;
      waited_q <= '0;
      refused_o <= 1'b0;
      control_o <= '0;
      {port_o.awvalid, port_o.wvalid, port_o.arvalid, port_o.araddr} <= '0;
      {port_o.bready, port_o.rready} <= '1;
    end else begin
      if (port_i.awready) port_o.awvalid <= 1'b0;
      if (port_i.wready) port_o.wvalid <= 1'b0;
      if (port_i.arready) port_o.arvalid <= 1'b0;
      if (!silent_o) waited_q <= waited_q + 1'b1;

      case (state_q)
        Next:
        if (32'(written_q) != Writes) begin
          port_o.awaddr <= offsets[written_q[IndexBits-1:0]];
          port_o.wdata <= values[written_q[IndexBits-1:0]];
          {port_o.awvalid, port_o.wvalid} <= '1;
          written_q <= written_q + 1'b1;
          state_q <= Write;
        end else begin
          port_o.arvalid <= Protocol != ProtocolNone;
          state_q <= Protocol != ProtocolNone ? Poll : Finished;
        end
        Write, Release:
        if (port_i.bvalid) begin
          refused_o <= port_i.bresp[1];
          waited_q  <= '0;
          state_q   <= state_q == Write ? Next : Finished;
        end
        Poll:
        if (port_i.rvalid) begin
          refused_o <= port_i.rresp[1];
          waited_q  <= '0;
          control_o <= port_i.rdata[7:0];
          if (!port_i.rdata[DoneBit]) begin
            port_o.arvalid <= 1'b1;
          end else if (Protocol == ProtocolChain) begin
            port_o.awaddr <= '0;
            port_o.wdata <= Continue;
            {port_o.awvalid, port_o.wvalid} <= '1;
            state_q <= Release;
          end else begin
            state_q <= Finished;
          end
        end
        default: waited_q <= '0;
      endcase
    end
  end
endmodule
