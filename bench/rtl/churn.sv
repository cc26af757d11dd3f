// The benchmark's RTL kernel. It streams `words` words, a multiple of 16, through a register and back to their places.
// Each gains 1, and then stays for `rounds` cycles, each of which is a round of xorshift.
module churn (
    input logic ap_clk,
    input logic ap_rst_n,

    input  logic        control_awvalid, control_wvalid, control_arvalid,
    output logic        control_awready, control_wready, control_arready,
    input  logic [ 5:0] control_awaddr,
    input  logic [31:0] control_wdata,
    output logic        control_bvalid, control_rvalid,
    output logic [31:0] control_rdata,

    output logic        memory_arvalid, memory_rready, memory_awvalid, memory_wvalid, memory_wlast,
    input  logic        memory_arready, memory_rvalid, memory_awready, memory_wready, memory_bvalid,
    output logic [31:0] memory_araddr, memory_awaddr, memory_wdata,
    output logic [ 7:0] memory_arlen, memory_awlen,
    input  logic [31:0] memory_rdata
);
  localparam int Burst = 16;

  logic [31:0] data_q, words_q, rounds_q, asked_q, announced_q, stored_q, rounds_left_q;
  logic [3:0] beat_q;
  logic running_q, done_q, holding_q;

  assign control_awready = control_awvalid && control_wvalid;
  assign control_wready = control_awready;
  assign control_arready = 1'b1;

  assign {memory_arlen, memory_awlen} = {2{8'(Burst - 1)}};
  assign memory_arvalid = running_q && asked_q != words_q;
  assign memory_araddr = data_q + 4 * asked_q;
  assign memory_awvalid = running_q && announced_q != asked_q;
  assign memory_awaddr = data_q + 4 * announced_q;
  assign memory_wvalid = holding_q && rounds_left_q == 0;
  assign memory_wlast = beat_q == 4'(Burst - 1);
  assign memory_rready = !holding_q || (memory_wvalid && memory_wready);

  function automatic logic [31:0] xorshift(logic [31:0] x);
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
  endfunction

  always_ff @(posedge ap_clk) begin
    if (memory_arvalid && memory_arready) asked_q <= asked_q + Burst;
    if (memory_awvalid && memory_awready) announced_q <= announced_q + Burst;
    if (memory_wvalid && memory_wready) {holding_q, beat_q} <= {1'b0, beat_q + 4'd1};
    if (memory_bvalid) stored_q <= stored_q + Burst;
    if (rounds_left_q != 0) {memory_wdata, rounds_left_q} <= {xorshift(memory_wdata), rounds_left_q - 32'd1};
    if (memory_rvalid && memory_rready)
      {holding_q, memory_wdata, rounds_left_q} <= {1'b1, memory_rdata + 32'd1, rounds_q};

    control_bvalid <= control_awready;
    control_rvalid <= control_arvalid;
    if (control_arvalid) {control_rdata, done_q} <= {30'd0, done_q, running_q, 1'b0};
    if (running_q && stored_q == words_q) {running_q, done_q} <= 2'b01;
    if (control_awready) begin
      case (control_awaddr)
        'h00: {running_q, asked_q, announced_q, stored_q} <= {control_wdata[0], 96'd0};
        'h10: data_q <= control_wdata;
        'h1c: words_q <= control_wdata;
        'h24: rounds_q <= control_wdata;
        default: ;
      endcase
    end
    if (!ap_rst_n) {running_q, done_q, holding_q, beat_q, rounds_left_q} <= '0;
  end
endmodule
