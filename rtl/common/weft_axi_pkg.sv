// AXI4 and AXI4-Lite, each as two structs: what the master drives, and what the slave drives.
// sim/model.h lays the same bits out for C.
package weft_axi_pkg;
  import weft_pkg::*;

  // Every burst is INCR, and every beat a whole line, so there are no fields for the type and the size.
  typedef struct packed {
    logic        id;
    logic [7:0]  len;
    logic [63:0] addr;
  } axi_burst_t;

  typedef struct packed {
    logic    last;
    strobe_t strb;
    line_t   data;
  } axi_beat_t;

  typedef struct packed {
    logic       awvalid, wvalid, bready, arvalid, rready;
    axi_burst_t aw, ar;
    axi_beat_t  w;
  } axi_request_t;

  typedef struct packed {
    logic       awready, wready, bvalid, arready, rvalid;
    logic       bid, rid, rlast;
    logic [1:0] bresp, rresp;
    line_t      rdata;
  } axi_response_t;

  // Every write is of a whole word, so there are no strobes.
  typedef struct packed {
    logic  awvalid, wvalid, bready, arvalid, rready;
    word_t awaddr, araddr, wdata;
  } lite_request_t;

  typedef struct packed {
    logic       awready, wready, bvalid, arready, rvalid;
    logic [1:0] bresp, rresp;
    word_t      rdata;
  } lite_response_t;
endpackage
