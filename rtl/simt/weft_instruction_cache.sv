// A direct-mapped cache of decoded instructions. A miss fetches its line and the rest of that line's block, as code
// mostly runs straight on. Every warp that misses meanwhile sleeps, and all try again after each line.
module weft_instruction_cache
  import weft_pkg::*;
  import weft_simt_pkg::*;
#(
    parameter int Warps = 32,
    parameter int Bytes = 16384,
    parameter int Double = 1,
    localparam int IndexBits = $clog2(Bytes / 4)
) (
    input logic                   clk_i,
    input logic                   rst_i,
    input epoch_t                 epoch_i,
    input logic [PcBits:BankBits] program_lines_i,

    input logic                 sweep_i,
    input logic [IndexBits-1:0] sweep_index_i,

    // The instruction comes a cycle after the read. Nothing past the program's end is ever a hit.
    input  logic     read_i,
    input  pc_t      read_pc_i,
    output fetched_t fetched_o,
    output word_t    immediate_o,

    input  logic                       miss_i,
    input  logic [PcBits-BankBits-1:0] miss_line_i,
    input  logic [$clog2(Warps)-1:0]   miss_warp_i,
    output logic                       awaited_o,
    output logic [Warps-1:0]           wake_o,

    output logic                       request_o,
    output logic [PcBits-BankBits-1:0] request_line_o,
    input  logic                       request_taken_i,
    input  logic                       answer_i,
    input  line_t                      answer_data_i
);
  localparam int BlockBits = 4;
  // Between requests, so that a line is decoded before the next one comes. One that comes too soon is dropped.
  localparam int PauseCycles = LineWords;

  typedef logic [BlockBits-1:0] line_in_block_t;
  typedef struct packed {
    epoch_t epoch;
    logic [PcBits-1:IndexBits] tag;
    logic jumps;
    decoded_t decoded;
  } entry_t;

  logic [$bits(entry_t)-1:0] entries[2**IndexBits];
  word_t immediates[2**IndexBits];
  entry_t entry_q;
  pc_t pc_q;

  logic busy_q, requests_end_q, decoding_q;
  logic [Warps-1:0] sleepers_q;
  logic [PcBits-BankBits-1:BlockBits] block_q;
  line_in_block_t requested_q, answered_q, decoded_q;
  logic [$clog2(PauseCycles):0] pause_q;
  logic [BlockBits:0] open_q;
  line_t line_q;
  bank_t word_q;
  logic taken_q;
  pc_t taken_pc_q;
  word_t taken_word_q;

  logic write_q;
  logic [IndexBits-1:0] write_index_q;
  entry_t write_entry_q;
  word_t write_immediate_q;

  assign fetched_o = {{entry_q.epoch, entry_q.tag} == {epoch_i, pc_q[PcBits-1:IndexBits]}, entry_q.jumps, pc_q, entry_q.decoded};
  assign awaited_o = sleepers_q != '0;
  assign request_line_o = {block_q, requested_q};

  task automatic take_word();
    taken_q <= 1'b1;
    taken_pc_q <= {block_q, decoded_q, word_q};
    taken_word_q <= line_q[word_q];
    decoding_q <= word_q != '1;
    word_q <= word_q + 1'b1;
  endtask

  task automatic decode_word(pc_t pc, word_t bits);
    decoded_t decoded = weft_decode_pkg::decode(bits, Double != 0);
    // Bit 31 is the sign of a branch's distance, and a branch that goes back usually closes a loop.
    logic jumps = decoded.operation.kind == KindJump || (decoded.operation.kind == KindBranch && bits[31]);
    write_q <= 1'b1;
    write_index_q <= pc[IndexBits-1:0];
    write_entry_q <= {epoch_i, pc[PcBits-1:IndexBits], jumps, decoded};
    write_immediate_q <= weft_decode_pkg::immediate(bits, pc);
  endtask

  task automatic request_lines();
    if (request_taken_i) begin
      request_o <= 1'b0;
      pause_q <= $bits(pause_q)'(PauseCycles);
      requested_q <= requested_q + 1'b1;
      if (requested_q == '1) requests_end_q <= 1'b1;
    end else if (pause_q != '0) begin
      pause_q <= pause_q - 1'b1;
    end else if (!request_o && !requests_end_q) begin
      if ({1'b0, request_line_o} < program_lines_i) request_o <= 1'b1;
      else requests_end_q <= 1'b1;
    end
    if (miss_i && miss_line_i[PcBits-BankBits-1:BlockBits] != block_q) requests_end_q <= 1'b1;
  endtask

  task automatic refill();
    logic [Warps-1:0] sleepers = sleepers_q | Warps'(miss_i) << miss_warp_i;
    logic ends = requests_end_q && !request_o && open_q == '0 && !decoding_q;
    sleepers_q <= sleepers;
    if (!busy_q) begin
      {block_q, requested_q} <= miss_line_i;
      answered_q <= line_in_block_t'(miss_line_i);
      {busy_q, request_o, requests_end_q} <= 3'b110;
    end else begin
      request_lines();
      if (taken_q) decode_word(taken_pc_q, taken_word_q);
      taken_q <= 1'b0;
      if (decoding_q) take_word();
      if (answer_i) begin
        answered_q <= answered_q + 1'b1;
        if (!decoding_q) begin
          line_q <= answer_data_i;
          {decoding_q, decoded_q, word_q} <= {1'b1, answered_q, bank_t'(0)};
        end
      end
      open_q <= open_q + $bits(open_q)'(request_taken_i) - $bits(open_q)'(answer_i);
      if (ends || (decoding_q && word_q == '1)) begin
        wake_o <= sleepers;
        sleepers_q <= '0;
      end
      busy_q <= !ends;
    end
  endtask

  always_ff @(posedge clk_i) begin
    if (read_i) begin
      entry_q <= entries[read_pc_i[IndexBits-1:0]];
      immediate_o <= immediates[read_pc_i[IndexBits-1:0]];
      pc_q <= read_pc_i;
    end
    if (write_q) begin
      entries[write_index_q] <= write_entry_q;
      immediates[write_index_q] <= write_immediate_q;
    end

    write_q <= 1'b0;
    wake_o  <= '0;
    if (miss_i || busy_q) refill();

    if (rst_i) begin
      {busy_q, request_o, decoding_q, taken_q} <= '0;
      open_q <= '0;
      pause_q <= '0;
      {sleepers_q, wake_o} <= '0;
      if (sweep_i) begin
        write_q <= 1'b1;
        write_index_q <= sweep_index_i;
        write_entry_q.epoch <= '0;
      end
    end
  end

`ifdef WEFT_ASSERT
  always_ff @(posedge clk_i) begin
    SweepsInReset : assert (sweep_i -> rst_i);
    if (!rst_i) begin
      OnlyRequestedLinesCome : assert (answer_i -> open_q != '0);
      SleepersAwaitALine : assert (awaited_o -> busy_q);
    end
  end
`endif
endmodule
