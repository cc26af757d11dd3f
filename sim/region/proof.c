/* Runs the model's logic on bits that are each known, unknown or drifting, until no bit changes its class.

   A known bit keeps its present value for ever. A drifting bit differed between the two cycles, or may come
   to depend on one that did. The other bits were the same in both cycles, and depend only on each other, so
   they repeat. A free-running counter drifts. It drags others along only through logic that the known bits
   leave open, so not through a register that nobody reads, or a timeout in another state. */
#include "sim/region/proof.h"

#include "base/array.h"
#include "formats/region_logic.h"

#include <assert.h>
#include <stdlib.h>

/* A drifting bit is unknown too, and an unknown bit's value is 0. */
struct bits {
    uint64_t value, unknown, drifting;
};

struct cell {
    uint8_t value, unknown, drifting;
};

struct change {
    size_t address;
    struct cell before, after;
};

struct proof {
    const struct weft_stillness *stillness;
    const struct weft_logic_node *nodes;
    struct cell *cells; /* the state, and then the local variables */
    WEFT_VECTOR(struct change) changes;
    uint64_t steps;
    bool is_steered; /* a drifting bit decides whether this code runs */
    bool has_failed;
};

/* With an index that is not known, it covers all that may be meant. */
struct place {
    size_t address, bytes;
    bool is_exact, drifts;
};

static struct bits known(uint64_t value) {
    return (struct bits){value, 0, 0};
}

static struct bits unknown(bool drifts) {
    return (struct bits){0, UINT64_MAX, drifts ? UINT64_MAX : 0};
}

static struct bits masked(struct bits bits, uint64_t mask) {
    return (struct bits){bits.value & mask, bits.unknown & mask, bits.drifting & mask};
}

/* One of the two, by a choice that may drift. */
static struct bits either(struct bits a, struct bits b, bool drifts) {
    uint64_t open = a.unknown | b.unknown | (a.value ^ b.value);
    return (struct bits){a.value & ~open, open, a.drifting | b.drifting | (drifts ? open : 0)};
}

static struct cell either_cell(struct cell a, struct cell b, bool drifts) {
    struct bits bits = either((struct bits){a.value, a.unknown, a.drifting},
                              (struct bits){b.value, b.unknown, b.drifting}, drifts);
    return (struct cell){bits.value, bits.unknown, bits.drifting};
}

static bool is_same(struct cell a, struct cell b) {
    return a.value == b.value && a.unknown == b.unknown && a.drifting == b.drifting;
}

static bool is_decided(struct bits condition) {
    return condition.value || !condition.unknown;
}

/* What a carry can reach. */
static uint64_t upwards(uint64_t bits) {
    return bits | -bits;
}

static struct bits arithmetic(uint64_t value, struct bits a, struct bits b) {
    uint64_t open = upwards(a.unknown | b.unknown);
    return (struct bits){value & ~open, open, upwards(a.drifting | b.drifting)};
}

static struct bits truth(bool is_true, bool is_false, struct bits a, struct bits b) {
    return is_true || is_false ? known(is_true) : masked(unknown(a.drifting | b.drifting), 1);
}

static struct bits shifted(struct bits a, struct bits b, bool leftwards) {
    if (b.unknown)
        return a.value | a.unknown ? unknown(a.drifting | b.drifting) : a;
    if (b.value >= 64)
        return known(0);
    return leftwards ? (struct bits){a.value << b.value, a.unknown << b.value, a.drifting << b.value}
                     : (struct bits){a.value >> b.value, a.unknown >> b.value, a.drifting >> b.value};
}

static struct bits combine(enum weft_logic_operation operation, struct bits a, struct bits b) {
    struct bits both = {0, a.unknown | b.unknown, a.drifting | b.drifting};
    uint64_t most_a = a.value | a.unknown, most_b = b.value | b.unknown;
    switch (operation) {
    case WEFT_LOGIC_AND:
        both.value = a.value & b.value;
        return masked(both, most_a & most_b);
    case WEFT_LOGIC_OR:
        both = masked(both, ~(a.value | b.value));
        both.value = a.value | b.value;
        return both;
    case WEFT_LOGIC_XOR:
        both.value = (a.value ^ b.value) & ~both.unknown;
        return both;
    case WEFT_LOGIC_ADD:
        return arithmetic(a.value + b.value, a, b);
    case WEFT_LOGIC_SUBTRACT:
        return arithmetic(a.value - b.value, a, b);
    case WEFT_LOGIC_MULTIPLY:
        return most_a && most_b ? arithmetic(a.value * b.value, a, b) : known(0);
    case WEFT_LOGIC_EQUAL:
        return truth(!both.unknown && a.value == b.value, (a.value ^ b.value) & ~both.unknown, a, b);
    case WEFT_LOGIC_LESS:
        return truth(most_a < b.value, a.value >= most_b, a, b);
    default:
        assert(operation == WEFT_LOGIC_SHIFT_LEFT || operation == WEFT_LOGIC_SHIFT_RIGHT);
        return shifted(a, b, operation == WEFT_LOGIC_SHIFT_LEFT);
    }
}

/* Under a drifting choice, a write counts even if it leaves the cell's class as it was. */
static void set_cell(struct proof *proof, size_t address, struct cell cell) {
    const struct weft_stillness *stillness = proof->stillness;
    if ((!proof->is_steered && is_same(cell, proof->cells[address])) ||
        (address < stillness->state.count && stillness->is_ignored[address]))
        return;
    struct change *change = WEFT_APPEND(proof->changes);
    proof->has_failed |= !change;
    if (change)
        *change = (struct change){.address = address, .before = proof->cells[address]};
    proof->cells[address] = cell;
}

static struct bits evaluate(struct proof *proof, uint32_t index);

static struct place find_place(struct proof *proof, const struct weft_logic_node *node) {
    const struct weft_region_state *state = &proof->stillness->state;
    if (node->operation != WEFT_LOGIC_ELEMENT)
        return (struct place){node->operation == WEFT_LOGIC_LOCAL ? state->count + node->a
                                                                  : state->offsets[node->a],
                              node->c, true, false};
    struct place place = find_place(proof, &proof->nodes[node->a]);
    struct bits index = evaluate(proof, node->b);
    place.drifts |= index.drifting != 0;
    place.is_exact &= !index.unknown && index.value < place.bytes / node->c;
    if (place.is_exact)
        place.address += index.value * node->c, place.bytes = node->c;
    return place;
}

static struct bits load(struct proof *proof, const struct weft_logic_node *node) {
    struct place place = find_place(proof, node);
    const struct cell *cells = proof->cells + place.address;
    struct bits bits = {0};
    if (place.is_exact && node->bytes) {
        for (size_t i = place.bytes; i--;)
            bits = (struct bits){bits.value << 8 | cells[i].value, bits.unknown << 8 | cells[i].unknown,
                                 bits.drifting << 8 | cells[i].drifting};
        return bits;
    }
    proof->steps += place.bytes / 8;
    for (size_t i = 0; i < place.bytes && !place.drifts; i++)
        place.drifts = cells[i].drifting;
    return unknown(place.drifts);
}

/* Any of its bytes may get any value. */
static void blur(struct proof *proof, struct place place, bool drifts) {
    struct cell any = {0, UINT8_MAX, drifts || place.drifts ? UINT8_MAX : 0};
    proof->steps += place.bytes;
    for (size_t address = place.address; address < place.address + place.bytes; address++)
        set_cell(proof, address, either_cell(proof->cells[address], any, false));
}

static void assign(struct proof *proof, const struct weft_logic_node *node) {
    const struct weft_logic_node *target = &proof->nodes[node->a];
    struct bits bits = evaluate(proof, node->b);
    struct place place = find_place(proof, target);
    if (!place.is_exact || !target->bytes) {
        blur(proof, place, bits.drifting);
        return;
    }
    for (size_t i = 0; i < place.bytes; i++)
        set_cell(proof, place.address + i,
                 (struct cell){bits.value >> 8 * i, bits.unknown >> 8 * i, bits.drifting >> 8 * i});
}

/* Evaluates what may or may not run, and leaves each cell covering both. Returns whether any has changed. */
static bool perhaps(struct proof *proof, uint32_t index, bool drifts, struct bits *result) {
    size_t first = proof->changes.count;
    bool was_steered = proof->is_steered, has_changed = false;
    proof->is_steered |= drifts;
    *result = evaluate(proof, index);
    proof->is_steered = was_steered;
    struct change *changes = proof->changes.items;
    size_t end = proof->changes.count;
    for (size_t i = first; i < end; i++)
        changes[i].after = proof->cells[changes[i].address];
    for (size_t i = end; i-- > first;)
        proof->cells[changes[i].address] = changes[i].before;
    /* What is logged from here on overwrites only entries that have been read. */
    proof->changes.count = first;
    for (size_t i = first; i < end; i++) {
        struct change change = changes[i];
        struct cell cell = either_cell(proof->cells[change.address], change.after, drifts);
        has_changed |= !is_same(cell, proof->cells[change.address]);
        set_cell(proof, change.address, cell);
    }
    proof->steps += end - first;
    return has_changed;
}

static struct bits choose(struct proof *proof, const struct weft_logic_node *node) {
    struct bits condition = evaluate(proof, node->a), first, second;
    if (is_decided(condition))
        return evaluate(proof, condition.value ? node->b : node->c);
    perhaps(proof, node->b, condition.drifting, &first);
    perhaps(proof, node->c, condition.drifting, &second);
    return either(first, second, condition.drifting);
}

static void repeat(struct proof *proof, const struct weft_logic_node *node) {
    struct bits condition = evaluate(proof, node->a), ignored;
    for (; condition.value && !proof->has_failed; condition = evaluate(proof, node->a))
        evaluate(proof, node->b);
    if (!condition.unknown)
        return;
    while (perhaps(proof, node->b, condition.drifting, &ignored) && !proof->has_failed)
        condition.drifting |= evaluate(proof, node->a).drifting;
}

static bool any_drifts(struct proof *proof, uint32_t list) {
    bool drifts = false;
    for (; list; list = proof->nodes[list].b)
        drifts |= evaluate(proof, proof->nodes[list].a).drifting != 0;
    return drifts;
}

static struct bits evaluate_in_full(struct proof *proof, const struct weft_logic_node *node) {
    switch ((enum weft_logic_operation)node->operation) {
    case WEFT_LOGIC_NOTHING:
        return known(0);
    case WEFT_LOGIC_VARIABLE:
    case WEFT_LOGIC_LOCAL:
    case WEFT_LOGIC_ELEMENT:
        return load(proof, node);
    case WEFT_LOGIC_CONSTANT:
        return known(node->a | (uint64_t)node->b << 32);
    case WEFT_LOGIC_OUTSIDE:
        return unknown(true);
    case WEFT_LOGIC_OPAQUE: {
        bool drifts = any_drifts(proof, node->a);
        for (uint32_t list = node->b; list; list = proof->nodes[list].b)
            blur(proof, find_place(proof, &proof->nodes[proof->nodes[list].a]), drifts);
        return unknown(drifts);
    }
    case WEFT_LOGIC_CHOOSE:
        return choose(proof, node);
    case WEFT_LOGIC_IF:
        choose(proof, node);
        break;
    case WEFT_LOGIC_LIST:
        any_drifts(proof, (uint32_t)(node - proof->nodes));
        break;
    case WEFT_LOGIC_ASSIGN:
        assign(proof, node);
        break;
    case WEFT_LOGIC_WHILE:
        repeat(proof, node);
        break;
    case WEFT_LOGIC_PROGRESS:
        proof->has_failed |= evaluate(proof, node->a).drifting || proof->is_steered;
        break;
    default: {
        struct bits a = evaluate(proof, node->a);
        return combine(node->operation, a, evaluate(proof, node->b));
    }
    }
    return unknown(false);
}

static struct bits evaluate(struct proof *proof, uint32_t index) {
    const struct weft_logic_node *node = &proof->nodes[index];
    proof->has_failed |= ++proof->steps > proof->stillness->most_steps;
    if (proof->has_failed)
        return known(0);
    return masked(evaluate_in_full(proof, node),
                  node->bytes ? UINT64_MAX >> (64 - 8 * node->bytes) : UINT64_MAX);
}

bool weft_prove_hang(const struct weft_stillness *stillness) {
    const struct weft_region_state *state = &stillness->state;
    struct proof proof = {.stillness = stillness, .nodes = state->logic};
    bool repeats_exactly = true;
    for (size_t i = 0; i < state->count; i++)
        repeats_exactly &= !stillness->differences[i];
    if (!proof.nodes)
        return repeats_exactly;
    proof.cells = calloc(state->count + proof.nodes->b, sizeof *proof.cells);
    if (!proof.cells)
        return false;
    for (size_t i = 0; i < state->count; i++) {
        uint8_t differences = stillness->differences[i];
        proof.cells[i] = (struct cell){state->bytes[i] & ~differences, differences, differences};
    }
    evaluate(&proof, proof.nodes->a);
    free(proof.cells);
    free(proof.changes.items);
    return !proof.has_failed;
}
