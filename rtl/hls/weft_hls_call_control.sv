// The control port of a kernel from C++, with the register map of Vitis HLS. Calls do not overlap, so the kernel
// is ready for the next as it ends.
module weft_hls_call_control
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Words = 4,  // from 0x10 on
    parameter logic [Words-1:0] IsResult = '0,  // the host reads these words from results_i
    parameter logic [Words-1:0] IsSize = '0,  // these start as all ones, which stands for no size
    parameter bit Chained = 1'b0,  // done holds until the host says to continue
    parameter bit Counted = 1'b0,  // 0x10 counts the runs of a call
    parameter bit MailsInputs = 1'b0,  // the kernel has a copy of its arguments, which 0x14 updates
    parameter bit MailsOutputs = 1'b0  // the host has one of the results, which 0x18 updates
) (
    input  logic         clk_i,
    input  logic         rst_i,
    input  logic         awvalid_i,
    output logic         awready_o,
    input  logic  [11:0] awaddr_i,
    input  logic         wvalid_i,
    output logic         wready_o,
    input  word_t        wdata_i,
    input  logic  [ 3:0] wstrb_i,
    output logic         bvalid_o,
    input  logic         bready_i,
    output logic  [ 1:0] bresp_o,
    input  logic         arvalid_i,
    output logic         arready_o,
    input  logic  [11:0] araddr_i,
    output logic         rvalid_o,
    input  logic         rready_i,
    output word_t        rdata_o,
    output logic  [ 1:0] rresp_o,
    output logic         interrupt_o,
    output logic         start_o,
    input  logic         busy_i,
    output logic         end_o,
    output word_t        arguments_o[Words],
    input  word_t        results_i  [Words]
);
  localparam logic [11:0] Status = 'h00, GlobalEnable = 'h04, Enables = 'h08, Events = 'h0c;
  localparam logic [11:0] Counter = 'h10, InputMailbox = 'h14, OutputMailbox = 'h18;

  typedef struct packed {logic is_pending, is_released;} mailbox_t;

  logic [11:0] address_q;
  logic writes, writes_low_byte, reads, launches, repeats, copies_inputs, copies_outputs;
  logic start_q, running_q, done_q, ready_q, restarts_q, global_enable_q;
  logic [1:0] enables_q, events_q;
  word_t runs_q, written_q[Words], shown[Words];
  mailbox_t inputs_q, outputs_q;

  assign awready_o = !wready_o && !bvalid_o;
  assign arready_o = !rvalid_o;
  assign {bresp_o, rresp_o} = '0;
  assign writes = wvalid_i && wready_o;
  assign writes_low_byte = writes && wstrb_i[0];
  assign reads = arvalid_i && arready_o;
  assign interrupt_o = global_enable_q && events_q != '0;

  assign launches = start_q && !running_q && !(Chained && done_q);
  assign end_o = running_q && !start_o && !busy_i;
  assign repeats = Counted && runs_q > 1;
  assign copies_inputs = inputs_q.is_pending && !running_q;
  assign copies_outputs = outputs_q.is_pending && !inputs_q.is_pending && (end_o || !start_q);

  for (genvar w = 0; w < Words; w++) begin : gen_word
    word_t copy_q;

    always_ff @(posedge clk_i) begin
      if (writes && address_q == 12'(16 + 4 * w)) written_q[w] <= overlay(written_q[w], wdata_i, wstrb_i);
      if (IsResult[w] ? MailsOutputs && copies_outputs : MailsInputs && copies_inputs)
        copy_q <= IsResult[w] ? results_i[w] : written_q[w];
      if (rst_i) {written_q[w], copy_q} <= {64{IsSize[w]}};
    end

    assign arguments_o[w] = MailsInputs && !IsResult[w] ? copy_q : written_q[w];
    assign shown[w] = !IsResult[w] ? written_q[w] : MailsOutputs ? copy_q : results_i[w];
  end

  function automatic word_t word_at(logic [11:0] address);
    if (address == Status) return 32'({restarts_q, 3'b0, ready_q, !start_q, done_q, start_q});
    if (address == GlobalEnable) return 32'(global_enable_q);
    if (address == Enables) return 32'(enables_q);
    if (address == Events) return 32'(events_q);
    if (address == Counter && Counted) return runs_q;
    if (address == InputMailbox && MailsInputs) return 32'(inputs_q);
    if (address == OutputMailbox && MailsOutputs) return 32'(outputs_q);
    return 32'(address[11:2]) - 4 < Words ? shown[index_bits(Words)'(address[11:2]-10'd4)] : '0;
  endfunction

  always_ff @(posedge clk_i) begin
    if (awready_o) address_q <= awaddr_i;
    wready_o <= (awvalid_i && awready_o) || (wready_o && !wvalid_i);
    bvalid_o <= writes || (bvalid_o && !bready_i);
    rvalid_o <= reads || (rvalid_o && !rready_i);
    if (reads) rdata_o <= word_at(araddr_i);
    if (reads && araddr_i == Status) {done_q, ready_q} <= {Chained && done_q, 1'b0};

    if (copies_inputs) inputs_q.is_pending <= 1'b0;
    if (copies_outputs) outputs_q.is_pending <= 1'b0;
    if (Chained && restarts_q) done_q <= 1'b0;
    if (writes_low_byte && address_q == Status && wdata_i[4]) done_q <= 1'b0;
    if (writes_low_byte && address_q == Events) events_q <= events_q ^ wdata_i[1:0];

    start_o <= launches;
    if (launches) running_q <= 1'b1;
    if (end_o) running_q <= 1'b0;
    if (end_o && repeats && runs_q != '1) runs_q <= runs_q - 1;
    if (end_o && !repeats) {start_q, done_q, ready_q, events_q} <= {restarts_q, 2'b11, events_q | enables_q};

    if (writes_low_byte && address_q == Status) restarts_q <= wdata_i[7];
    if (writes_low_byte && address_q == Status && wdata_i[0]) start_q <= 1'b1;
    if (writes_low_byte && address_q == GlobalEnable) global_enable_q <= wdata_i[0];
    if (writes_low_byte && address_q == Enables) enables_q <= wdata_i[1:0];
    if (writes && address_q == Counter && Counted) runs_q <= overlay(runs_q, wdata_i, wstrb_i);
    if (writes_low_byte && address_q == InputMailbox && MailsInputs) inputs_q <= {2{wdata_i[0]}};
    if (writes_low_byte && address_q == OutputMailbox && MailsOutputs) outputs_q <= {2{wdata_i[0]}};

    if (rst_i) begin
      {wready_o, bvalid_o, rvalid_o, start_o, start_q, running_q, done_q, ready_q, restarts_q} <= '0;
      {global_enable_q, enables_q, events_q, runs_q, inputs_q, outputs_q} <= '0;
    end
  end
endmodule
