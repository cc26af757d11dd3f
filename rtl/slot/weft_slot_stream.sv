// An AXI-Stream link from one kernel to another: a queue that holds at least Depth beats.
module weft_slot_stream
  import weft_protocol_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int Width = 32,
    parameter int Depth = 16
) (
    input  logic clk_i,
    output logic awake_o,
    input  logic rst_i,

    input  logic             sender_stall_i,
    output port_status_t     sender_status_o,
    input  logic             sender_valid_i,
    output logic             sender_ready_o,
    input  logic [Width-1:0] sender_payload_i,

    input  logic             receiver_stall_i,
    output port_status_t     receiver_status_o,
    output logic             receiver_valid_o,
    input  logic             receiver_ready_i,
    output logic [Width-1:0] receiver_payload_o
);
  localparam int QueueBits = $clog2(Depth + 2);

  logic push, pop, has_beat, offered_q, pushed_q, popped_q, unsteady, offer_stirs;
  logic [QueueBits:0] backlog;

  assign push = sender_valid_i && sender_ready_o;
  assign pop = receiver_valid_o && receiver_ready_i;
  assign receiver_valid_o = has_beat && (offered_q || !receiver_stall_i);

  assign sender_status_o = '{
          cause: unsteady ? cause_t'(CAUSE_T_UNSTEADY) : NoCause,
          blocked_by: sender_valid_i && 32'(backlog) >= Depth ? cause_t'(CAUSE_STREAM_FULL) : NoCause,
          moved: pushed_q,
          default: '0
      };
  assign receiver_status_o = '{
          cause: NoCause,
          blocked_by: receiver_ready_i && !has_beat ? cause_t'(CAUSE_STREAM_EMPTY) : NoCause,
          moved: popped_q,
          default: '0
      };

  always_ff @(posedge clk_i) begin
    sender_ready_o <= !rst_i && 32'(backlog) < Depth && !sender_stall_i;
    {pushed_q, popped_q} <= {push, pop};
    offered_q <= receiver_valid_o && !receiver_ready_i;
  end

  weft_slot_steady #(
      .Width(Width)
  ) u_steady (
      .clk_i,
      .rst_i,
      .valid_i  (sender_valid_i),
      .ready_i  (sender_ready_o),
      .payload_i(sender_payload_i),
      .broken_o (unsteady),
      .stirs_o  (offer_stirs)
  );

  weft_fifo #(
      .Width(Width),
      .Depth(2 ** QueueBits)
  ) u_queue (
      .clk_i,
      .rst_i,
      .push_i(push),
      .data_i(sender_payload_i),
      .pop_i(pop),
      .valid_o(has_beat),
      .data_o(receiver_payload_o),
      .backlog_o(backlog)
  );

  weft_sleep_timer u_sleep (
      .clk_i,
      .stir_i(offer_stirs || pop),
      .busy_i(1'b0),
      .awake_o
  );
endmodule
