// Stages 4 to 6 of a memory access: local memory and the data cache, which share eight banks of block RAM.
//
// Every word has a tag of its own, so each bank can serve another line. The cache writes through. Nothing here
// stalls: lanes that miss, lose their bank, or meet a hazard are `remaining`, and their warp issues them again.
module weft_load_store
  import weft_protocol_pkg::*;
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int LocalBytes = 32768,
    parameter int CacheBytes = 32768,
    localparam type row_t = logic [$clog2(LocalBytes+CacheBytes)-LineShift-1:0],
    localparam type lane_t = logic [$clog2(Lanes)-1:0],
    localparam type lanes_t = logic [Lanes-1:0],
    localparam type vector_t = logic [Lanes-1:0][31:0]
) (
    input logic   clk_i,
    input epoch_t epoch_i,  // the launch's number, which is part of every tag

    // Erases a row of every bank.
    input logic                 sweep_i,
    input row_t                 sweep_index_i,
    // A line from memory takes the write port; it enters the cache unless a store has outdated it.
    input logic                 fill_i,
    input logic                 fill_current_i,
    input line_address_t        fill_line_i,
    input line_t                fill_data_i,

    // A number at the end of a name is a stage. weft_coalescer has given each bank to one lane, and this is the address
    // of that lane's line, which the bank reads.
    input kind_e kind4_i,
    input line_t bank_lines4_i,

    input kind_e     kind5_i,
    input funct_t    funct5_i,
    // Each lane's key: its address, with local memory moved to its work-group's rows and private memory interleaved.
    input vector_t   keys5_i,
    // The lanes whose word their bank has read. The others lost their bank, and wait for a later pass.
    input lanes_t    served5_i,
    // The lanes whose address is misaligned, or past their local or private memory. Any of them makes a fault.
    input lanes_t    refused5_i,
    // The leader is the first lane of this pass. It is always served, and only its line can be written to memory.
    input lane_t     leader5_i,
    input word_t     leader_key5_i,
    input bank_set_t in_leader_line5_i,  // the banks that have read the leader's line
    input vector_t   operand5_i,         // what each lane stores, or gives to an atomic
    input word_t     expected5_i,        // what the leader's compare-and-swap expects
    // What memory sent for the leader of a resumed warp. Using it, not the cache, guarantees progress.
    input logic      resumed5_i,
    input line_t     answer5_i,

    input kind_e  kind6_i,
    input funct_t funct6_i,
    input lanes_t lanes6_i,      // those that have yet to do the instruction
    input logic   resumed6_i,
    input logic   port_ready_i,  // weft_memory_port has room for a request

    output vector_t result7_o,
    output lanes_t  remaining7_o,  // those for which the warp must issue it again
    output fault_t  fault7_o,
    // The lane that faulted or that asks memory, and its key.
    output lane_t   lane7_o,
    output word_t   key7_o,
    // Every lane's key, for a store or an atomic.
    output vector_t keys7_o,
    // A request for global memory, and what goes with it. If all lanes are in one line, a miss starts a prefetch.
    output logic    request7_o,
    output logic    one_line7_o,
    output word_t   operand7_o,
    output word_t   strobe_or_expected7_o,
    output line_t   store_data7_o
);
  localparam int IndexBits = $clog2(CacheBytes) - LineShift;
  localparam int LocalRows = LocalBytes >> LineShift;
  localparam int CacheRows = CacheBytes >> LineShift;
  // The larger part comes first, so that a row number needs no adder.
  localparam int LocalStart = LocalRows > CacheRows ? 0 : CacheRows;
  localparam int CacheStart = LocalRows > CacheRows ? LocalRows : 0;

  typedef logic [$bits(epoch_t)+$bits(line_address_t)-IndexBits-1:0] cache_tag_t;
  typedef struct packed {
    cache_tag_t tag;
    word_t word;
  } entry_t;
  typedef struct packed {
    bank_set_t banks;
    logic is_local;
    row_t row;  // of a write to the cache, which is always to one row
  } write_t;

  // Folding the tag into the index spreads buffers whose addresses differ by a power of two.
  function automatic row_t cache_row(line_address_t line);
    return row_t'(CacheStart) | row_t'(IndexBits'(line ^ in_segment(line) >> IndexBits));
  endfunction

  function automatic row_t row_of(line_address_t line);
    return is_local(line) ? row_t'(LocalStart) | row_t'(line) & row_t'(LocalRows - 1) : cache_row(line);
  endfunction

  function automatic cache_tag_t tag_of(line_address_t line);
    return cache_tag_t'({epoch_i, line} >> IndexBits);
  endfunction

  // This cycle's write, and the two before it, which stage 6 has not seen in what it read.
  write_t write_q, written1_q, written2_q;
  line_t write_rows_q;
  cache_tag_t write_tag_q;

  line_t bank_lines5_q;
  logic [LineWords-1:0][2**$clog2($bits(entry_t))-1:0] entries5_q;
  logic reads4;
  assign reads4 = is_memory(kind4_i);

  for (genvar bank = 0; bank < LineWords; bank++) begin : gen_bank
    entry_t entries[LocalRows+CacheRows];

    always_ff @(posedge clk_i) begin
      if (reads4) entries5_q[bank] <= $bits(entries5_q[0])'(entries[row_of(line_of(bank_lines4_i[bank]))]);
      if (write_q.banks[bank]) entries[row_t'(write_rows_q[bank])] <= {write_tag_q, store_data7_o[bank]};
    end
  end

  vector_t keys6_q;
  lanes_t served6_q, refused6_q;
  lane_t leader6_q;
  logic one_line6_q;
  word_t leader_key6_q, old6_q, operand6_q, expected6_q;
  bank_set_t hits6_q, touched6_q, whole6_q;
  line_t words6_q, data6_q, rows6_q;
  strobe_t strobe6_q;

  function automatic word_t extend(word_t word, logic [1:0] offset, logic is_half, logic is_signed);
    logic [15:0] half = offset[1] ? word[31:16] : word[15:0];
    logic [7:0] octet = offset[0] ? half[15:8] : half[7:0];
    if (is_half) return {{16{is_signed && half[15]}}, half};
    return {{24{is_signed && octet[7]}}, octet};
  endfunction

  function automatic word_t merge(word_t old, word_t data, logic [3:0] bytes);
    word_t mask = {{8{bytes[3]}}, {8{bytes[2]}}, {8{bytes[1]}}, {8{bytes[0]}}};
    return old & ~mask | data & mask;
  endfunction

  function automatic logic collides(write_t write, bank_set_t banks, logic is_local_access, row_t row);
    return (write.banks & banks) != '0 && (is_local_access ? write.is_local : !write.is_local && write.row == row);
  endfunction

  function automatic fault_t refusal(word_t address);
    if ((address[1:0] & alignment_mask(kind6_i, funct6_i[1:0])) != '0) return fault_t'(FAULT_MISALIGNED);
    return fault_t'(in_window(address, ADDRESS_LOCAL) ? FAULT_LOCAL_ADDRESS : FAULT_PRIVATE_ADDRESS);
  endfunction

  task automatic deliver();
    vector_t words;
    for (int l = 0; l < Lanes; l++) words[l] = words6_q[bank_of(keys6_q[l])];
    if (kind6_i == KindAtomic || funct6_i[1]) result7_o <= words;
    else for (int l = 0; l < Lanes; l++) result7_o[l] <= extend(words[l], keys6_q[l][1:0], funct6_i[0], !funct6_i[2]);
  endtask

  // A store, or an atomic that has not been to memory. Either all served lanes go ahead, or none.
  task automatic modify(output lanes_t remaining, output write_t write);
    line_address_t line = line_of(leader_key6_q);
    logic atomic = kind6_i == KindAtomic, in_local = is_local(line);
    atomic_op_e op = atomic_op_e'(funct6_i);
    row_t row = row_t'(rows6_q[bank_of(leader_key6_q)]);
    // Banks whose earlier read decides what is written; a write to them since then means another try.
    bank_set_t relied_on = in_local && !atomic ? touched6_q & ~whole6_q : touched6_q;

    remaining = lanes6_i;
    write = '0;
    if (!fill_i && refused6_q == '0 && (in_local || port_ready_i) && !collides(write_q, relied_on, in_local, row)
        && !collides(written1_q, relied_on, in_local, row) && !collides(written2_q, relied_on, in_local, row)) begin
      if (in_local || !atomic) remaining &= ~served6_q;
      request7_o <= !in_local;
      // A store updates a cached word; only private words, which are soon read again, enter the cache this way.
      // A global atomic drops the word.
      write = {atomic ? touched6_q : touched6_q & (hits6_q | (is_private(line) ? whole6_q : '0)), in_local, row};
      if (atomic && in_local && !atomic_changes(op, old6_q, operand6_q, expected6_q)) write.banks = '0;
    end

    write_rows_q  <= rows6_q;
    write_tag_q <= atomic ? '0 : tag_of(line);
    if (atomic) store_data7_o <= {LineWords{atomic_result(op, old6_q, operand6_q)}};
    else
      for (int bank = 0; bank < LineWords; bank++)
        store_data7_o[bank] <= merge(words6_q[bank], data6_q[bank], strobe6_q[4*bank+:4]);
    keys7_o <= keys6_q;
    operand7_o <= operand6_q;
    strobe_or_expected7_o <= atomic ? expected6_q : strobe6_q;
  endtask

  // Stage 6: results for the lanes, what to write, and what to ask of memory.
  task automatic conclude(output write_t write);
    lanes_t remaining = lanes6_i, missed = '0;
    lane_t lane = leader6_q;
    write = '0;
    if (kind6_i != KindStore) deliver();
    if (kind6_i == KindLoad) begin
      if (hits6_q != '1) for (int l = 0; l < Lanes; l++) missed |= lanes_t'(!hits6_q[bank_of(keys6_q[l])]) << l;
      remaining &= ~served6_q | missed;
    end else if (resumed6_i) begin
      remaining &= ~served6_q;
    end else begin
      modify(remaining, write);
    end
    remaining7_o <= remaining;

    if (refused6_q != '0 || remaining != '0 || kind6_i != KindLoad) begin
      if (refused6_q != '0) lane = lane_t'(lowest_bit(16'(refused6_q)));
      else if (kind6_i == KindLoad) lane = lane_t'(lowest_bit(16'(remaining)));
      lane7_o <= lane;
      key7_o <= keys6_q[lane];
      one_line7_o <= one_line6_q;
      if (refused6_q != '0) fault7_o <= refusal(keys6_q[lane]);
      else if (kind6_i == KindLoad) request7_o <= served6_q[lane] && port_ready_i;
    end
  endtask

  task automatic write_row(output write_t write);
    row_t row = sweep_i ? sweep_index_i : cache_row(fill_line_i);
    write = {{LineWords{sweep_i || fill_current_i}}, 1'b0, row};
    for (int bank = 0; bank < LineWords; bank++) write_rows_q[bank] <= 32'(row);
    write_tag_q <= sweep_i ? '0 : tag_of(fill_line_i);
    store_data7_o <= fill_data_i;
  endtask

  task automatic stage6();
    write_t write = '0;
    remaining7_o <= '0;
    fault7_o <= NoFault;
    request7_o <= 1'b0;
    if (is_memory(kind6_i)) conclude(write);
    if (fill_i || sweep_i) write_row(write);
    written2_q <= written1_q;
    written1_q <= write_q;
    write_q <= write;
  endtask

  // A store's data crosses from lanes to banks. Each byte of a bank first learns which lane it comes from.
  task automatic scatter();
    logic [3:0][7:0] sources[LineWords];
    vector_t values;
    strobe_t strobe = '0;
    bank_set_t touched = '0, whole = '0;
    logic [1:0] size = kind5_i == KindAtomic ? 2'd2 : funct5_i[1:0];
    for (int bank = 0; bank < LineWords; bank++) sources[bank] = '0;
    for (int l = 0; l < Lanes; l++) begin
      values[l] = size[1] ? operand5_i[l] : size[0] ? {2{operand5_i[l][15:0]}} : {4{operand5_i[l][7:0]}};
      if (served5_i[l]) begin
        bank_t bank = bank_of(keys5_i[l]);
        logic [3:0] bytes = (size[1] ? 4'hf : size[0] ? 4'h3 : 4'h1) << keys5_i[l][1:0];
        sources[bank] = merge(sources[bank], {4{8'(l)}}, bytes);
        strobe |= strobe_t'(bytes) << {bank, 2'b0};
      end
    end
    for (int bank = 0; bank < LineWords; bank++) begin
      word_t data = '0;
      for (int b = 0; b < 4; b++) data |= values[lane_t'(sources[bank][b])] & 32'hff << 8 * b;
      touched |= bank_set_t'(strobe[4*bank+:4] != '0) << bank;
      whole |= bank_set_t'(strobe[4*bank+:4] == '1) << bank;
      data6_q[bank] <= data;
      rows6_q[bank] <= 32'(row_of(line_of(bank_lines5_q[bank])));
    end
    strobe6_q <= strobe;
    touched6_q <= touched;
    whole6_q <= whole;
    leader6_q <= leader5_i;
    leader_key6_q <= leader_key5_i;
    old6_q <= entries5_q[bank_of(leader_key5_i)][31:0];
    operand6_q <= operand5_i[leader5_i];
    expected6_q <= expected5_i;
  endtask

  // Stage 5.
  task automatic compare_tags();
    bank_set_t hits = '0;
    bank_set_t answered = resumed5_i ? in_leader_line5_i : '0;
    logic bypasses = kind5_i == KindLoad && funct5_i[FunctVolatile];
    for (int bank = 0; bank < LineWords; bank++) begin
      line_address_t line = line_of(bank_lines5_q[bank]);
      entry_t entry = entry_t'(entries5_q[bank]);
      words6_q[bank] <= entry.word;
      hits |= bank_set_t'((entry.tag == tag_of(line) && !bypasses) || is_local(line)) << bank;
    end
    hits6_q <= hits | answered;
    if (resumed5_i) for (int bank = 0; bank < LineWords; bank++) if (answered[bank]) words6_q[bank] <= answer5_i[bank];
    keys6_q <= keys5_i;
    one_line6_q <= in_leader_line5_i == '1;
    served6_q <= served5_i;
    refused6_q <= refused5_i;
    if (kind5_i != KindLoad) scatter();
  endtask

  always_ff @(posedge clk_i) begin
    stage6();
    if (is_memory(kind5_i)) compare_tags();
    if (reads4) bank_lines5_q <= bank_lines4_i;
  end
endmodule
