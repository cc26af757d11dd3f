/* A kernel whose front end has chosen its ports and its register map, as one for Vitis's C++ must. It is a
   single work-item, and has no range. All that follows is for pipelines only. */
#ifndef WEFT_COMPILER_MIDDLE_INTERFACE_H
#define WEFT_COMPILER_MIDDLE_INTERFACE_H

#include "compiler/ir/ir.h"

/* Attributes of the kernel: its hwControlProtocol, and the name of its control port after "s_axi_". */
#define KERNEL_PROTOCOL "weft-protocol"
#define KERNEL_CONTROL "weft-control"
#define PROTOCOL_HANDSHAKE "ap_ctrl_hs"
#define PROTOCOL_CHAIN "ap_ctrl_chain"
#define PROTOCOL_NONE "ap_ctrl_none"
/* Also of the kernel, and optional: which side has a mailbox, as kernel.xml says it; and a counter of runs.
 */
#define KERNEL_MAILBOX "weft-mailbox"
#define KERNEL_COUNTER "weft-counter"
/* Of a parameter: its first register. Of the kernel: the end of them all. */
#define PORT_OFFSET "weft-offset"
/* Of a parameter that stands for the stream of its name: the lowest bit in an item and the width, for each
   signal of the port. */
#define PORT_STREAM "weft-stream"
/* Of a function that should be one circuit, which its calls share. */
#define MARK_CIRCUIT "weft-circuit"

/* int (argument, word): what the host has written for an argument that is passed by value. */
#define ARGUMENT_WORD "__weft_argument_word"
/* int (id, first value) and void (id, first value, int): a word that lasts from call to call. Each has one
   write, which comes after its reads. If the id is an offset in the control port, the host reads the word
   there. */
#define KEPT_READ "__weft_kept_read"
#define KEPT_WRITE "__weft_kept_write"
/* bool (): true. A process that calls it is started once, and nothing waits for its end. */
#define FOREVER "__weft_forever"
/* void (): stops a simulation. */
#define ASSERTION_FAILS "__weft_assertion_fails"

enum {
    PORT_SIGNALS = 7, /* TDATA, TKEEP, TSTRB, TUSER, TLAST, TID and TDEST */
    CONTROL_BYTES = 4096,
};

struct port_format {
    struct {
        unsigned lowest, width;
    } signals[PORT_SIGNALS];
};

struct argument_port {
    unsigned offset;
    const struct port_format *stream; /* NULL unless it is one */
};

struct interface {
    const char *protocol, *control;
    unsigned end;
    struct argument_port *arguments;
    const char *mailbox; /* or NULL */
    bool mails_inputs, mails_outputs, counts_runs;
};

/* NULL for a kernel that leaves all this to the back end. */
const struct interface *interface_of(LLVMValueRef kernel);
bool has_interfaces(LLVMModuleRef module);

LLVMValueRef read_argument_word(LLVMBuilderRef builder, unsigned argument, unsigned word);
LLVMValueRef read_kept(LLVMBuilderRef builder, uint32_t id, LLVMValueRef first_value);
void write_kept(LLVMBuilderRef builder, uint32_t id, LLVMValueRef first_value, LLVMValueRef value);

#endif
