/* Each kernel starts in its fastest form. While an image is over its budget, its largest kernel steps down a
   ladder: fewer lanes, then loops and functions that are not copied, then longer intervals on fewer
   operators. */
#include "compiler/hls/fit.h"

#include "compiler/hls/build.h"
#include "compiler/hls/schedule/area.h"
#include "compiler/hls/schedule/network.h"
#include "compiler/hls/schedule/ports.h"

#include <string.h>
#include <sys/param.h>

enum {
    /* What an XCKU3P, of 162,720, has left beside the device and its PCIe endpoint. */
    DEFAULT_BUDGET = 100000,
    MOST_SHARING = 64,
    MOST_SHARING_UNROLLED = 16,
    MOST_PRIVATE_BYTES = 8 << 20,
    /* A kernel that has more is far over any budget, and would take long to build as it is. */
    MOST_INSTRUCTIONS = 40000,
};

struct candidate {
    size_t index;
    unsigned least_lanes, most_lanes;
    struct choice choice;
    struct pipeline *pipeline;
    unsigned luts;
    bool is_smallest;
    const struct candidate *above; /* its last rung */
};

/* Lanes move in lockstep, so one that spins on a lock would hold up its neighbour who has it. */
static bool may_spin(const struct pipeline *pipeline) {
    EACH_NODE(node, pipeline)
    if (node->hyperblock->loop && node->access.ordered && (node->table_readers.count || node->in_register))
        return true;
    return false;
}

/* The bus brings a word for each of eight lanes. More gain only in loops that do without it. */
static unsigned useful_lanes(const struct pipeline *narrow) {
    const uint32_t *size = narrow->kernel->required_group_size;
    unsigned lanes = narrow->loops.count ? MOST_LANES : LINE_BYTES / 4;
    EACH (struct port, port, narrow->ports)
        EACH (struct request, request, port->requests)
            if (port->memory->kind == MEMORY_GLOBAL && leader_of(request)->hyperblock->loop)
                lanes = MIN(lanes, MIN(LINE_BYTES / 4, MOST_PORT_LANES >> bits_for(request->accesses.count)));
    if (size[0])
        lanes = MIN(lanes, 1U << bits_for((uint64_t)size[0] * size[1] * size[2]));
    return may_spin(narrow) ? 1 : MAX(lanes, 1);
}

/* Intel's compute units take work-groups in turn. More lanes do the same work. */
static unsigned requested_lanes(const struct pipeline *pipeline) {
    struct list operands = ir_metadata(pipeline->function, LANES_METADATA),
                hints = hints_of(pipeline->function);
    uint64_t lanes = operands.count ? LLVMConstIntGetZExtValue(operands.items[0]) : 0;
    if (lanes > MOST_LANES || (lanes & (lanes - 1)))
        refuse(pipeline->location, "num_simd_work_items must be 1, 2, 4, 8 or 16");
    const struct hint *units = find_hint(&hints, HINT_UNITS);
    if (!units || units->values[0] <= 1)
        return lanes;
    return MIN((lanes ? lanes : 1) << bits_for(units->values[0]), MOST_LANES);
}

static bool is_huge(const struct pipeline *blank) {
    size_t count = 0;
    struct list functions = functions_of(blank->function);
    EACH (void, function, functions)
        EACH_INSTRUCTION (instruction, function)
            count += !LLVMIsAPHINode(instruction);
    return count > MOST_INSTRUCTIONS;
}

static void choose_for(struct builder *builder, struct candidate *candidate, struct choice choice) {
    candidate->choice = choice;
    candidate->pipeline = build_pipeline(builder, candidate->index, choice);
    candidate->luts = estimate_luts(candidate->pipeline);
}

static bool has_room_for_arrays(const struct pipeline *pipeline) {
    return pipeline->is_task || private_bytes(pipeline) <= MOST_PRIVATE_BYTES;
}

static struct candidate fastest(struct builder *builder, size_t index, uint32_t budget) {
    const struct pipeline *blank = &prepared_for(builder, 0)->blanks[index];
    unsigned asked = requested_lanes(blank);
    struct candidate candidate = {.index = index, .least_lanes = 1, .most_lanes = 1};
    choose_for(builder, &candidate,
               (struct choice){is_huge(blank) ? PREPARE_ROLLED | PREPARE_CIRCUITS : 0, 1, 1});
    if (blank->is_task || candidate.pipeline->streams.count)
        return candidate;
    if (asked)
        candidate.least_lanes = candidate.most_lanes = asked;
    else
        candidate.most_lanes = useful_lanes(candidate.pipeline);
    if (candidate.most_lanes > 1 && (asked || candidate.luts <= budget))
        choose_for(builder, &candidate, (struct choice){candidate.choice.how, candidate.most_lanes, 1});
    while (!has_room_for_arrays(candidate.pipeline) && candidate.choice.lanes > candidate.least_lanes) {
        candidate.most_lanes /= 2;
        choose_for(builder, &candidate, (struct choice){candidate.choice.how, candidate.most_lanes, 1});
    }
    if (!has_room_for_arrays(candidate.pipeline))
        refuse(blank->location, "the private arrays of the work-items in flight take over %d MB; %s",
               MOST_PRIVATE_BYTES >> 20,
               blank->has_barrier ? "set a small reqd_work_group_size"
                                  : "use fewer lanes, or pass the arrays in global buffers");
    return candidate;
}

/* A single work-item's shift registers need their loops unrolled, so it shares operators first. */
static bool next_rung(const struct candidate *candidate, struct choice *choice) {
    if (choice->lanes > candidate->least_lanes)
        choice->lanes /= 2;
    else if (!choice->how && (!candidate->pipeline->is_task || choice->sharing == MOST_SHARING_UNROLLED))
        *choice = (struct choice){PREPARE_ROLLED, candidate->most_lanes, 1};
    else
        choice->sharing *= 2;
    return choice->sharing <= MOST_SHARING;
}

/* A circuit shares its logic too, but not the operators within it. Either may come out smaller. */
static void try_other_calls(struct builder *builder, struct candidate *candidate) {
    struct candidate other = *candidate;
    other.choice.how ^= PREPARE_CIRCUITS;
    const struct prepared *prepared = prepared_for(builder, other.choice.how);
    if (other.choice.how & PREPARE_CIRCUITS ? !prepared->circuits.count
                                            : is_huge(&prepared->blanks[other.index]))
        return;
    choose_for(builder, &other, other.choice);
    if (other.luts < candidate->luts)
        *candidate = other;
}

/* A rung that saves less than a twentieth is not worth its cycles. */
static void step_down(struct builder *builder, struct candidate *candidate) {
    struct candidate next = *candidate;
    for (struct choice choice = candidate->choice; next_rung(candidate, &choice);) {
        choose_for(builder, &next, choice);
        if (choice.how && choice.sharing > 1)
            try_other_calls(builder, &next);
        if (has_room_for_arrays(next.pipeline) && next.luts <= candidate->luts - candidate->luts / 20) {
            next.above = memcpy(allocate(1, sizeof next), candidate, sizeof next);
            *candidate = next;
            return;
        }
    }
    candidate->is_smallest = true;
}

/* Returns the image's LUTs. */
static uint64_t shrink(struct builder *builder, struct list image, uint32_t budget) {
    for (;;) {
        struct candidate *largest = NULL;
        uint64_t luts = 0;
        EACH (struct candidate, candidate, image) {
            luts += candidate->luts;
            if (!candidate->is_smallest && (!largest || candidate->luts > largest->luts))
                largest = candidate;
        }
        if (luts <= budget || !largest)
            return luts;
        step_down(builder, largest);
    }
}

/* A late step may have left room to undo an earlier one. */
static void regrow(struct list image, uint64_t spare) {
    EACH (struct candidate, candidate, image)
        while (candidate->above && candidate->above->luts - candidate->luts <= spare) {
            spare -= candidate->above->luts - candidate->luts;
            *candidate = *candidate->above;
        }
}

/* An image that misses the card narrowly stays as small as it can be, since the estimate may be high. One
   that misses it by far is for the simulator or a larger card, and need only keep its model quick to build.
 */
static void fit_image(struct builder *builder, struct list image, uint32_t budget, bool is_required) {
    uint64_t least = shrink(builder, image, budget);
    if (least <= budget) {
        regrow(image, budget - least);
        return;
    }
    if (is_required)
        fail("the pipelines need about %llu LUTs at the least, and -weft-luts allows %u",
             (unsigned long long)least, budget);
    note("the pipelines need about %llu LUTs at the least, and so do not fit the smallest card, which has %u "
         "free",
         (unsigned long long)least, budget);
    if (least <= budget + budget / 5)
        return;
    EACH (struct candidate, candidate, image) {
        uint64_t ample = MIN(MAX(budget / 4, (uint64_t)candidate->luts * 3 / 2), budget);
        regrow((struct list){(void **)&candidate, 1, 1},
               ample > candidate->luts ? ample - candidate->luts : 0);
    }
}

static const char *describe_sacrifice(const struct candidate *candidate) {
    const struct choice *choice = &candidate->choice;
    struct weft_writer text = {0};
    if (choice->lanes < candidate->most_lanes)
        append_text(&text, "; %u of its %u lanes", candidate->most_lanes - choice->lanes,
                    candidate->most_lanes);
    if (choice->how & PREPARE_ROLLED)
        append_text(&text, "; the unrolling that no hint asks for");
    if (choice->how & PREPARE_CIRCUITS)
        append_text(&text, "; a copy of a large function for each call");
    if (choice->sharing > 1)
        append_text(&text, "; an interval below %u, so that operators can be shared", choice->sharing);
    return text.bytes ? (const char *)text.data + strlen("; ") : NULL;
}

struct fitted fit_program(LLVMModuleRef object) {
    struct builder builder = {.object = object};
    uint32_t required = budget_of_luts(object);
    struct fitted fitted = {.budget = required                 ? required
                                      : has_interfaces(object) ? NO_BUDGET
                                                               : DEFAULT_BUDGET};
    size_t count = prepared_for(&builder, 0)->program.kernel_count;
    if (!count)
        fail("the program has no kernel to make a pipeline of");
    struct candidate *candidates = allocate(count, sizeof *candidates);
    for (size_t i = 0; i < count; i++) {
        candidates[i] = fastest(&builder, i, fitted.budget);
        list_add(&fitted.pipelines, candidates[i].pipeline);
    }
    connect_streams(fitted.pipelines);
    const unsigned *images = assign_images(fitted.pipelines);
    for (unsigned image = 0;; image++) {
        struct list members = {0}, *pipelines = allocate(1, sizeof *pipelines);
        for (size_t i = 0; i < count; i++)
            if (images[i] == image)
                list_add(&members, &candidates[i]);
        if (!members.count)
            break;
        fit_image(&builder, members, fitted.budget, required);
        EACH (struct candidate, member, members) {
            member->pipeline->sacrifice = describe_sacrifice(member);
            fitted.pipelines.items[member->index] = member->pipeline;
            list_add(pipelines, member->pipeline);
        }
        list_add(&fitted.images, pipelines);
    }
    connect_streams(fitted.pipelines);
    note_open_ends(fitted.pipelines);
    return fitted;
}
