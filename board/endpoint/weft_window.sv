// The window that stands in for memory on the card: moves global addresses to their place in host memory.
// It has no limit of its own: the driver maps nothing else within 4 GB of its base, so the IOMMU is that limit.
module weft_window (
    input  logic [63:12] base_i,
    input  logic         windowed_i,  // address_i is a global address; any other passes unchanged
    input  logic [63:0]  address_i,
    output logic [63:0]  bus_address_o,
    output logic         closed_o
);
  assign bus_address_o = {address_i[63:12] + (windowed_i ? base_i : '0), address_i[11:0]};
  assign closed_o = base_i == '0;
endmodule
