// An array in block RAM. It has groups of banks, and each of a request's lanes keeps to one group. Lanes that
// conflict in a bank take turns, unless they load the same word. They take effect as if in their order, and so do
// the requests of a port. An access outside the array writes nothing, and reads zero.
module weft_hls_ram
  import weft_pkg::*;
  import weft_hls_pipeline_pkg::*;
#(
    parameter int Ports = 1,
    parameter int Lanes = 1,  // of each port: those of the first group, then those of the next
    parameter int TagBits = 8,
    parameter word_t Base = '0,
    parameter int Bytes = 1024,
    parameter int Copies = 1,  // one for each work-group's slot, or for each token
    parameter int Groups = 1,
    parameter bit Interleaved = 1'b1,  // the groups take the words in turn; or else each has a whole array
    parameter int Banks = 1,  // in a group
    parameter int BankWords = 1,  // the banks take so many words in turn; 0 chooses by a hash
    parameter bit Mixed = 1'b0,  // loads and stores may come at once
    parameter bit HasAtomics = 1'b0
) (
    input  logic                            clk_i,
    input  logic                            rst_i,
    input  logic                            invalidate_i,             // a launch has ended
    input  logic    [Ports-1:0]             valid_i,
    input  logic    [Ports*TagBits-1:0]     tag_i,
    input  logic    [index_bits(Copies)-1:0] copy_i,
    input  access_t                         accesses_i  [Ports*Lanes],
    output logic    [Ports-1:0]             ready_o,
    output logic    [Ports-1:0]             done_o,
    output logic    [Ports*TagBits-1:0]     tag_o,
    output word_t                           results_o   [Ports*Lanes]
);
  localparam int Width = Lanes / Groups;
  localparam int Slots = Ports * Width;
  localparam int Stride = Interleaved ? Groups : 1;
  localparam int Run = BankWords > 0 ? BankWords : 1;
  localparam int CopyRows = ((Bytes + 3) / 4 + Stride * Banks * Run - 1) / (Stride * Banks * Run) * Run;
  localparam int RowBits = index_bits(Copies * CopyRows);
  localparam int BankBits = index_bits(Banks);
  localparam word_t OffsetMask = 2 ** $clog2(Bytes) - 1;

  typedef logic [index_bits(Slots)-1:0] slot_t;
  typedef logic [BankBits-1:0] bank_t;
  typedef logic [RowBits-1:0] row_t;

  logic [Ports-1:0] last_q, unfinished[Groups];
  logic [Ports*TagBits-1:0] tag_q;
  logic clearing_q;
  logic [mark_row_bits(RowBits)-1:0] cleared_q;

  function automatic bank_t bank_for(word_t word);
    bank_t hash = '0;
    if (BankWords > 0) return bank_t'(word / Run % Banks);
    for (int i = 0; i < $clog2(Bytes); i += BankBits) hash ^= bank_t'(word >> i);
    return hash;
  endfunction

  for (genvar g = 0; g < Groups; g++) begin : gen_group
    access_t accesses[Slots];
    logic [Slots-1:0] served_q, pending, serves, strays, serves_q, strays_q;
    logic [Banks-1:0] reads, writes;
    slot_t reader[Banks], writer[Banks];
    bank_t bank_of[Slots];
    row_t row_of[Slots];
    word_t words[Banks];

    for (genvar s = 0; s < Slots; s++) begin : gen_slot
      localparam int Lane = s / Width * Lanes + g * Width + s % Width;
      word_t word;
      bank_t bank_q;
      logic [1:0] offset_q;

      assign accesses[s] = accesses_i[Lane];
      assign word = (accesses_i[Lane].address & OffsetMask) / (4 * Stride);
      assign strays[s] = (accesses_i[Lane].address ^ Base) >= Bytes;
      assign pending[s] = valid_i[s/Width] && !clearing_q && accesses_i[Lane].wanted && !strays[s] && !served_q[s];
      assign bank_of[s] = bank_for(word);
      assign row_of[s] = row_t'(copy_i * CopyRows + word / (Run * Banks) * Run + word % Run);

      always_ff @(posedge clk_i) begin
        if (serves_q[s]) results_o[Lane] <= gather(words[bank_q], offset_q);
        if (strays_q[s]) results_o[Lane] <= '0;
        if (serves[s]) {bank_q, offset_q} <= {bank_of[s], accesses_i[Lane].address[1:0]};
        served_q[s] <= !rst_i && !ready_o[s/Width] && (served_q[s] || serves[s]);
      end
    end

    // A bank's ports go to its first load and its first store. Neither passes an earlier access to its word, but a
    // store may go together with such a load.
    always_comb begin
      automatic logic [Slots-1:0] loads = '0, stores = '0, may_read = '0, may_write = '0;
      {serves, reads, writes} = '0;
      for (int b = 0; b < Banks; b++) {reader[b], writer[b]} = '0;
      if (pending != '0) begin
        for (int s = 0; s < Slots; s++) begin
          loads[s]  = pending[s] && accesses[Mixed ? s : 0].kind != Store;
          stores[s] = pending[s] && accesses[Mixed ? s : 0].kind inside {Store, Atomic};
        end
        for (int b = 0; b < Banks; b++) begin
          for (int s = Slots - 1; s >= 0; s--) begin
            if (bank_of[s] == bank_t'(b) && (Mixed ? loads[s] : pending[s])) reader[b] = slot_t'(s);
            if (bank_of[s] == bank_t'(b) && (Mixed ? stores[s] : pending[s])) writer[b] = slot_t'(s);
          end
        end
        for (int s = 0; s < Slots; s++) begin
          may_write[s] = writer[bank_of[s]] == slot_t'(s);
          may_read[s] = row_of[reader[bank_of[s]]] == row_of[s];
          for (int e = 0; e < (Mixed ? s : 0); e++) begin
            if (bank_of[e] == bank_of[s] && row_of[e] == row_of[s]) begin
              may_read[s] &= !stores[e];
              may_write[s] &= !loads[e] || may_read[e];
            end
          end
          serves[s] = pending[s] && (!loads[s] || may_read[s]) && (!stores[s] || may_write[s]);
        end
        for (int b = 0; b < Banks; b++) begin
          reads[b]  = loads[reader[b]] && bank_of[reader[b]] == bank_t'(b);
          writes[b] = stores[writer[b]] && serves[writer[b]] && bank_of[writer[b]] == bank_t'(b);
        end
      end
    end

    for (genvar p = 0; p < Ports; p++) begin : gen_port
      assign unfinished[g][p] = serves[p*Width+:Width] != pending[p*Width+:Width];
    end

    for (genvar b = 0; b < Banks; b++) begin : gen_bank
      weft_hls_bank #(
          .Rows(Copies * CopyRows),
          .TwoRows(Mixed),
          .HasAtomics(HasAtomics)
      ) bank (
          .clk_i,
          .clears_i(clearing_q),
          .cleared_i(cleared_q),
          .reads_i(reads[b]),
          .read_row_i(row_of[reader[b]]),
          .writes_i(writes[b]),
          .write_row_i(row_of[writer[b]]),
          .write_i(accesses[writer[b]]),
          .word_o(words[b])
      );
    end

    always_ff @(posedge clk_i) {serves_q, strays_q} <= {serves, strays};
  end

  always_comb begin
    ready_o = {Ports{!clearing_q}};
    for (int g = 0; g < Groups; g++) ready_o &= ~unfinished[g];
  end

  always_ff @(posedge clk_i) begin
    last_q <= rst_i ? '0 : valid_i & ready_o;
    tag_q  <= tag_i;
    done_o <= rst_i ? '0 : last_q;
    tag_o  <= tag_q;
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
