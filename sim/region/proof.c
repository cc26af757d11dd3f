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
#include <string.h>

enum {
    MOST_OPEN_BITS = 12
};

/* A drifting bit is unknown too, and an unknown bit's value is 0. */
struct bits {
    uint64_t value, unknown, drifting;
};

struct cell {
    uint8_t value, unknown, drifting;
};

struct change {
    size_t address;
    struct cell before, after, joined;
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

/* A few unknown bits of one index leave a choice of places, `stride` bytes a step apart. Otherwise a place
   that is not exact covers all that may be meant. */
struct place {
    size_t address, bytes, stride;
    uint64_t open_bits;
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
        (address < stillness->state.count && stillness->is_fixed[address]))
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
    if (node->operation != WEFT_LOGIC_ELEMENT) {
        size_t address =
            node->operation == WEFT_LOGIC_LOCAL ? state->count + node->a : state->offsets[node->a];
        return (struct place){.address = address, .bytes = node->c, .is_exact = true};
    }
    struct place place = find_place(proof, &proof->nodes[node->a]);
    struct bits index = evaluate(proof, node->b);
    place.drifts |= index.drifting != 0;
    place.is_exact &= (index.value | index.unknown) < place.bytes / node->c &&
                      __builtin_popcountll(index.unknown) <= (place.open_bits ? 0 : MOST_OPEN_BITS);
    if (!place.is_exact)
        return place;
    place.address += index.value * node->c, place.bytes = node->c;
    if (index.unknown)
        place.open_bits = index.unknown, place.stride = node->c;
    return place;
}

/* Goes through the addresses that a place may have. `choice` starts at 0. */
static bool next_choice(struct proof *proof, struct place place, uint64_t *choice) {
    proof->steps += 1 + place.bytes / sizeof(uint64_t);
    *choice = (*choice - place.open_bits) & place.open_bits;
    return *choice;
}

static struct bits bits_at(const struct cell *cells, struct place place, bool is_number) {
    struct bits bits = {0};
    for (size_t i = place.bytes; i--;) {
        if (!is_number && cells[i].drifting)
            return unknown(true);
        bits = (struct bits){bits.value << 8 | cells[i].value, bits.unknown << 8 | cells[i].unknown,
                             bits.drifting << 8 | cells[i].drifting};
    }
    return is_number ? bits : unknown(place.drifts);
}

static struct bits load(struct proof *proof, const struct weft_logic_node *node) {
    struct place place = find_place(proof, node);
    const struct cell *cells = proof->cells + place.address;
    bool is_number = place.is_exact && node->bytes;
    struct bits bits = bits_at(cells, place, is_number);
    for (uint64_t choice = 0; next_choice(proof, place, &choice);)
        bits = either(bits, bits_at(cells + choice * place.stride, place, is_number), place.drifts);
    return bits;
}

/* What is no number at an exact place gives each of its bytes any value. */
static void store(struct proof *proof, const struct weft_logic_node *node, struct bits bits) {
    struct place place = find_place(proof, node);
    bool is_number = place.is_exact && node->bytes;
    if (!is_number)
        bits = unknown(bits.drifting);
    uint64_t choice = 0;
    do {
        for (size_t i = 0; i < place.bytes; i++) {
            size_t address = place.address + choice * place.stride + i, shift = 8 * (i % sizeof(uint64_t));
            struct cell cell = {bits.value >> shift, bits.unknown >> shift, bits.drifting >> shift};
            bool is_sure = is_number && !place.open_bits;
            set_cell(proof, address, is_sure ? cell : either_cell(proof->cells[address], cell, place.drifts));
        }
    } while (next_choice(proof, place, &choice));
}

static void undo(struct proof *proof, size_t first, size_t end) {
    for (size_t i = end; i-- > first;)
        proof->cells[proof->changes.items[i].address] = proof->changes.items[i].before;
}

static void note_results(struct proof *proof, size_t first) {
    for (size_t i = first; i < proof->changes.count; i++)
        proof->changes.items[i].after = proof->cells[proof->changes.items[i].address];
}

static void join_results(struct proof *proof, size_t first, size_t end, bool drifts) {
    for (struct change *change = proof->changes.items + first; first < end; first++, change++)
        change->joined = either_cell(change->after, proof->cells[change->address], drifts);
}

/* Evaluates two nodes of which only one runs, and leaves each cell covering both outcomes. */
static struct bits either_way(struct proof *proof, uint32_t a, uint32_t b, bool drifts, bool *has_changed) {
    bool was_steered = proof->is_steered;
    proof->is_steered |= drifts;
    size_t first = proof->changes.count;
    struct bits result = evaluate(proof, a);
    size_t middle = proof->changes.count;
    note_results(proof, first);
    undo(proof, first, middle);
    result = either(result, evaluate(proof, b), drifts);
    proof->is_steered = was_steered;
    size_t end = proof->changes.count;
    if (first == end)
        return result;
    note_results(proof, middle);
    join_results(proof, first, middle, drifts);
    undo(proof, middle, end);
    struct change *changes = proof->changes.items;
    for (size_t i = first; i < middle; i++)
        proof->cells[changes[i].address] = changes[i].after;
    join_results(proof, middle, end, drifts);
    undo(proof, first, middle);
    /* What is logged from here on overwrites only entries that have been read. */
    proof->changes.count = first;
    for (size_t i = first; i < end; i++) {
        struct change change = changes[i];
        *has_changed |= !is_same(change.joined, proof->cells[change.address]);
        set_cell(proof, change.address, change.joined);
    }
    proof->steps += end - first;
    return result;
}

static struct bits choose(struct proof *proof, const struct weft_logic_node *node) {
    struct bits condition = evaluate(proof, node->a);
    if (is_decided(condition))
        return evaluate(proof, condition.value ? node->b : node->c);
    return either_way(proof, node->b, node->c, condition.drifting, &(bool){false});
}

static void repeat(struct proof *proof, const struct weft_logic_node *node) {
    struct bits condition = evaluate(proof, node->a);
    for (; condition.value && !proof->has_failed; condition = evaluate(proof, node->a))
        evaluate(proof, node->b);
    for (bool has_changed = condition.unknown; has_changed && !proof->has_failed;) {
        has_changed = false;
        either_way(proof, node->b, 0, condition.drifting, &has_changed);
        condition.drifting |= evaluate(proof, node->a).drifting;
    }
}

static bool any_drifts(struct proof *proof, uint32_t list) {
    bool drifts = false;
    for (; list; list = proof->nodes[list].b)
        drifts |= evaluate(proof, proof->nodes[list].a).drifting != 0;
    return drifts;
}

/* It may leave any part of a target as it was. */
static struct bits call_opaquely(struct proof *proof, const struct weft_logic_node *node) {
    bool drifts = any_drifts(proof, node->a);
    for (uint32_t list = node->b; list; list = proof->nodes[list].b) {
        const struct weft_logic_node *target = &proof->nodes[proof->nodes[list].a];
        store(proof, target, unknown(drifts || load(proof, target).drifting));
    }
    return unknown(drifts);
}

/* Random stalls never repeat, but a kernel that has stood through so many of them waits for none. */
static void forgive(struct proof *proof, struct place place) {
    for (size_t i = 0; i < place.bytes; i++)
        proof->cells[place.address + i].drifting = 0;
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
    case WEFT_LOGIC_OPAQUE:
        return call_opaquely(proof, node);
    case WEFT_LOGIC_CHOOSE:
        return choose(proof, node);
    case WEFT_LOGIC_IF:
        choose(proof, node);
        break;
    case WEFT_LOGIC_LIST:
        any_drifts(proof, (uint32_t)(node - proof->nodes));
        break;
    case WEFT_LOGIC_ASSIGN:
        store(proof, &proof->nodes[node->a], evaluate(proof, node->b));
        break;
    case WEFT_LOGIC_WHILE:
        repeat(proof, node);
        break;
    case WEFT_LOGIC_FOLLOWER:
        forgive(proof, find_place(proof, &proof->nodes[node->a]));
        break;
    case WEFT_LOGIC_FIXED: {
        struct place place = find_place(proof, &proof->nodes[node->a]);
        memset(proof->stillness->is_fixed + place.address, true, place.bytes);
        break;
    }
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
