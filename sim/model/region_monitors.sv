// Tells the simulator what happens at the kernels' ports, through the functions in region_support.h. The monitors only
// read, and no card has them. Transfers are counted on each port's own clock, so a port that sleeps costs nothing.
// Levels are taken on the clock of the slots' control, which has an edge at a fault and whenever the simulator looks.

// Kind is a weft_monitor_kind. Channels that a port lacks are tied to 0.
module weft_port_monitor #(
    parameter int Kind = 0,
    parameter bit HasResponses = 0
) (
    input logic clk_i,
    input logic first_valid_i, first_ready_i, second_valid_i, second_ready_i, third_valid_i, third_ready_i,
    // Of the burst on the first channel.
    input logic [63:0] address_i,
    input logic [7:0] length_i,
    input logic [2:0] size_i,
    input logic uncalled_write_i
);
  /* verilator inline_module */
  localparam bit HasBursts = Kind == 1 || Kind == 2;

  longint unsigned notes;
  initial begin
    notes = $c64("weft_add_monitor(", $sformatf("%m"), ", ", Kind, ")");
    if (HasResponses) $c("weft_notes_at(", notes, ").has_responses = true;");
  end

  always @(posedge clk_i) begin
    if (first_valid_i && first_ready_i) begin
      if (HasBursts) $c("weft_note_burst(", notes, ", ", address_i, ", ", length_i, ", ", size_i, ");");
      $c("weft_note_transfer(", notes, ", 0);");
    end
    if (second_valid_i && second_ready_i) $c("weft_note_transfer(", notes, ", 1);");
    if (third_valid_i && third_ready_i) $c("weft_note_transfer(", notes, ", 2);");
    if (uncalled_write_i) $c("weft_note_uncalled_write(", notes, ");");
  end

  always @(posedge weft_region.clk0_i)
    $c("weft_note_levels(", notes, ", ",
       {third_valid_i, third_ready_i, second_valid_i, second_ready_i, first_valid_i, first_ready_i}, ");");
endmodule

module weft_call_monitor;
  /* verilator inline_module */
  longint unsigned notes;
  initial begin
    notes = $c64("weft_add_monitor(", $sformatf("%m"), ", 0)");
    $c("weft_note_counters(", notes, ", &", weft_slot.u_watchdog.idle_q, ", &", weft_slot.u_watchdog.stuck_q, ", &",
       weft_slot.u_watchdog.age_o, ");");
  end

  always @(posedge weft_region.clk0_i) begin
    $c("weft_note_levels(", notes, ", ", {
       weft_slot.rvalid_i, 1'b1, weft_slot.arvalid_o, weft_slot.arready_i, weft_slot.bvalid_i, 1'b1,
       weft_slot.wvalid_o, weft_slot.wready_i, weft_slot.awvalid_o, weft_slot.awready_i}, ");");
    $c("weft_note_limits(", notes, ", ", weft_slot.u_watchdog.idle_cycles_q[31:0], ", ",
       weft_slot.u_watchdog.deadlock_cycles_q[31:0], ");");
    $c("weft_note_call(", notes, ", ",
       {weft_slot.reset_o, weft_slot.cause_o != '0, weft_slot.finished, weft_slot.enable_o}, ");");
  end
endmodule

bind weft_slot weft_call_monitor u_monitor ();

bind weft_slot_reader weft_port_monitor #(.Kind(1)) u_monitor (
    .clk_i, .first_valid_i(arvalid_i), .first_ready_i(arready_o), .second_valid_i(rvalid_o), .second_ready_i(rready_i),
    .third_valid_i(1'b0), .third_ready_i(1'b0), .address_i(araddr_i), .length_i(arlen_i), .size_i(arsize_i),
    .uncalled_write_i(1'b0));

bind weft_slot_writer weft_port_monitor #(.Kind(2), .HasResponses(HasResponses)) u_monitor (
    .clk_i, .first_valid_i(awvalid_i), .first_ready_i(awready_o), .second_valid_i(wvalid_i), .second_ready_i(wready_o),
    .third_valid_i(bvalid_o), .third_ready_i(bready_i), .address_i(awaddr_i), .length_i(awlen_i), .size_i(awsize_i),
    .uncalled_write_i(!enable_i && !rst_i && (awvalid_i || wvalid_i)));

bind weft_slot_atomics weft_port_monitor #(.Kind(3)) u_monitor (
    .clk_i, .first_valid_i(req_valid_i), .first_ready_i(req_ready_o), .second_valid_i(rsp_valid_o),
    .second_ready_i(rsp_ready_i), .third_valid_i(1'b0), .third_ready_i(1'b0), .address_i('0), .length_i('0), .size_i('0),
    .uncalled_write_i(1'b0));

bind weft_slot_stream weft_port_monitor #(.Kind(4)) u_monitor (
    .clk_i, .first_valid_i(sender_valid_i), .first_ready_i(sender_ready_o), .second_valid_i(receiver_valid_o),
    .second_ready_i(receiver_ready_i), .third_valid_i(1'b0), .third_ready_i(1'b0), .address_i('0), .length_i('0),
    .size_i('0), .uncalled_write_i(1'b0));
