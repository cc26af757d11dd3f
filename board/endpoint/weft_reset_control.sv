// Resets the device and both sides of the clock crossing, after a link reset, a function-level reset or the
// loss of the device's clock. The link's side lives on, so no TLP is cut short and no open tag is reused.
module weft_reset_control (
    input  logic link_clk_i,
    input  logic link_rst_i,
    input  logic function_reset_i,
    output logic function_reset_done_o,  // does not depend on the device's clock
    input  logic requester_idle_i,
    output logic connected_o,            // the link's side may use the crossing
    output logic crossing_rst_o,

    input  logic device_clk_i,
    input  logic device_clk_good_i,  // asynchronous
    output logic device_rst_o
);
  typedef enum logic [2:0] {
    Connected,
    Draining,   // open requests run to their end
    Resetting,  // until the device's side is seen to be in reset
    Clearing,   // both sides are in reset, for as long as there is a cause
    Releasing   // until the device's side is seen to have left it
  } state_e;

  // The device is in reset from power-up, which may be long before the link has a clock.
  state_e state_q = Resetting, state_d;
  logic hold_device_q = 1'b1, device_rst_q = 1'b1;
  logic hold_device, device_held, clock_good, cause;

  weft_synchronizer #(.PowerUpValue(1'b1)) u_hold (
      .clk_i(device_clk_i), .value_i(hold_device_q), .value_o(hold_device));
  always_ff @(posedge device_clk_i) device_rst_q <= hold_device;
  assign device_rst_o = device_rst_q;

  weft_synchronizer #(.Width(2)) u_status (
      .clk_i(link_clk_i), .value_i({device_rst_o, device_clk_good_i}), .value_o({device_held, clock_good}));

  assign cause = function_reset_i || !clock_good;

  always_comb begin
    state_d = state_q;
    unique case (state_q)
      Connected: if (cause) state_d = Draining;
      Draining: if (requester_idle_i) state_d = Resetting;
      Resetting: if (device_held) state_d = Clearing;
      Clearing: if (!cause) state_d = Releasing;
      default: if (!device_held) state_d = Connected;
    endcase
    if (link_rst_i) state_d = Resetting;
  end

  always_ff @(posedge link_clk_i) begin
    state_q <= state_d;
    connected_o <= state_d == Connected;
    hold_device_q <= state_d inside {Resetting, Clearing};
    crossing_rst_o <= state_d inside {Clearing, Releasing};
    function_reset_done_o <= function_reset_i && !connected_o && state_q != Draining;
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge link_clk_i) if (!link_rst_i) begin
    CrossingIsUsedOnlyOutOfReset : assert (connected_o -> !crossing_rst_o && !hold_device_q);
    FunctionResetEndsDisconnected : assert (function_reset_done_o -> !connected_o);
  end
`endif
endmodule
