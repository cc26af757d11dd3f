// Finds the window that an address is near, among those of a call's buffers. If there is none, it gives all zeros.
module weft_slot_window_search
  import weft_pkg::*;
#(
    parameter int Buffers = 1
) (
    input  window_t buffers_i[Buffers],
    input  logic    valid_i,
    input  word_t   address_i,
    output window_t window_o
);
  // Arguments that overlap have the same window, and no others are near each other, so the finds can be ORed.
  always_comb begin
    window_o = '0;
    if (valid_i) for (int i = 0; i < Buffers; i++) if (is_near(buffers_i[i], address_i)) window_o |= buffers_i[i];
  end
endmodule
