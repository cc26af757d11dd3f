// Every warp's integer and float registers, with three read ports. Register 0 is neither read nor written.
module weft_register_file
  import weft_simt_pkg::*;
#(
    parameter int Lanes = 8,
    parameter int Warps = 32,
    // 3 gives each port a RAM of its own, as an FPGA must. 1 is for simulators, and writes whole vectors at once.
    parameter int Copies = 3,
    localparam type warp_t = logic [$clog2(Warps)-1:0],
    localparam type vector_t = logic [Lanes-1:0][31:0]
) (
    input logic clk_i,

    input  logic      read_i,
    input  warp_t     read_warp_i,
    input  register_t a_i,
    input  register_t b_i,
    input  register_t c_i,
    output vector_t   a_o,
    output vector_t   b_o,
    output vector_t   c_o,

    input logic [Lanes-1:0] write_lanes_i,
    input warp_t            write_warp_i,
    input register_t        write_register_i,
    input vector_t          write_data_i
);
  for (genvar copy = 0; copy < Copies; copy++) begin : gen_copy
    // What is read while it is written is not used, but comes by a bypass.
    (* ram_style = "block", no_rw_check *) logic [32*Lanes-1:0] registers[Warps*2**$bits(register_t)];

    if (copy == 0) begin : gen_a
      always_ff @(posedge clk_i) if (read_i && a_i != '0) a_o <= registers[{a_i, read_warp_i}];
    end
    if (copy == 1 % Copies) begin : gen_b
      always_ff @(posedge clk_i) if (read_i && b_i != '0) b_o <= registers[{b_i, read_warp_i}];
    end
    if (copy == 2 % Copies) begin : gen_c
      always_ff @(posedge clk_i) if (read_i && c_i != '0) c_o <= registers[{c_i, read_warp_i}];
    end

    always_ff @(posedge clk_i) begin
      automatic logic [$bits(register_t)+$bits(warp_t)-1:0] address = {write_register_i, write_warp_i};
      if (write_register_i != '0) begin
        if (Copies == 1 && write_lanes_i == '1) registers[address] <= write_data_i;
        else for (int lane = 0; lane < Lanes; lane++) if (write_lanes_i[lane]) registers[address][32*lane+:32] <= write_data_i[lane];
      end
    end
  end
endmodule
