// What a unit asks of global memory, and the atomic operations.
package weft_memory_pkg;
  import weft_pkg::*;

  // RISC-V's funct5.
  typedef enum logic [4:0] {
    AtomicAdd         = 5'b00000,
    AtomicSwap        = 5'b00001,
    AtomicXor         = 5'b00100,
    AtomicCompareSwap = 5'b00101,
    AtomicOr          = 5'b01000,
    AtomicAnd         = 5'b01100,
    AtomicMin         = 5'b10000,
    AtomicMax         = 5'b10100,
    AtomicMinUnsigned = 5'b11000,
    AtomicMaxUnsigned = 5'b11100
  } atomic_op_e;

  typedef enum logic [1:0] {
    RequestRead,
    RequestWrite,
    RequestAtomic
  } request_kind_e;

  // Comes back with the answer; only the client reads it.
  typedef logic [12:0] request_id_t;

  // A write also takes a line from the client's data queue. A read gives zeros for the bytes that have no strobe.
  typedef struct packed {
    request_kind_e kind;
    atomic_op_e op;
    request_id_t id;
    logic [$clog2(LineWords)-1:0] word;
    line_address_t line;
    word_t operand;
    word_t strobe_or_expected;
  } request_t;

  // Whether the operation alters the word. One that does not is only a read.
  function automatic logic atomic_changes(atomic_op_e op, word_t old, word_t operand, word_t expected);
    logic is_signed = op == AtomicMin || op == AtomicMax;
    logic less = {operand[31] ^ is_signed, operand[30:0]} < {old[31] ^ is_signed, old[30:0]};
    case (op)
      AtomicAdd, AtomicXor: return operand != '0;
      AtomicOr: return (operand & ~old) != '0;
      AtomicAnd: return (old & ~operand) != '0;
      AtomicMin, AtomicMinUnsigned: return less;
      AtomicMax, AtomicMaxUnsigned: return !less && operand != old;
      AtomicCompareSwap: return old == expected && operand != old;
      default: return operand != old;
    endcase
  endfunction

  // The new word, given that it changes.
  function automatic word_t atomic_result(atomic_op_e op, word_t old, word_t operand);
    case (op)
      AtomicAdd: return old + operand;
      AtomicXor: return old ^ operand;
      AtomicOr:  return old | operand;
      AtomicAnd: return old & operand;
      default:   return operand;
    endcase
  endfunction
endpackage
