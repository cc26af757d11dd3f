// What a window means, said without the pages, lines and masks by which the RTL checks it.
package bounds_pkg;
  import weft_pkg::*;

  // A window as a packet brings it.
  typedef struct packed {
    word_t first, limit;
    mapping_t mapping;
  } buffer_t;

  // The driver starts every window on a line, and keeps it and its reach within the addresses of global memory.
  function automatic logic is_well_formed(buffer_t buffer);
    longint unsigned reach = 64'd1 << buffer.mapping.reach;
    return buffer.first % 32 == 0 && buffer.first <= buffer.limit && reach <= 64'(buffer.first & ~PageMask)
        && 64'(buffer.limit) + reach <= 64'(weft_protocol_pkg::ADDRESS_GLOBAL_END);
  endfunction

  function automatic window_t window_for(buffer_t buffer);
    return window_of(buffer.first, buffer.limit, buffer.mapping);
  endfunction

  function automatic logic holds(buffer_t buffer, word_t address);
    return address >= buffer.first && address < buffer.limit;
  endfunction

  // Where a byte of the window is in global memory.
  function automatic word_t place_of(buffer_t buffer, word_t address);
    return address + {buffer.mapping.offset, PageShift'(0)};
  endfunction
endpackage
