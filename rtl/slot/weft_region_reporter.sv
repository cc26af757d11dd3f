// Speaks for all slots and for the engine of their registers, which comes last: sends their completion records to the
// device, one at a time, and sums up their state.
module weft_region_reporter
  import weft_pkg::*;
  import weft_region_pkg::*;
  import weft_slot_pkg::*;
#(
    parameter int Slots = 1,
    parameter word_t Image = 1
) (
    input  logic           clk_i,
    input  logic           clk_control_i,
    output logic           control_awake_o,
    input  to_region_t     device_i,
    output region_status_t status_o,

    input  slot_status_t     statuses_i    [Slots],
    input  slot_status_t     registers_i,
    input  logic [Slots:0]   stirs_control_i,
    input  logic [Slots-1:0] moved_i,
    input  logic [Slots-1:0] unhindered_i,
    output record_index_t    record_index_o,
    input  word_t            record_words_i[Slots+1],
    output logic [Slots:0]   reported_o,
    output logic             anything_moved_o,
    output logic             any_unhindered_o,
    output slot_set_t        listening_o
);
  logic asking_q, asked_q, record_valid_q, overrun_q, starts_q;
  logic [index_bits(Slots+1)-1:0] slot_q;
  word_t record_word_q;
  logic [RegisterEngine:0] running_q;
  tag_set_t pending_q;

  logic starts, busy, unused_device;
  assign unused_device = ^{device_i, registers_i};

  assign status_o = '{
          slots: slot_count_t'(Slots),
          overrun: overrun_q,
          starts: starts_q,
          record_valid: record_valid_q,
          running: running_q,
          image: Image,
          record_word: record_word_q
      };

  always_comb begin
    {listening_o, starts} = '0;
    busy = registers_i.busy;
    for (int i = 0; i < Slots; i++) begin
      listening_o[i] = statuses_i[i].listening;
      starts |= statuses_i[i].starts;
      busy |= statuses_i[i].busy;
    end
  end

  always_ff @(posedge clk_i) begin
    anything_moved_o <= device_i.others_running || moved_i != '0 || starts || registers_i.starts;
    any_unhindered_o <= unhindered_i != '0;
  end

  always_ff @(posedge clk_control_i) begin
    automatic slot_set_t running = '0, reporting = '0;
    automatic logic overrun = registers_i.overrun;
    for (int i = 0; i < Slots; i++) begin
      running[i] = statuses_i[i].running;
      reporting[i] = statuses_i[i].reporting;
      overrun |= statuses_i[i].overrun;
    end
    running_q <= {registers_i.running, running};
    overrun_q <= overrun;
    starts_q <= starts;
    pending_q <= device_i.pending;

    reported_o <= '0;
    if (asking_q) begin
      record_index_o <= record_index_o + 1'b1;
      if (record_index_o == '1) begin
        asking_q   <= 1'b0;
        reported_o <= (Slots + 1)'(1) << slot_q;
      end
    end else if ((reporting != '0 || registers_i.reporting) && !asked_q && !device_i.record_full) begin
      asking_q <= 1'b1;
      slot_q <= $bits(slot_q)'(Slots);
      for (int i = Slots - 1; i >= 0; i--) if (reporting[i]) slot_q <= $bits(slot_q)'(i);
      record_index_o <= '0;
    end
    asked_q <= asking_q;
    record_valid_q <= asked_q;
    if (asked_q) record_word_q <= record_words_i[slot_q];

    if (device_i.reset) {asking_q, asked_q, record_valid_q, overrun_q, running_q} <= '0;
  end

  // A block of its own, so that a simulator works it out only when the device's side has changed.
  logic device_stirs;
  always_comb begin
    device_stirs = device_i.reset || device_i.aborting || device_i.push;
    if (device_i.pending != pending_q) device_stirs = 1'b1;
  end

  // The longest stillness is a NOP's, from its last word to its record.
  weft_sleep_timer #(
      .Linger(12)
  ) u_sleep (
      .clk_i(clk_control_i),
      .stir_i(device_stirs || stirs_control_i != '0),
      .busy_i(busy),
      .awake_o(control_awake_o)
  );
endmodule
