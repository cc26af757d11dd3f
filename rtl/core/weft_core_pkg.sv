// What the parts around a plain core share. `weft link --core` puts them together.
package weft_core_pkg;
  // One access of the control port at a time. It stays as it is until it is answered.
  typedef struct packed {
    logic valid;
    logic writes;
    logic [31:0] offset;
    logic [31:0] value;
    logic [3:0] strobes;
  } access_t;

  // All zero, except in the cycle of the answer.
  typedef struct packed {
    logic valid;
    logic refused;
    logic [31:0] value;
  } answer_t;

  // Bursts end at multiples of their longest length, and so never cross 4 KB.
  function automatic int burst_beats(int data_bits);
    return data_bits > 128 ? 4096 / data_bits : 32;
  endfunction
endpackage
