/* Random graphs of commands over several queues and two devices, against a model that runs them in turn.
   Each command waits only for the earlier ones that touch the same blocks, so the rest may be reordered. */
#include "base/random.h"
#include "tests/runtime/rig.h"

#include <string.h>

enum {
    SEEDS = 24,
    COMMANDS = 120,
    QUEUES = 5,
    BUFFERS = 4,
    BLOCKS = 4,
    BLOCK_BYTES = 128,
    BYTES = BLOCKS * BLOCK_BYTES,
    MOST_EVENTS = 2 * COMMANDS,
};

/* Whole blocks of one buffer. */
struct area {
    unsigned buffer, first, count;
};

struct node {
    cl_event event;
    unsigned queue;
    uint32_t reads, writes; /* a bit for each block of each buffer */
    unsigned char host[BYTES], expected[BYTES];
    size_t bytes_to_check;
};

struct world {
    const struct rig *rig;
    struct random random;
    cl_kernel mix;
    cl_command_queue queues[QUEUES];
    cl_mem buffers[BUFFERS];
    unsigned char arrays[BUFFERS][BYTES], model[BUFFERS][BYTES];
    cl_event gates[4];
    unsigned gate_count;
    struct node nodes[MOST_EVENTS];
    unsigned node_count;

    /* The command that is being built. */
    struct node *node;
    cl_command_queue queue;
    cl_event list[MOST_EVENTS + 1];
    cl_uint list_length;
};

#define EVENTS(world) (world)->list_length, (world)->list_length ? (world)->list : NULL, &(world)->node->event

static bool is_in_order(unsigned queue) {
    return queue < 3;
}

static uint32_t below(struct world *world, uint32_t bound) {
    return random_below(&world->random, bound);
}

static struct area pick_area(struct world *world, unsigned buffer, unsigned count) {
    count = count ? count : 1 + below(world, BLOCKS);
    return (struct area){buffer, below(world, BLOCKS - count + 1), count};
}

static struct area any_area(struct world *world) {
    return pick_area(world, below(world, BUFFERS), 0);
}

static struct area partner_of(struct world *world, struct area area) {
    return pick_area(world, (area.buffer + 1 + below(world, BUFFERS - 1)) % BUFFERS, area.count);
}

static uint32_t bits(struct area area) {
    return ((1U << area.count) - 1) << (area.buffer * BLOCKS + area.first);
}

static unsigned char *modelled(struct world *world, struct area area) {
    return &world->model[area.buffer][area.first * BLOCK_BYTES];
}

/* A new reference to a buffer that is just that area. */
static cl_mem view(struct world *world, struct area area) {
    cl_mem buffer = world->buffers[area.buffer];
    if (area.count < BLOCKS)
        return sub_buffer(buffer, area.first * BLOCK_BYTES, area.count * BLOCK_BYTES);
    assert_cl(clRetainMemObject(buffer));
    return buffer;
}

static void open_gates(struct world *world) {
    while (world->gate_count) {
        assert_cl(clSetUserEventStatus(world->gates[--world->gate_count], CL_COMPLETE));
        assert_cl(clReleaseEvent(world->gates[world->gate_count]));
    }
}

static void begin(struct world *world, uint32_t reads, uint32_t writes) {
    struct node *node = world->node = &world->nodes[world->node_count++];
    *node = (struct node){.queue = below(world, QUEUES), .reads = reads, .writes = writes};
    world->queue = world->queues[node->queue];
    world->list_length = 0;
    for (const struct node *earlier = node; earlier-- > world->nodes;) {
        bool implied = earlier->queue == node->queue && is_in_order(node->queue);
        if (!implied && ((earlier->writes & (reads | writes)) || (earlier->reads & writes)))
            world->list[world->list_length++] = earlier->event;
        reads &= ~earlier->writes;
        writes &= ~earlier->writes;
    }
    if (world->gate_count < WEFT_COUNT(world->gates) && random_chance(&world->random, 5))
        world->list[world->list_length++] = world->gates[world->gate_count++] = rig_user_event(world->rig);
}

/* Some bytes within `area`, as an offset in its buffer. */
static size_t pick_bytes(struct world *world, struct area area, size_t *bytes) {
    size_t room = area.count * BLOCK_BYTES;
    *bytes = *bytes ? *bytes : 1 + below(world, room);
    return area.first * BLOCK_BYTES + below(world, room - *bytes + 1);
}

static void add_write(struct world *world) {
    struct area area = any_area(world);
    size_t bytes = 0, offset = pick_bytes(world, area, &bytes);
    begin(world, 0, bits(area));
    random_fill(&world->random, world->node->host, bytes);
    memcpy(&world->model[area.buffer][offset], world->node->host, bytes);
    assert_cl(clEnqueueWriteBuffer(world->queue, world->buffers[area.buffer], CL_FALSE, offset, bytes,
                                   world->node->host, EVENTS(world)));
}

static void add_read(struct world *world) {
    struct area area = any_area(world);
    size_t bytes = 0, offset = pick_bytes(world, area, &bytes);
    begin(world, bits(area), 0);
    world->node->bytes_to_check = bytes;
    memcpy(world->node->expected, &world->model[area.buffer][offset], bytes);
    assert_cl(clEnqueueReadBuffer(world->queue, world->buffers[area.buffer], CL_FALSE, offset, bytes,
                                  world->node->host, EVENTS(world)));
}

static void add_copy(struct world *world) {
    struct area source = any_area(world), target = partner_of(world, source);
    size_t bytes = 0, from = pick_bytes(world, source, &bytes), to = pick_bytes(world, target, &bytes);
    begin(world, bits(source), bits(target));
    memcpy(&world->model[target.buffer][to], &world->model[source.buffer][from], bytes);
    assert_cl(clEnqueueCopyBuffer(world->queue, world->buffers[source.buffer], world->buffers[target.buffer],
                                  from, to, bytes, EVENTS(world)));
}

static void add_rectangle(struct world *world) {
    struct area source = any_area(world), target = partner_of(world, source);
    const size_t region[] = {1 + below(world, 100), source.count, 1};
    const size_t from[] = {below(world, 28), source.first, 0}, to[] = {below(world, 28), target.first, 0};
    begin(world, bits(source), bits(target));
    for (size_t row = 0; row < source.count; row++)
        memcpy(modelled(world, target) + row * BLOCK_BYTES + to[0],
               modelled(world, source) + row * BLOCK_BYTES + from[0], region[0]);
    assert_cl(clEnqueueCopyBufferRect(world->queue, world->buffers[source.buffer],
                                      world->buffers[target.buffer], from, to, region, BLOCK_BYTES, 0,
                                      BLOCK_BYTES, 0, EVENTS(world)));
}

static void add_fill(struct world *world) {
    struct area area = any_area(world);
    unsigned char pattern[BLOCK_BYTES];
    size_t pattern_bytes = 1U << below(world, 8), bytes = area.count * BLOCK_BYTES;
    random_fill(&world->random, pattern, pattern_bytes);
    begin(world, 0, bits(area));
    for (size_t i = 0; i < bytes; i++)
        modelled(world, area)[i] = pattern[i % pattern_bytes];
    cl_mem buffer = view(world, area);
    assert_cl(clEnqueueFillBuffer(world->queue, buffer, pattern, pattern_bytes, 0, bytes, EVENTS(world)));
    assert_cl(clReleaseMemObject(buffer));
}

static void add_kernel(struct world *world) {
    struct area source = any_area(world), target = partner_of(world, source);
    size_t words = source.count * BLOCK_BYTES / sizeof(cl_uint);
    cl_uint salt = random_u32(&world->random), in[BYTES / 4], out[BYTES / 4];
    memcpy(in, modelled(world, source), words * 4);
    memcpy(out, modelled(world, target), words * 4);
    for (size_t i = 0; i < words; i++)
        out[i] = out[i] * 3 + in[i] + salt;
    memcpy(modelled(world, target), out, words * 4);
    begin(world, bits(source), bits(target));
    cl_mem views[] = {view(world, target), view(world, source)};
    for (cl_uint i = 0; i < 2; i++)
        assert_cl(clSetKernelArg(world->mix, i, sizeof(cl_mem), &views[i]));
    assert_cl(clSetKernelArg(world->mix, 2, sizeof salt, &salt));
    assert_cl(clEnqueueNDRangeKernel(world->queue, world->mix, 1, NULL, &words, NULL, EVENTS(world)));
    RELEASE(clReleaseMemObject, views[0], views[1]);
}

static void add_migration(struct world *world) {
    struct area area = any_area(world);
    begin(world, bits(area), 0);
    cl_mem buffer = view(world, area);
    cl_mem_migration_flags flags = below(world, 2) ? CL_MIGRATE_MEM_OBJECT_HOST : 0;
    assert_cl(clEnqueueMigrateMemObjects(world->queue, 1, &buffer, flags, EVENTS(world)));
    assert_cl(clReleaseMemObject(buffer));
}

/* It poses as a writer, so that later commands reach the true ones only through it. */
static void add_marker(struct world *world) {
    begin(world, 0, bits(any_area(world)));
    assert_cl((below(world, 4) ? clEnqueueMarkerWithWaitList : clEnqueueBarrierWithWaitList)(world->queue,
                                                                                             EVENTS(world)));
}

static void add_map(struct world *world) {
    struct area area = any_area(world);
    cl_mem buffer = world->buffers[area.buffer];
    size_t bytes = 0, offset = pick_bytes(world, area, &bytes);
    const cl_map_flags ways[] = {CL_MAP_READ, CL_MAP_WRITE, CL_MAP_WRITE_INVALIDATE_REGION};
    cl_map_flags way = ways[below(world, WEFT_COUNT(ways))];
    begin(world, 0, bits(area));
    cl_int error;
    unsigned char *model = &world->model[area.buffer][offset];
    void *mapped =
        clEnqueueMapBuffer(world->queue, buffer, CL_FALSE, way, offset, bytes, EVENTS(world), &error);
    assert_cl(error);
    open_gates(world);
    assert_cl(clWaitForEvents(1, &world->node->event));
    if (way != CL_MAP_WRITE_INVALIDATE_REGION)
        assert_memory_equal(mapped, model, bytes);
    if (way != CL_MAP_READ) {
        random_fill(&world->random, model, way == CL_MAP_WRITE ? bytes / 2 : bytes);
        memcpy(mapped, model, way == CL_MAP_WRITE ? bytes / 2 : bytes);
    }
    begin(world, 0, bits(area));
    assert_cl(clEnqueueUnmapMemObject(world->queue, buffer, mapped, EVENTS(world)));
}

static void poll_something(struct world *world) {
    if (world->node_count)
        assert_true(event_status(world->nodes[below(world, world->node_count)].event) >= CL_COMPLETE);
}

static void set_up(struct world *world) {
    world->mix = program_kernel(world->rig->program, "mix_in");
    for (unsigned i = 0; i < QUEUES; i++)
        world->queues[i] = rig_queue(world->rig, i % 2, is_in_order(i) ? IN_ORDER : OUT_OF_ORDER);
    random_fill(&world->random, world->model, sizeof world->model);
    memcpy(world->arrays, world->model, sizeof world->model);
    for (unsigned i = 0; i < BUFFERS; i++)
        world->buffers[i] =
            clCreateBuffer(world->rig->cl.context, i % 2 ? CL_MEM_USE_HOST_PTR : CL_MEM_COPY_HOST_PTR, BYTES,
                           world->arrays[i], NULL);
}

static void check_and_tear_down(struct world *world) {
    open_gates(world);
    for (unsigned i = 0; i < QUEUES; i++) {
        assert_cl(clFinish(world->queues[i]));
        assert_cl(clReleaseCommandQueue(world->queues[i]));
    }
    for (const struct node *node = world->nodes; node < world->nodes + world->node_count; node++) {
        assert_int_equal(event_status(node->event), CL_COMPLETE);
        assert_memory_equal(node->host, node->expected, node->bytes_to_check);
        assert_cl(clReleaseEvent(node->event));
    }
    for (unsigned i = 0; i < BUFFERS; i++) {
        unsigned char contents[BYTES];
        read_buffer(&world->rig->cl, world->buffers[i], BYTES, contents);
        assert_memory_equal(contents, world->model[i], BYTES);
        assert_cl(clReleaseMemObject(world->buffers[i]));
    }
    assert_cl(clReleaseKernel(world->mix));
}

static void random_graphs_match_the_model(void **state) {
    static void (*const actions[])(struct world *) = {
        add_write, add_read,   add_copy,   add_rectangle, add_fill,   add_kernel, add_kernel,
        add_read,  add_kernel, add_marker, add_migration, add_marker, add_map,    poll_something};
    static struct world world;
    assert_int_equal(((struct rig *)*state)->device_count, 2);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        world = (struct world){.rig = *state, .random = {seed}};
        set_up(&world);
        /* With odd seeds the host never waits, so the whole graph is released at once. */
        size_t choices = WEFT_COUNT(actions) - (seed % 2 ? 2 : 0);
        for (int i = 0; i < COMMANDS; i++)
            actions[below(&world, choices)](&world);
        check_and_tear_down(&world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_graphs_match_the_model),
    };
    return cmocka_run_group_tests(tests, rig_setup, rig_teardown);
}
