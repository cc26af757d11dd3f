// Code that only a simulator with timing could run, beside code that any can.
module watched (input clock, input odd, output logic set_early);
  sequence twice; odd ##2 odd; endsequence
  property alternates; @(posedge clock) odd |-> twice; endproperty
  by_name: assert property (alternates);
  if (1) repeated: cover property (@(posedge clock) odd [->3]);
  joined: assert property (@(posedge clock) (odd |=> !odd) and (!odd |=> odd)) else $error("stuck");
  checked: assert property (@(posedge clock) odd |=> !odd);

  task automatic pause; @(negedge clock); endtask
  // synthesis translate_off
  initial begin
    #1 begin set_early = 1; if (!odd) $error("too early to tell"); end
    pause;
    set_early = 0;
  end
  initial begin wait (odd); $display("says too much"); end
  initial #1000 $fatal(1, "out of time");
  logic own_clock = 0;
  always #5 own_clock = !own_clock;
  // synthesis translate_on
endmodule
