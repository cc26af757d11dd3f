// Executes global atomics, one at a time. It remembers the words that it has worked on, so that a contended
// counter costs four cycles and not a trip to memory.
module weft_atomic_unit
  import weft_pkg::*;
  import weft_memory_pkg::*;
(
    input logic clk_i,
    input logic rst_i,
    // Memory may have changed behind the gateway's back.
    input logic forget_all_i,

    // The gateway's present request, which is an atomic if valid_i, and a write if written_i.
    input request_t request_i,
    input logic     valid_i,
    input logic     written_i,

    // Asks for the request's line, until fetch_taken_i; then waits for it.
    output logic  fetch_o,
    input  logic  fetch_taken_i,
    input  logic  fetched_i,
    input  line_t fetched_line_i,

    // The outcome stands until finish_i.
    output logic  ready_o,
    output logic  changes_o,
    output word_t old_o,
    output word_t new_o,
    input  logic  finish_i
);
  localparam int Lines = 64;
  localparam int IndexBits = $clog2(Lines);

  typedef enum logic [2:0] {
    Idle,
    Check,
    Fetch,
    Await,
    Modify,
    Finish
  } state_e;

  state_e state_q;
  logic [Lines-1:0] line_known_q;
  line_address_t lines[Lines];
  logic [LineWords-1:0] words_known[Lines];
  (* no_rw_check *) word_t words[Lines*LineWords];
  word_t remembered_q;
  logic same_line_q;
  // The present atomic may have read its word before memory changed.
  logic outdated_q;

  logic [IndexBits-1:0] index;
  assign index = request_i.line[IndexBits-1:0];

  logic unused_fields;
  assign unused_fields = ^{request_i.kind, request_i.id};

  assign fetch_o = state_q == Fetch;
  assign ready_o = state_q == Finish;

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      case (state_q)
        Idle: begin
          remembered_q <= words[{index, request_i.word}];
          same_line_q <= lines[index] == request_i.line;
          outdated_q <= 1'b0;
          state_q <= Check;
        end
        Check: begin
          old_o <= remembered_q;
          state_q <= same_line_q && line_known_q[index] && words_known[index][request_i.word] ? Modify : Fetch;
        end
        Fetch: if (fetch_taken_i) state_q <= Await;
        Await:
        if (fetched_i) begin
          old_o   <= fetched_line_i[request_i.word];
          state_q <= Modify;
        end
        Modify: begin
          changes_o <= atomic_changes(request_i.op, old_o, request_i.operand, request_i.strobe_or_expected);
          new_o <= atomic_result(request_i.op, old_o, request_i.operand);
          state_q <= Finish;
        end
        default:
        if (finish_i) begin
          words[{index, request_i.word}] <= changes_o ? new_o : old_o;
          lines[index] <= request_i.line;
          words_known[index] <= (same_line_q && line_known_q[index] ? words_known[index] : '0)
              | LineWords'(1) << request_i.word;
          state_q <= Idle;
        end
      endcase
    end
    if (finish_i || written_i) line_known_q[index] <= finish_i && !outdated_q;
    if (forget_all_i) outdated_q <= 1'b1;
    if (rst_i || forget_all_i) line_known_q <= '0;
    if (rst_i) state_q <= Idle;
  end
endmodule
