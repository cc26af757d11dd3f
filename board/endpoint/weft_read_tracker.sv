// Follows reads from request to data. Completions arrive split and out of order, and are never held up:
// each tag has room for its whole request. Lines leave in the order of their requests.
module weft_read_tracker
  import weft_pcie_pkg::*;
  import weft_protocol_pkg::*;
#(
    parameter int unsigned TimeoutCycles = 2  // a read fails after between one and two times this
) (
    input logic clk_i,
    input logic rst_i,

    output logic        free_o,
    output tag_t        tag_o,
    input  logic        take_i,
    input  logic        refused_i,
    input  origin_t     origin_i,
    input  line_index_t further_lines_i,  // after the first

    input logic        completion_valid_i,
    input completion_t completion_i,

    output logic       line_valid_o,
    input  logic       line_ready_i,
    output read_line_t line_o,

    output errors_t errors_o,
    output logic    idle_o
);
  typedef struct packed {
    origin_t     origin;
    line_index_t further_lines;
  } info_t;

  tag_set_t waiting, arriving, expired, aged_q;
  tag_t arriving_tag, oldest;
  info_t info;
  logic ours, expected, ended, failed, deliver, final_line, empty;

  assign arriving_tag = tag_t'(completion_i.tag);
  assign ours = completion_valid_i && completion_i.tag < 8'(Tags);
  assign expected = ours && waiting[arriving_tag];
  assign arriving = tag_set_t'(ours) << arriving_tag;

  weft_tag_ring #(.InfoBits($bits(info_t))) u_tags (
      .clk_i, .rst_i, .free_o, .tag_o, .take_i,
      .take_waits_i(!refused_i), .take_fails_i(refused_i), .info_i({origin_i, further_lines_i}),
      .waiting_o(waiting),
      .end_i(expired | (completion_i.ends_request ? arriving : '0)),
      .fail_i(expired | (completion_i.result != ReadFine ? arriving : '0)),
      .oldest_ended_o(ended), .oldest_o(oldest), .oldest_failed_o(failed), .oldest_info_o(info),
      .retire_i(deliver && final_line), .empty_o(empty));

  // One timer serves all tags: a read that waits through two of its ticks has expired.
  logic [$clog2(TimeoutCycles)-1:0] timer_q;
  logic tick_q;
  assign expired = tick_q ? aged_q & waiting : '0;

  always_ff @(posedge clk_i) begin
    tick_q  <= timer_q == '0;
    timer_q <= timer_q == '0 ? $bits(timer_q)'(TimeoutCycles - 1) : timer_q - 1'b1;
    aged_q  <= tick_q ? waiting : aged_q & waiting;
    if (rst_i) timer_q <= '0;
  end

  // Lines are filed by how many follow them, which a completion's byte count gives away.
  line_t lines[Tags * RequestLines];
  line_t data_q;
  outcome_t outcome_q;
  line_index_t delivered_q, lines_after;

  assign lines_after = info.further_lines - delivered_q;
  assign final_line = delivered_q == info.further_lines;
  assign deliver = ended && (!line_valid_o || line_ready_i);
  assign line_o = '{outcome: outcome_q, data: data_q};
  assign idle_o = empty && !line_valid_o;

  always_ff @(posedge clk_i) begin
    if (expected && completion_i.has_data)
      lines[{arriving_tag, completion_i.lines_after}] <= completion_i.data;
    if (deliver) data_q <= lines[{oldest, lines_after}];
  end

  always_ff @(posedge clk_i) begin
    if (line_ready_i) line_valid_o <= 1'b0;
    if (deliver) begin
      line_valid_o <= 1'b1;
      outcome_q <= '{origin: info.origin, failed: failed};
      outcome_q.origin.last <= info.origin.last && final_line;
      delivered_q <= final_line ? '0 : delivered_q + 1'b1;
    end
    if (rst_i) {line_valid_o, delivered_q} <= '0;
  end

  read_result_e result;
  assign result = !completion_valid_i ? ReadFine : expected ? completion_i.result : ReadDamaged;

  always_ff @(posedge clk_i) begin
    errors_o <= error_if(result == ReadTimedOut || expired != '0, ERROR_TIMEOUT)
              | error_if(result == ReadUnsupported, ERROR_UNSUPPORTED)
              | error_if(result == ReadAborted, ERROR_ABORTED)
              | error_if(result == ReadDamaged, ERROR_BAD_COMPLETION);
    if (rst_i) errors_o <= '0;
  end
endmodule
