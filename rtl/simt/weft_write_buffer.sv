// A unit's last step to the gateway. It holds written lines back for a while, so that later stores can join them.
//
// The lines stand in a ring, and leave in the order in which they came. A line is `open` to further stores until it is
// `closed`, and every other request waits for the closed lines to leave. An open line is found by a hash. It is closed,
// with all before it, by a read of it or by a store that needs its hash.
module weft_write_buffer
  import weft_pkg::*;
  import weft_memory_pkg::*;
  import weft_simt_pkg::*;
  import weft_access_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32
) (
    input logic clk_i,
    input logic rst_i,
    input logic any_order_i,  // a store may join a line other than the newest, and so overtake earlier stores

    // The stages of weft_memory_port.
    input  logic     advance_i,
    output logic     ready_o,
    input  item_t    item11_i,
    input  item_t    item12_i,
    input  logic     valid12_i,
    input  request_t request12_i,
    input  line_t    data12_i,

    output logic holding_o,  // some line is open
    input  logic flush_i,

    output logic     request_valid_o,
    output request_t request_o,
    input  logic     request_pop_i,
    output line_t    store_data_o,
    input  logic     store_pop_i,

    output logic busy_o
);
  // With eight lanes, there is room for every work-item to write along a row of its own.
  localparam int Depth = Lanes >= LineWords ? 512 : 64;
  localparam int IndexBits = $clog2(Depth);
  // A line is closed once this many follow it. Whole lines stay too, as a loop often stores to the same place.
  localparam int PartialLines = Depth * 7 / 8 - 4;
  localparam int WholeLines = 2 * Warps < Depth / 2 ? 2 * Warps : Depth / 2;

  typedef logic [IndexBits-1:0] position_t;
  typedef logic [IndexBits-1:0] slot_t;
  typedef logic [$bits(line_address_t)-IndexBits-1:0] line_tag_t;
  // The latest line with a given hash. An entry counts only while its position is open, and names it as the owner.
  typedef struct packed {
    position_t position;
    line_tag_t tag;
  } latest_t;
  typedef struct packed {
    line_address_t line;
    strobe_t strobe;
  } header_t;

  logic [$bits(latest_t)-1:0] latests[Depth];
  strobe_t latest_strobes[Depth];
  slot_t owners[Depth];
  logic wholes[Depth];
  (* no_rw_check *) logic [$bits(header_t)-1:0] headers[Depth];

  // Round the ring: lines whose data the gateway has, whose header has left, that are closed, and that are open.
  position_t taken_q, sent_q, closed_q, end_q;
  slot_t slot12_q;
  logic crammed_q, held_valid_q, header_valid_q, data_valid_q;
  request_t held_q;
  header_t header_q;

  logic unused_fields;
  assign unused_fields = ^{item11_i, item12_i};

  assign ready_o = !held_valid_q && !crammed_q;
  assign holding_o = closed_q != end_q;

  function automatic bank_set_t words_of(strobe_t strobe);
    bank_set_t words = '0;
    for (int word = 0; word < LineWords; word++) words |= bank_set_t'(strobe[4*word+:4] != '0) << word;
    return words;
  endfunction

  logic is_open, same_line, closes_first, joins, stores;
  latest_t latest;
  position_t position;
  strobe_t earlier, strobe;
  bank_set_t written_words;

  always_comb begin
    {is_open, same_line, joins, stores} = '0;
    latest = '0;
    position = '0;
    earlier = '0;
    strobe = '0;
    written_words = '0;
    if (advance_i && valid12_i) begin
      latest = latests[slot12_q];
      is_open = position_t'(latest.position - closed_q) < position_t'(end_q - closed_q) && owners[latest.position] == slot12_q;
      same_line = latest.tag == item12_i.address[31-:$bits(line_tag_t)];
      stores = item12_i.kind == AccessStore;
      if (stores) begin
        earlier = latest_strobes[slot12_q];
        strobe = request12_i.strobe_or_expected;
        written_words = words_of(strobe);
        // Words are written whole, so a store cannot join one of which it would lose bytes.
        joins = is_open && same_line && (written_words & words_of(earlier & ~strobe)) == '0
            && (any_order_i || latest.position == position_t'(end_q - 1'b1));
        position = joins ? latest.position : end_q;
        if (joins) strobe |= earlier;
        else written_words = '1;
      end
    end
  end

  always_comb begin
    closes_first = 1'b0;
    if (position_t'(end_q - closed_q) > position_t'(WholeLines))
      closes_first = wholes[closed_q] || position_t'(end_q - closed_q) > position_t'(PartialLines);
  end

  assign busy_o = request_valid_o || held_valid_q || header_valid_q || taken_q != closed_q || closes_first || crammed_q;

  logic reads_data;
  assign reads_data = taken_q != sent_q && (!data_valid_q || store_pop_i);

  for (genvar word = 0; word < LineWords; word++) begin : gen_word
    (* no_rw_check *) word_t words[Depth];

    always_ff @(posedge clk_i) begin
      if (reads_data) store_data_o[word] <= words[taken_q];
      if (written_words[word]) words[position] <= data12_i[word];
    end
  end

  // A request that cannot leave at once is held, and the stages before it stop.
  task automatic send(logic free, logic asks, logic waits);
    if (asks) begin
      held_q <= request12_i;
      held_valid_q <= 1'b1;
    end
    if (free) begin
      request_valid_o <= header_valid_q;
      if (held_valid_q) request_o <= held_q;
      else if (asks || header_valid_q) request_o <= request12_i;
      if (header_valid_q) begin
        request_o.kind <= RequestWrite;
        request_o.line <= header_q.line;
        request_o.strobe_or_expected <= header_q.strobe;
      end else if (sent_q == closed_q && (held_valid_q || (asks && !waits))) begin
        request_valid_o <= 1'b1;
        held_valid_q <= 1'b0;
      end
    end
  endtask

  always_ff @(posedge clk_i) begin
    if (reads_data || store_pop_i) data_valid_q <= reads_data;

    if (busy_o || valid12_i || flush_i) begin
      automatic logic free = !request_valid_o || request_pop_i, asks = advance_i && valid12_i && !stores;
      automatic logic closes_all = asks && holding_o && follows_all_stores(item12_i.kind);
      automatic logic closes_latest = is_open && same_line != stores;
      send(free, asks, closes_all || closes_latest);
      if (free || !header_valid_q) begin
        header_valid_q <= sent_q != closed_q;
        if (sent_q != closed_q) begin
          header_q <= headers[sent_q];
          sent_q <= sent_q + 1'b1;
        end
      end
      crammed_q <= position_t'(end_q - taken_q) >= position_t'(Depth - 3);
      if (reads_data) taken_q <= taken_q + 1'b1;
      if (closes_all || flush_i) closed_q <= end_q;
      else if (closes_latest) closed_q <= latest.position + 1'b1;
      else if (closes_first) closed_q <= closed_q + 1'b1;
      if (stores) begin
        latests[slot12_q] <= {position, item12_i.address[31-:$bits(line_tag_t)]};
        latest_strobes[slot12_q] <= strobe;
        headers[position] <= {request12_i.line, strobe};
        wholes[position] <= strobe == '1;
        owners[position] <= slot12_q;
        if (!joins) end_q <= end_q + 1'b1;
      end
    end

    if (advance_i && item11_i.kind != AccessNone) begin
      automatic line_address_t line = line_of(item11_i.address);
      // As for the cache's rows, a large ring's fold spares the lowest bit.
      automatic line_address_t upper = in_segment(line) >> IndexBits;
      slot12_q <= slot_t'(line ^ (Lanes >= LineWords ? upper << 1 : upper ^ upper >> IndexBits));
    end

    if (rst_i) begin
      {taken_q, sent_q, closed_q, end_q} <= '0;
      {crammed_q, held_valid_q, header_valid_q, data_valid_q, request_valid_o} <= '0;
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) if (!rst_i) begin
    RingHasRoom : assert (stores -> position_t'(end_q + 1'b1) != taken_q);
    StoreDataIsThere : assert (store_pop_i -> data_valid_q);
  end
`endif
endmodule
