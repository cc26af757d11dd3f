/* What is known of a core, and the steps that learn it. */
#ifndef WEFT_LINKER_CORE_PARTS_H
#define WEFT_LINKER_CORE_PARTS_H

#include "linker/design/design.h"

struct core_pin {
    const struct link_pin *pin;
    const char *alias;  /* the name by which it is recognised */
    const char *value;  /* of an input that is in no bus, in Verilog */
    link_strings words; /* of the alias, in lower case, and less those that say nothing */
    enum {
        PIN_FREE,
        PIN_FIELD, /* is to be a part of its stream's beats, whatever its name */
        PIN_ARGUMENT,
        PIN_INTERRUPT,
        PIN_TAKEN,
    } use;
    bool is_inverted, is_payload;
};

/* All of a pin, or one bus's share of a pin that several have. */
struct core_signal {
    const char *name; /* in its bus's standard; a field's own */
    const struct core_pin *pin;
    uint32_t low, bits;
    uint32_t offset; /* of a field in a beat, in bytes */
};
typedef WEFT_VECTOR(struct core_signal) core_signals;

enum core_bus_kind {
    BUS_AXI,
    BUS_APB,
    BUS_WISHBONE,
    BUS_AVALON,
    BUS_STREAM,
    BUS_KINDS
};

enum core_address_unit {
    UNIT_USUAL, /* for its kind of bus */
    UNIT_BYTES,
    UNIT_WORDS,
};

struct core_bus {
    const char *name;
    enum core_bus_kind kind;
    bool is_master; /* the core makes the requests, or gives the beats */
    core_signals signals, fields;
    enum core_address_unit unit;
    uint32_t beat_bytes;   /* of a stream, in its buffer */
    uint32_t buffer_count; /* of a master */
    uint32_t base;         /* of a slave, in the kernel's registers */
};

/* A line of the map that is about a whole bus. */
struct core_bus_line {
    const char *bus, *place;
    uint32_t buffer_count;
    enum core_address_unit unit;
};

struct core {
    struct linker *linker;
    struct link_kernel *kernel;
    WEFT_VECTOR(struct core_pin) pins;
    WEFT_VECTOR(struct core_bus) buses;
    WEFT_VECTOR(struct core_bus_line) bus_lines;
    struct weft_writer *ports, *body; /* of the wrapper */
    bool has_calls;
    uint32_t words; /* of arguments */
};

#define EMIT(...) weft_print(core->body, __VA_ARGS__)
#define TEXT(...) link_format(core->linker, __VA_ARGS__)

/* interfaces.c: returns a module `name` with plain pins in place of the interfaces of `module`; or NULL if
   that has none. `rtl` is preprocessed. */
const char *core_flatten(struct linker *linker, const char *rtl, const char *module, const char *name);
/* port_map.c: takes the kernel's pins, and applies the user's lines to them. */
void core_read_map(struct core *core, const struct weft_link_kernel *given);
/* Applies those that are about buses, once these have been found. */
void core_apply_bus_lines(struct core *core);
/* buses.c: groups the pins into buses. */
void core_find_buses(struct core *core);
/* NULL if the bus lacks it. */
const struct core_signal *core_signal(const struct core_bus *bus, const char *name);
/* 0 likewise. */
uint32_t core_bits(const struct core_bus *bus, const char *name);

/* wiring.c: what the others write the wrapper with. */
const char *core_wire(const struct core *core, const struct core_signal *signal);
/* The signal's value, or `absent`. */
const char *core_read(const struct core *core, const struct core_bus *bus, const char *name,
                      const char *absent);
/* Drives the signal, if the bus has it. */
void core_drive(struct core *core, const struct core_bus *bus, const char *name, const char *value);
void core_add_port(struct core *core, bool is_output, uint32_t bits, const char *name);
/* Declares `pins` of the wrapper's port PREFIX. Each is such as "<arready" for an input, or ">araddr:64"; a
   width of D is `data_bits`, and S an eighth of that. Returns their connections to a part whose pins have the
   same names. */
const char *core_add_ports(struct core *core, const char *prefix, const char *pins, uint32_t data_bits);
/* Gives the kernel its next argument, and returns the Verilog for its value. */
const char *core_add_argument(struct core *core, const char *name, const char *type, uint32_t bytes,
                              const char *port, const char *result);

/* streams.c, masters.c, slaves.c: each connects one bus, and returns what the user should know of it. */
const char *core_connect_stream(struct core *core, struct core_bus *bus);
const char *core_connect_master(struct core *core, struct core_bus *bus);
const char *core_connect_slave(struct core *core, struct core_bus *bus);
/* How many bits of a byte's address the bus's own addresses leave out, and how many a byte's address then
 * has. */
uint32_t core_address_shift(const struct core_bus *bus);
uint32_t core_address_bits(const struct core_bus *bus);
uint32_t core_data_bits(const struct core_bus *bus);
extern const char *const core_bus_nouns[BUS_KINDS];

/* wrapper.c: returns the text of module `name`, and notes the kernel's signature. */
const char *core_write_wrapper(struct core *core, const char *name);

#endif
