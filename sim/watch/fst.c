/* An FST file is a header, a block of changes for each save, and two blocks that describe the signals. Each
   save writes its block over those two, and puts them after it. */
#include "sim/watch/fst.h"

#include "base/files.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>

#define WRITER "Weft"

/* The format's numbers. */
enum {
    BLOCK_HEADER = 0,
    BLOCK_WIDTHS = 3,
    BLOCK_HIERARCHY = 4,
    BLOCK_CHANGES = 8,
    SCOPE_MODULE = 0,
    SCOPE_STRUCT = 6,
    ENTRY_REAL = 3,
    ENTRY_WIRE = 16,
    ENTRY_SCOPE = 254,
    ENTRY_END_OF_SCOPE = 255,
    HEADER_BYTES = 330,
    WRITER_OFFSET = 74,
    NANOSECONDS = -9,
};

enum {
    ZLIB_FRAMING = MAX_WBITS,
    GZIP_FRAMING = MAX_WBITS + 16,
    MEMORY_LEVEL = 8,
    LEAST_WORTH_PACKING = 128,
};

struct weft_fst_signal {
    uint32_t bits;
    size_t place; /* in `values` */
    struct weft_writer changes;
    uint64_t last_change; /* an index into the unsaved times */
};

static void put_byte(struct weft_writer *out, uint8_t byte) {
    weft_put_raw(out, &byte, 1);
}

static void put_long(struct weft_writer *out, uint64_t number) {
    weft_put_raw(out, &(uint64_t){htobe64(number)}, sizeof number);
}

/* Seven bits to a byte, lowest first. A signed number's last byte must leave its sign bit clear. */
static void put_varint(struct weft_writer *out, uint64_t number, bool is_signed) {
    for (; number >= (is_signed ? 0x40 : 0x80); number >>= 7)
        put_byte(out, number | 0x80);
    put_byte(out, number);
}

/* Moves the contents of `part`. */
static void put_part(struct weft_writer *out, struct weft_writer part) {
    weft_put_raw(out, part.data, part.bytes);
    out->failed |= part.failed;
    free(part.data);
}

static void put_block(struct weft_writer *out, uint8_t kind, struct weft_writer contents) {
    put_byte(out, kind);
    put_long(out, sizeof(uint64_t) + contents.bytes);
    put_part(out, contents);
}

static struct weft_writer deflated(const struct weft_writer *plain, int framing) {
    z_stream stream = {.next_in = plain->data, .avail_in = plain->bytes};
    if (plain->failed ||
        deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, framing, MEMORY_LEVEL, Z_DEFAULT_STRATEGY))
        return (struct weft_writer){.failed = true};
    struct weft_writer result = {.capacity = deflateBound(&stream, plain->bytes)};
    stream.next_out = result.data = malloc(result.capacity);
    stream.avail_out = result.capacity;
    result.failed = deflate(&stream, Z_FINISH) != Z_STREAM_END;
    result.bytes = stream.total_out;
    deflateEnd(&stream);
    return result;
}

/* Compressed if that makes it shorter, which is how a reader tells. */
static struct weft_writer packed(const struct weft_writer *plain) {
    struct weft_writer result = {.failed = plain->failed};
    if (plain->bytes >= LEAST_WORTH_PACKING) {
        struct weft_writer shorter = deflated(plain, ZLIB_FRAMING);
        if (!shorter.failed && shorter.bytes < plain->bytes)
            return shorter;
        free(shorter.data);
    }
    weft_put_raw(&result, plain->data, plain->bytes);
    return result;
}

static void describe(struct weft_fst *fst, uint8_t entry, uint8_t detail, const char *name) {
    fst->trailer.bytes = 0;
    put_byte(&fst->hierarchy, entry);
    put_byte(&fst->hierarchy, detail);
    weft_put_raw(&fst->hierarchy, name, strlen(name) + 1);
}

void weft_fst_enter_scope(struct weft_fst *fst, const char *name, bool is_module) {
    describe(fst, ENTRY_SCOPE, is_module ? SCOPE_MODULE : SCOPE_STRUCT, name);
    put_byte(&fst->hierarchy, '\0'); /* it names no component */
    fst->scope_count++;
}

void weft_fst_leave_scope(struct weft_fst *fst) {
    put_byte(&fst->hierarchy, ENTRY_END_OF_SCOPE);
}

static uint32_t value_bytes(uint32_t bits) {
    return bits == WEFT_FST_REAL ? sizeof(double) : bits;
}

static uint32_t add_signal(struct weft_fst *fst, uint32_t bits) {
    size_t place = fst->values.bytes;
    for (uint32_t i = 0; i < value_bytes(bits); i++) {
        put_byte(&fst->values, bits == WEFT_FST_REAL ? 0 : 'x');
        put_byte(&fst->saved_values, bits == WEFT_FST_REAL ? 0 : 'x');
    }
    fst->failed |= !WEFT_RESERVE(fst->signals, 1) || fst->values.failed || fst->saved_values.failed;
    if (fst->failed)
        return 0;
    put_varint(&fst->widths, bits, false);
    *WEFT_APPEND(fst->signals) = (struct weft_fst_signal){.bits = bits, .place = place};
    return (uint32_t)fst->signals.count;
}

uint32_t weft_fst_declare(struct weft_fst *fst, const char *name, uint32_t bits, uint32_t handle) {
    describe(fst, bits == WEFT_FST_REAL ? ENTRY_REAL : ENTRY_WIRE, 0, name);
    put_varint(&fst->hierarchy, value_bytes(bits), false);
    put_varint(&fst->hierarchy, handle, false);
    fst->name_count++;
    return handle ? handle : add_signal(fst, bits);
}

void weft_fst_advance(struct weft_fst *fst, uint64_t time) {
    if (!fst->unsaved_time_count++) {
        fst->first_unsaved_time = time;
        fst->first_time = fst->block_count ? fst->first_time : time;
        fst->time = 0;
    }
    put_varint(&fst->unsaved_times, time - fst->time, false);
    fst->time = time;
}

/* A change starts with the number of times since the signal's last, above `tag_bits` bits of `tag`. */
static void start_change(struct weft_fst *fst, struct weft_fst_signal *signal, const void *value,
                         int tag_bits, unsigned tag) {
    uint64_t now = fst->unsaved_time_count - 1;
    put_varint(&signal->changes, (now - signal->last_change) << tag_bits | tag, false);
    signal->last_change = now;
    memcpy(fst->values.data + signal->place, value, value_bytes(signal->bits));
}

void weft_fst_change_bits(struct weft_fst *fst, uint32_t handle, const char *digits) {
    struct weft_fst_signal *signal = &fst->signals.items[handle - 1];
    if (signal->bits == 1) {
        start_change(fst, signal, digits, 2, (*digits & 1) << 1);
        return;
    }
    start_change(fst, signal, digits, 1, 0);
    for (uint32_t first = 0; first < signal->bits; first += 8) {
        unsigned byte = 0;
        for (uint32_t i = first; i < first + 8; i++)
            byte = byte << 1 | (i < signal->bits ? digits[i] & 1 : 0);
        put_byte(&signal->changes, byte);
    }
}

void weft_fst_change_real(struct weft_fst *fst, uint32_t handle, double value) {
    struct weft_fst_signal *signal = &fst->signals.items[handle - 1];
    start_change(fst, signal, &value, 1, 1);
    weft_put_raw(&signal->changes, &value, sizeof value);
}

static void put_saved_values(struct weft_writer *block, const struct weft_fst *fst) {
    struct weft_writer values = packed(&fst->saved_values);
    put_varint(block, fst->saved_values.bytes, false);
    put_varint(block, values.bytes, false);
    put_varint(block, fst->signals.count, false);
    put_part(block, values);
}

/* Each signal's changes, and then an index: an odd number gives the distance from the last signal that has
   changes, and an even one counts signals that have none. */
static void put_changes(struct weft_writer *block, const struct weft_fst *fst) {
    struct weft_writer index = {0};
    put_varint(block, fst->signals.count, false);
    size_t last_start = block->bytes;
    put_byte(block, 'Z'); /* for zlib */
    for (uint32_t i = 0; i < fst->signals.count; i++) {
        uint64_t unchanged = 0;
        for (; i < fst->signals.count && !fst->signals.items[i].changes.bytes; i++)
            unchanged++;
        if (unchanged)
            put_varint(&index, unchanged << 1, false);
        if (i == fst->signals.count)
            break;
        put_varint(&index, (block->bytes - last_start) << 1 | 1, true);
        last_start = block->bytes;
        const struct weft_writer *plain = &fst->signals.items[i].changes;
        struct weft_writer changes = packed(plain);
        put_varint(block, changes.bytes < plain->bytes ? plain->bytes : 0, false);
        put_part(block, changes);
    }
    put_part(block, index);
    put_long(block, index.bytes);
}

static void put_times(struct weft_writer *block, const struct weft_fst *fst) {
    struct weft_writer times = packed(&fst->unsaved_times);
    put_part(block, times);
    put_long(block, fst->unsaved_times.bytes);
    put_long(block, times.bytes);
    put_long(block, fst->unsaved_time_count);
}

static void put_unsaved(struct weft_writer *out, const struct weft_fst *fst) {
    struct weft_writer block = {0};
    uint64_t change_bytes = 0;
    for (uint32_t i = 0; i < fst->signals.count; i++) {
        change_bytes += fst->signals.items[i].changes.bytes;
        block.failed |= fst->signals.items[i].changes.failed;
    }
    put_long(&block, fst->first_unsaved_time);
    put_long(&block, fst->time);
    put_long(&block, change_bytes);
    put_saved_values(&block, fst);
    put_changes(&block, fst);
    put_times(&block, fst);
    put_block(out, BLOCK_CHANGES, block);
}

static void forget_unsaved(struct weft_fst *fst) {
    for (uint32_t i = 0; i < fst->signals.count; i++)
        fst->signals.items[i].changes.bytes = fst->signals.items[i].last_change = 0;
    fst->unsaved_times.bytes = fst->unsaved_time_count = fst->saved_values.bytes = 0;
    weft_put_raw(&fst->saved_values, fst->values.data, fst->values.bytes);
}

static void make_trailer(struct weft_fst *fst) {
    struct weft_writer widths = {0}, hierarchy = {0};
    put_long(&widths, fst->widths.bytes);
    put_long(&widths, fst->signals.count);
    put_part(&widths, packed(&fst->widths));
    put_block(&fst->trailer, BLOCK_WIDTHS, widths);
    put_long(&hierarchy, fst->hierarchy.bytes);
    put_part(&hierarchy, deflated(&fst->hierarchy, GZIP_FRAMING));
    put_block(&fst->trailer, BLOCK_HIERARCHY, hierarchy);
}

static bool write_at(const struct weft_fst *fst, uint64_t offset, const struct weft_writer *contents) {
    return !contents->failed && lseek(fst->descriptor, (off_t)offset, SEEK_SET) >= 0 &&
           weft_write_all(fst->descriptor, contents->data, contents->bytes);
}

static bool write_header(const struct weft_fst *fst) {
    struct weft_writer fields = {0}, header = {0};
    put_long(&fields, fst->first_time);
    put_long(&fields, fst->time);
    weft_put_raw(&fields, &(double){M_E}, sizeof(double)); /* shows the byte order of reals */
    put_long(&fields, 0);                                  /* the writer's memory */
    put_long(&fields, fst->scope_count);
    put_long(&fields, fst->name_count);
    put_long(&fields, fst->signals.count);
    put_long(&fields, fst->block_count);
    put_byte(&fields, (uint8_t)NANOSECONDS);
    /* The writer's name; then no date, the language Verilog, and no offset to the times. */
    static const char rest[128 + 119 + 1 + 8] = WRITER;
    weft_put_raw(&fields, rest, sizeof rest);
    put_block(&header, BLOCK_HEADER, fields);
    bool written = write_at(fst, 0, &header);
    free(header.data);
    return written;
}

bool weft_is_own_fst(const void *head, size_t bytes) {
    const char *header = head;
    return bytes >= WRITER_OFFSET + sizeof WRITER && *header == BLOCK_HEADER &&
           !memcmp(header + WRITER_OFFSET, WRITER, sizeof WRITER);
}

bool weft_fst_save(struct weft_fst *fst) {
    if (!fst->trailer.bytes)
        make_trailer(fst);
    fst->failed |= fst->trailer.failed;
    if (fst->failed || !fst->unsaved_time_count)
        return !fst->failed;
    struct weft_writer block = {0};
    put_unsaved(&block, fst);
    uint64_t start = HEADER_BYTES + fst->block_bytes;
    if (write_at(fst, start, &block) && write_at(fst, start + block.bytes, &fst->trailer)) {
        fst->block_count++;
        fst->block_bytes += block.bytes;
        fst->failed = !write_header(fst);
    } else {
        fst->failed = true;
        if (ftruncate(fst->descriptor, (off_t)(start + fst->trailer.bytes)) == 0)
            write_at(fst, start, &fst->trailer);
    }
    free(block.data);
    forget_unsaved(fst);
    return !fst->failed;
}
