// A local or a private array, in one bank of block RAM for each lane. Local words are interleaved, so
// lanes that conflict in a bank take turns, unless they load the same word. A private bank is its lane's own.
//
// Block RAM keeps its contents through a reset, and takes long to clear. So each word has a mark, and
// reads as zero until it is written. Marks are cleared many at a time. An access outside the array
// writes nothing, and reads zero.
module weft_hls_ram
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Lanes = 1,
    parameter int TagBits = 8,
    parameter bit Private = 1'b0,
    parameter word_t Base = '0,
    parameter int Bytes = 1024,
    parameter int Copies = 1  // one for each work-group's slot, or for each token
) (
    input  logic                               clk_i,
    input  logic                               rst_i,
    input  logic                               invalidate_i,  // a launch has ended
    input  logic                               valid_i,
    input  logic    [           TagBits-1:0]   tag_i,
    input  logic    [index_bits(Copies)-1:0]   copy_i,
    input  access_t                            accesses_i[Lanes],
    output logic                               ready_o,
    output logic                               done_o,
    output logic    [           TagBits-1:0]   tag_o,
    output word_t                              results_o [Lanes]
);
  localparam int Interleave = Private ? 1 : Lanes;
  localparam int CopyRows = ((Bytes + 3) / 4 + Interleave - 1) / Interleave;
  localparam int RowBits = index_bits(Copies * CopyRows);
  localparam int LaneBits = index_bits(Lanes);
  localparam word_t OffsetMask = 2 ** $clog2(Bytes) - 1;
  // A bank's marks are as narrow as lets them be cleared while the next launch's arguments arrive.
  localparam int MarkColumnBits = RowBits <= 6 ? 0 : RowBits <= 12 ? RowBits - 6 : 6;
  localparam int MarkRowBits = RowBits - MarkColumnBits;
  localparam int MarkColumns = 2 ** MarkColumnBits;

  typedef logic [LaneBits-1:0] lane_t;
  typedef logic [RowBits-1:0] row_t;

  logic [Lanes-1:0] served_q, pending, serves, used, serves_q, strays, strays_q;
  lane_t bank_of[Lanes], owner[Lanes], bank_of_q[Lanes];
  row_t row_of[Lanes];
  logic [1:0] offset_q[Lanes];
  word_t old_words[Lanes];
  logic last_q, clearing_q, clears_q;
  logic [MarkRowBits-1:0] cleared_q;
  logic [TagBits-1:0] tag_q;

  always_comb begin
    used = '0;
    for (int l = 0; l < Lanes; l++) begin
      automatic word_t word = (accesses_i[l].address & OffsetMask) >> 2;
      automatic word_t row = copy_i * CopyRows + word / Interleave;
      automatic logic unused_upper_bits = ^row[31:RowBits];
      strays[l]  = (accesses_i[l].address ^ Base) >= Bytes;
      pending[l] = valid_i && !clearing_q && accesses_i[l].wanted && !strays[l] && !served_q[l];
      bank_of[l] = lane_t'(Private ? l : word % Lanes);
      row_of[l]  = row[RowBits-1:0];
      owner[l]   = lane_t'(l);
    end
    serves = pending;
    if (Private) begin
      used = pending;
    end else if (valid_i) begin
      for (int b = 0; b < Lanes; b++) begin
        for (int l = Lanes - 1; l >= 0; l--) begin
          if (pending[l] && bank_of[l] == lane_t'(b)) {used[b], owner[b]} = {1'b1, lane_t'(l)};
        end
      end
      for (int l = 0; l < Lanes; l++) begin
        serves[l] &= owner[bank_of[l]] == lane_t'(l) ||
            (accesses_i[0].kind == Load && row_of[owner[bank_of[l]]] == row_of[l]);
      end
    end
  end

  assign ready_o = serves == pending && !clearing_q;

  // A bank reads a word in one cycle, and writes it back in the next.
  for (genvar b = 0; b < Lanes; b++) begin : gen_bank
    (* no_rw_check *) word_t words[Copies * CopyRows];
    logic [MarkColumns-1:0] marks[2 ** MarkRowBits], old_marks, mark;
    word_t read_q, written_q, data_q, expected_q, new_word;
    row_t row_q;
    atomic_op_e op_q;
    logic [3:0] enables_q;
    logic writes_q, stale_q;

    assign old_marks = marks[row_q[MarkColumnBits+:MarkRowBits]];
    assign mark = MarkColumns'(1) << 32'(row_q) % MarkColumns;
    assign old_words[b] = stale_q ? written_q : (old_marks & mark) != '0 ? read_q : '0;

    always_comb begin
      new_word = old_words[b];
      if (writes_q && op_q == AtomicSwap) new_word = overlay(old_words[b], data_q, enables_q);
      else if (writes_q && atomic_changes(op_q, old_words[b], data_q, expected_q))
        new_word = atomic_result(op_q, old_words[b], data_q);
    end

    always_ff @(posedge clk_i) begin
      writes_q <= used[b] && accesses_i[0].kind inside {Store, Atomic};
      if (used[b]) begin
        automatic row_t row = row_of[owner[b]];
        read_q <= words[row];
        stale_q <= writes_q && row_q == row;
        row_q <= row;
        op_q <= accesses_i[0].op;
        data_q <= spread(accesses_i[0].size, accesses_i[owner[b]].data);
        expected_q <= accesses_i[owner[b]].expected;
        enables_q <= byte_enables(accesses_i[0].size, accesses_i[owner[b]].address[1:0]);
      end
      if (writes_q) begin
        words[row_q] <= new_word;
        written_q <= new_word;
      end
      if (clearing_q) row_q <= row_t'(cleared_q) << MarkColumnBits;
      if (writes_q || clears_q) marks[row_q[MarkColumnBits+:MarkRowBits]] <= clears_q ? '0 : old_marks | mark;
    end

    always_ff @(posedge clk_i) begin
      if (serves_q[b]) results_o[b] <= gather(old_words[bank_of_q[b]], offset_q[b]);
      if (strays_q[b]) results_o[b] <= '0;
      if (serves[b]) begin
        bank_of_q[b] <= bank_of[b];
        offset_q[b]  <= accesses_i[b].address[1:0];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    served_q <= rst_i || ready_o ? '0 : served_q | serves;
    serves_q <= serves;
    strays_q <= strays;
    last_q <= valid_i && ready_o && !rst_i;
    tag_q <= tag_i;
    done_o <= last_q && !rst_i;
    tag_o <= tag_q;
    clears_q <= clearing_q;
    if (clearing_q) begin
      cleared_q  <= cleared_q + 1'b1;
      clearing_q <= cleared_q != '1;
    end
    if (rst_i || invalidate_i) begin
      cleared_q  <= '0;
      clearing_q <= 1'b1;
    end
  end
endmodule
