/* Pairs the ends of streams by their names, and deals the kernels out to images. */
#include "compiler/hls/schedule/network.h"

#include "formats/device_image_contents.h"

#include <string.h>

enum {
    MOST_DEPTH = 1 << 20,
    MOST_PIPELINES = 16, /* in an image */
};

static_assert((int)MOST_PIPELINES <= WEFT_LIMIT_SLOTS, "each pipeline needs a slot");

static bool is_same_stream(const struct memory *a, const struct memory *b) {
    if (a->owner && a->owner == b->owner)
        return a->base == b->base;
    return !strcmp(a->name, b->name) && !strcmp(ir_name(a->origin), ir_name(b->origin));
}

static void check_state(const struct pipeline *first, const struct pipeline *second) {
    EACH (struct memory, a, first->memories)
        if (a->kind == MEMORY_STATE && a->used)
            EACH (struct memory, b, second->memories)
                if (b->kind == MEMORY_STATE && b->used && is_same_stream(a, b))
                    refuse(second->location,
                           "the kernels '%s' and '%s' both use the variable '%s', which only one can keep",
                           first->kernel->name, second->kernel->name, a->name);
}

void connect_streams(struct list pipelines) {
    struct list ends = {0};
    for (size_t i = 0; i < pipelines.count; i++) {
        struct pipeline *pipeline = pipelines.items[i];
        for (size_t earlier = 0; earlier < i; earlier++)
            check_state(pipelines.items[earlier], pipeline);
        EACH (struct memory, end, pipeline->streams) {
            end->owner = pipeline;
            end->peer = NULL;
            EACH (struct memory, other, ends) {
                if (!is_same_stream(end, other))
                    continue;
                if (end->kind == other->kind)
                    refuse(pipeline->location,
                           "the kernels '%s' and '%s' both %s the channel '%s'; give each its own",
                           other->owner->kernel->name, pipeline->kernel->name,
                           end->kind == MEMORY_SENDER ? "write" : "read", end->name);
                if (argument_of(end) >= 0)
                    refuse(pipeline->location, "the kernel both reads and writes its port '%s'", end->name);
                end->peer = other;
                other->peer = end;
            }
            list_add(&ends, end);
        }
    }
}

void note_open_ends(struct list pipelines) {
    EACH (struct pipeline, pipeline, pipelines)
        EACH (struct memory, end, pipeline->streams)
            if (!end->peer && argument_of(end) < 0)
                note(end->kind == MEMORY_SENDER
                         ? "no kernel reads the channel '%s', so what '%s' writes to it is dropped"
                         : "no kernel writes the channel '%s', so '%s' fails if it waits for it",
                     end->name, pipeline->kernel->name);
}

/* A loop that takes several items as it starts leaves each in its stream until all are there. */
unsigned depth_of_stream(const struct memory *sender) {
    struct list hints = hints_of(sender->origin);
    const struct hint *hint = NULL;
    EACH (struct hint, other, hints)
        if (other->kind == HINT_DEPTH && (!hint || other->values[0] > hint->values[0]))
            hint = other;
    if (hint && hint->values[0] > MOST_DEPTH)
        refuse((struct location){hint->file, hint->line}, "a channel holds at most %d items", MOST_DEPTH);
    bool is_left = false;
    EACH (struct pipeline_loop, loop, sender->peer->owner->loops)
        EACH (struct head, head, loop->heads)
            is_left |= head->stream == sender->peer && loop->heads.count > 1;
    return hint ? hint->values[0] + (is_left && hint->values[0] < MOST_DEPTH) : 0;
}

static struct list joined_with(const struct pipeline *first) {
    struct list group = {0};
    list_add(&group, first);
    for (size_t i = 0; i < group.count; i++) {
        const struct pipeline *member = group.items[i];
        EACH (struct memory, end, member->streams)
            if (end->peer && !list_has(group, end->peer->owner))
                list_add(&group, end->peer->owner);
    }
    if (group.count > MOST_PIPELINES)
        fail("channels join '%s' with %zu other kernels, but at most %d pipelines can run at once",
             first->kernel->name, group.count - 1, MOST_PIPELINES);
    return group;
}

unsigned *assign_images(struct list pipelines) {
    unsigned *images = allocate(pipelines.count, sizeof *images),
             *sizes = allocate(pipelines.count, sizeof *sizes);
    struct map placed = {0};
    for (size_t i = 0; i < pipelines.count; i++) {
        if (!map_get(&placed, pipelines.items[i])) {
            struct list group = joined_with(pipelines.items[i]);
            unsigned image = 0;
            while (sizes[image] + group.count > MOST_PIPELINES)
                image++;
            if (image == WEFT_DEVICE_IMAGE_MOST_IN_CHAIN)
                fail("the program's %zu kernels need over %d images of %d pipelines; split it into several "
                     "programs",
                     pipelines.count, WEFT_DEVICE_IMAGE_MOST_IN_CHAIN, MOST_PIPELINES);
            sizes[image] += group.count;
            EACH (struct pipeline, member, group)
                map_set(&placed, member, image + 1);
        }
        images[i] = map_get(&placed, pipelines.items[i]) - 1;
    }
    return images;
}
