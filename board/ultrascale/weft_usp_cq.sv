// Turns the hard IP's completer-request stream into accesses: one for a read, one for each word of a write.
module weft_usp_cq
  import weft_pcie_pkg::*;
  import weft_usp_pkg::*;
#(
    parameter int unsigned Width = 256
) (
    input logic clk_i,
    input logic rst_i,

    input  logic                           tvalid_i,
    output logic                           tready_o,
    input  logic [Width-1:0]               tdata_i,
    input  logic [Width/32-1:0]            tkeep_i,
    input  logic                           tlast_i,
    input  logic [cq_user_bits(Width)-1:0] tuser_i,

    output logic    access_valid_o,
    input  logic    access_ready_i,
    output access_t access_o
);
  localparam int unsigned Words = Width / 32;
  localparam int unsigned LastEnablesBit = Width == 512 ? 8 : 4;
  localparam int unsigned WordEnablesBit = Width == 512 ? 16 : 8;
  localparam int unsigned DiscontinueBit = Width == 512 ? 96 : 41;

  logic first_q;  // the next beat starts a packet
  logic [Words-1:0] payload_q;  // the words of this beat that remain
  logic [Words-1:0][31:0] data_q;
  logic [Words-1:0][3:0] enables_q;
  logic [$clog2(Words)-1:0] word_q;
  request_descriptor_t descriptor;
  logic is_write;

  assign descriptor = tdata_i[$bits(descriptor)-1:0];
  assign is_write = first_q ? descriptor.request_type == TypeMemoryWrite : access_o.kind == AccessWrite;
  assign tready_o = payload_q == '0 && !access_valid_o;

  always_ff @(posedge clk_i) begin
    if (access_valid_o) begin
      if (access_ready_i) begin
        access_valid_o <= 1'b0;
        access_o.address <= access_o.address + 1'b1;
      end
    end else if (payload_q != '0) begin
      access_valid_o <= 1'b1;
      access_o.data <= data_q[word_q];
      access_o.first_enables <= enables_q[word_q];
      payload_q[word_q] <= 1'b0;
      word_q <= word_q + 1'b1;
    end else if (tvalid_i) begin
      first_q <= tlast_i;
      data_q <= tdata_i;
      // Damaged words pass for partial ones, so the completer drops and reports them.
      enables_q <= tuser_i[DiscontinueBit] ? {Words{4'b0001}} : tuser_i[WordEnablesBit+:4*Words];
      word_q <= first_q ? 4 : 0;
      if (is_write) payload_q <= first_q ? tkeep_i & ~Words'(4'b1111) : tkeep_i;
      if (first_q) begin
        access_valid_o <= !is_write && descriptor.request_type < TypeFirstMessage;
        access_o.kind <= is_write ? AccessWrite
                       : descriptor.request_type == TypeMemoryRead ? AccessRead : AccessOther;
        access_o.requester <= '{
            id: descriptor.requester_id,
            tag: descriptor.tag,
            traffic_class: descriptor.traffic_class,
            attributes: descriptor.attributes
        };
        access_o.address <= descriptor.address[12:2];
        access_o.words <= descriptor.words;
        access_o.first_enables <= tuser_i[3:0];
        access_o.last_enables <= tuser_i[LastEnablesBit+:4];
      end
    end
    if (rst_i) {first_q, payload_q, access_valid_o} <= {1'b1, Words'(0), 1'b0};
  end

  logic unused;
  assign unused = ^{tuser_i, descriptor};
endmodule
