// The registers of the BAR, the interrupt, and the reset that the host can ask for.
module weft_registers
  import weft_protocol_pkg::*;
  import weft_pkg::*;
#(
    parameter int Units = 1,
    parameter int Lanes = 8,
    parameter int Warps = 32,
    parameter int LocalBytes = 32768,
    parameter int CacheBytes = 32768,
    parameter int Features = FEATURE_DOUBLE,
    parameter int MemoryPages = 131072,
    parameter int QueueWords = 1024,
    parameter int ClockKhz = 125000
) (
    input logic clk_i,
    input logic rst_i,

    input  logic        write_i,
    input  logic [11:0] write_offset_i,
    input  word_t       write_word_i,
    input  logic        read_i,
    input  logic [11:0] read_offset_i,
    output word_t       read_word_o,

    input cycle_t   cycle_i,
    input fault_t   fifo_fault_i,
    input tag_set_t pending_i,
    input word_t    running_i,
    input word_t    completed_i,
    input logic     slots_run_i,  // one with a loan does so without a packet
    input logic     recording_i,
    input logic     ring_error_i,
    input logic     units_ready_i,
    input word_t    progress_i   [Units],
    input word_t    slots_i,
    input word_t    image_i,

    output logic [63:12] ring_page_o,
    output logic         fifo_write_o,
    // A reset first aborts the engines and lets the buses drain; only then does it clear the rest of the device.
    output logic         abort_o,
    output logic         clear_o,
    output logic         irq_o,
    output logic         busy_o
);
  word_t scratch_q, cycle_high_q, acknowledged_q;
  logic [19:0] memory_pages_q;
  logic resetting_q;

  assign fifo_write_o = write_i && 32'(write_offset_i) >= REG_FIFO && !abort_o;
  assign busy_o = pending_i != '0 || slots_run_i || recording_i || resetting_q;

  function automatic word_t read_register(word_t offset);
    case (offset)
      REG_MAGIC: return ID_MAGIC;
      REG_PROTOCOL: return ID_PROTOCOL;
      REG_SCRATCH: return scratch_q;
      REG_CLOCK_KHZ: return ClockKhz;
      REG_UNITS: return Units;
      REG_LANES: return Lanes;
      REG_WARPS: return Warps;
      REG_LOCAL_BYTES: return LocalBytes;
      REG_CACHE_BYTES: return CacheBytes;
      REG_MEMORY_PAGES: return 32'(memory_pages_q);
      REG_QUEUE_WORDS: return QueueWords;
      REG_FEATURES: return Features;
      REG_CYCLE_LO: return cycle_i[31:0];
      REG_CYCLE_HI: return cycle_high_q;
      REG_STATUS:
      return (resetting_q ? STATUS_RESETTING : 0) | (busy_o ? STATUS_BUSY : 0) | (ring_error_i ? STATUS_RING_ERROR : 0);
      REG_FIFO_FAULT: return 32'(fifo_fault_i);
      REG_RING_LO: return {ring_page_o[31:12], 12'b0};
      REG_RING_HI: return ring_page_o[63:32];
      REG_COMPLETED: return completed_i;
      REG_ACKNOWLEDGED: return acknowledged_q;
      REG_PENDING_TAGS: return pending_i;
      REG_BUSY_ENGINES: return running_i;
      REG_SLOTS: return slots_i;
      REG_IMAGE: return image_i;
      default: for (int unit = 0; unit < Units; unit++) if (offset == REG_PROGRESS + 4 * unit) return progress_i[unit];
    endcase
    return '0;
  endfunction

  always_comb begin
    read_word_o = '0;
    if (read_i) read_word_o = read_register(32'(read_offset_i));
  end

  always_ff @(posedge clk_i) begin
    if (read_i && 32'(read_offset_i) == REG_CYCLE_LO) cycle_high_q <= cycle_i[63:32];

    irq_o <= completed_i != acknowledged_q || fifo_fault_i != NoFault || ring_error_i;

    if (resetting_q) begin
      if (clear_o) begin
        clear_o <= 1'b0;
        abort_o <= 1'b0;
        acknowledged_q <= '0;
      end else if (abort_o) begin
        clear_o <= running_i == '0 && !recording_i;
      end else if (units_ready_i) begin
        resetting_q <= 1'b0;
      end
      irq_o <= 1'b0;
    end

    if (write_i) begin
      case (32'(write_offset_i))
        REG_SCRATCH: scratch_q <= write_word_i;
        REG_MEMORY_PAGES: memory_pages_q <= 20'(write_word_i < MemoryPages ? write_word_i : MemoryPages);
        REG_RING_LO: ring_page_o[31:12] <= write_word_i[31:12];
        REG_RING_HI: ring_page_o[63:32] <= write_word_i;
        REG_ACKNOWLEDGED: begin
          acknowledged_q <= write_word_i;
          // A fresh edge for any record that the host has not seen, as a message interrupt needs one.
          irq_o <= 1'b0;
        end
        REG_CONTROL:
        if ((write_word_i & CONTROL_RESET) != '0) begin
          resetting_q <= 1'b1;
          abort_o <= 1'b1;
        end
        default: ;
      endcase
    end

    if (rst_i) begin
      scratch_q <= '0;
      ring_page_o <= '0;
      memory_pages_q <= 20'(MemoryPages);
      resetting_q <= 1'b1;
      abort_o <= 1'b1;
      clear_o <= 1'b1;
      irq_o <= 1'b0;
    end
  end
endmodule
