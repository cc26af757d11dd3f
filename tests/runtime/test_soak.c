/* Eight threads send random commands through queues that they share, on two devices. Each keeps a model of
   its own buffers, and checks every read against it. Only the main thread asserts, as cmocka requires.
   An argument sets the number of commands. */
#include "base/random.h"
#include "tests/runtime/rig.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    THREADS = 8,
    QUEUES = 4,
    WORDS = 8,
    BYTES = WORDS * sizeof(cl_uint),
    LONGEST_BATCH = 64,
};

static long commands_wanted = SOAK_COMMANDS;
static cl_command_queue queues[QUEUES];
static cl_mem common; /* a counting buffer that all threads read */
static atomic_int callbacks_set, callbacks_called;

struct reading {
    cl_uint found[WORDS], expected[WORDS];
};

struct worker {
    const struct rig *rig;
    struct random random;
    cl_kernel mix;
    cl_mem buffers[2];
    cl_uint model[2][WORDS];
    cl_event last, next; /* each command waits for the one before */
    cl_uint written[LONGEST_BATCH][WORDS];
    struct reading readings[LONGEST_BATCH];
    unsigned write_count, reading_count;
    int commands, failed_line;
};

#define CHECK(condition) (void)((condition) || worker->failed_line || (worker->failed_line = __LINE__))
#define CALL(call) CHECK((call) == CL_SUCCESS)
#define CHAINED 1, &worker->last, &worker->next
#define ENQUEUE(function, ...) (CALL(function(any_queue(worker), __VA_ARGS__, CHAINED)), advance(worker))

static uint32_t below(struct worker *worker, uint32_t bound) {
    return random_below(&worker->random, bound);
}

static cl_command_queue any_queue(struct worker *worker) {
    return queues[below(worker, QUEUES)];
}

static void advance(struct worker *worker) {
    CALL(clReleaseEvent(worker->last));
    worker->last = worker->next;
    worker->commands++;
}

static void add_write(struct worker *worker, unsigned side) {
    cl_uint *words = worker->written[worker->write_count++];
    size_t first = below(worker, WORDS), bytes = (WORDS - first) * sizeof *words;
    random_fill(&worker->random, words, bytes);
    memcpy(&worker->model[side][first], words, bytes);
    ENQUEUE(clEnqueueWriteBuffer, worker->buffers[side], CL_FALSE, first * sizeof *words, bytes, words);
}

static void add_read(struct worker *worker, unsigned side) {
    struct reading *reading = &worker->readings[worker->reading_count++];
    memcpy(reading->expected, worker->model[side], BYTES);
    ENQUEUE(clEnqueueReadBuffer, worker->buffers[side], CL_FALSE, 0, BYTES, reading->found);
}

static void add_copy(struct worker *worker, unsigned side) {
    size_t bytes = 1 + below(worker, BYTES);
    memcpy(worker->model[side], worker->model[!side], bytes);
    ENQUEUE(clEnqueueCopyBuffer, worker->buffers[!side], worker->buffers[side], 0, 0, bytes);
}

static void add_fill(struct worker *worker, unsigned side) {
    size_t offset = below(worker, BYTES);
    cl_uchar byte = below(worker, 256);
    memset((char *)worker->model[side] + offset, byte, BYTES - offset);
    ENQUEUE(clEnqueueFillBuffer, worker->buffers[side], &byte, 1, offset, BYTES - offset);
}

static void add_kernel(struct worker *worker, unsigned side) {
    cl_uint salt = random_u32(&worker->random);
    bool from_common = below(worker, 2);
    for (cl_uint i = 0; i < WORDS; i++)
        worker->model[side][i] =
            worker->model[side][i] * 3 + (from_common ? i : worker->model[!side][i]) + salt;
    CALL(clSetKernelArg(worker->mix, 0, sizeof(cl_mem), &worker->buffers[side]));
    CALL(clSetKernelArg(worker->mix, 1, sizeof(cl_mem), from_common ? &common : &worker->buffers[!side]));
    CALL(clSetKernelArg(worker->mix, 2, sizeof salt, &salt));
    ENQUEUE(clEnqueueNDRangeKernel, worker->mix, 1, NULL, &(size_t){WORDS}, NULL);
}

static void add_migration(struct worker *worker, unsigned side) {
    ENQUEUE(clEnqueueMigrateMemObjects, 1, &worker->buffers[side],
            below(worker, 2) ? CL_MIGRATE_MEM_OBJECT_HOST : 0);
}

static void add_gate(struct worker *worker, unsigned as_barrier) {
    cl_event waits[] = {worker->last, clCreateUserEvent(worker->rig->cl.context, NULL)};
    CALL((as_barrier ? clEnqueueBarrierWithWaitList : clEnqueueMarkerWithWaitList)(any_queue(worker), 2,
                                                                                   waits, &worker->next));
    advance(worker);
    CALL(clSetUserEventStatus(waits[1], CL_COMPLETE));
    CALL(clReleaseEvent(waits[1]));
}

static void add_callback(struct worker *worker, unsigned unused) {
    (void)unused;
    callbacks_set++;
    CALL(clSetEventCallback(worker->last, CL_COMPLETE, count_event, &callbacks_called));
}

/* Commands may still be using the buffer that it replaces. */
static void renew_buffer(struct worker *worker, unsigned side) {
    if (worker->buffers[side])
        CALL(clReleaseMemObject(worker->buffers[side]));
    random_fill(&worker->random, worker->model[side], BYTES);
    worker->buffers[side] =
        clCreateBuffer(worker->rig->cl.context, CL_MEM_COPY_HOST_PTR, BYTES, worker->model[side], NULL);
}

static cl_uint *map(struct worker *worker, cl_mem buffer, cl_map_flags flags) {
    cl_uint *words = clEnqueueMapBuffer(any_queue(worker), buffer, CL_TRUE, flags, 0, BYTES, CHAINED, NULL);
    CHECK(words);
    advance(worker);
    return words;
}

static void wait_by_mapping_own(struct worker *worker) {
    cl_uint *words = map(worker, worker->buffers[0], CL_MAP_READ | CL_MAP_WRITE);
    CHECK(words && !memcmp(words, worker->model[0], BYTES));
    if (words)
        words[1] = ++worker->model[0][1];
    ENQUEUE(clEnqueueUnmapMemObject, worker->buffers[0], words);
}

static void wait_by_mapping_common(struct worker *worker) {
    cl_uint *words = map(worker, common, CL_MAP_READ);
    CHECK(words && words[WORDS - 1] == WORDS - 1);
    ENQUEUE(clEnqueueUnmapMemObject, common, words);
}

static void wait_for_event(struct worker *worker) {
    CALL(clWaitForEvents(1, &worker->last));
}

static void wait_for_queue(struct worker *worker) {
    cl_command_queue queue = NULL;
    CALL(clGetEventInfo(worker->last, CL_EVENT_COMMAND_QUEUE, sizeof queue, &queue, NULL));
    CALL(clFinish(queue));
}

static void wait_by_polling(struct worker *worker) {
    cl_int status = CL_QUEUED;
    double deadline = hang_deadline();
    for (; status > CL_COMPLETE && !worker->failed_line && !has_passed(deadline); sched_yield())
        CALL(clGetEventInfo(worker->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    CHECK(status == CL_COMPLETE);
}

static void run_batch(struct worker *worker) {
    static void (*const actions[])(struct worker *, unsigned) = {add_write, add_read,     add_copy,
                                                                 add_fill,  add_kernel,   add_migration,
                                                                 add_gate,  add_callback, renew_buffer};
    static void (*const waits[])(struct worker *) = {wait_by_mapping_own, wait_by_mapping_common,
                                                     wait_for_event, wait_for_queue, wait_by_polling};
    worker->write_count = worker->reading_count = 0;
    for (uint32_t left = below(worker, LONGEST_BATCH - 2); left; left--) {
        unsigned side = below(worker, 2);
        actions[below(worker, WEFT_COUNT(actions))](worker, side);
    }
    add_read(worker, 0);
    add_read(worker, 1);
    waits[below(worker, WEFT_COUNT(waits))](worker);
    for (unsigned i = 0; i < worker->reading_count; i++)
        CHECK(!memcmp(worker->readings[i].found, worker->readings[i].expected, BYTES));
}

static void *work(void *argument) {
    struct worker *worker = argument;
    worker->mix = clCreateKernel(worker->rig->program, "mix_in", NULL);
    CALL(clEnqueueMarker(any_queue(worker), &worker->last));
    renew_buffer(worker, 0);
    renew_buffer(worker, 1);
    while (worker->commands < commands_wanted / THREADS && !worker->failed_line)
        run_batch(worker);
    wait_for_event(worker);
    CALL(clReleaseEvent(worker->last) | clReleaseKernel(worker->mix));
    CALL(clReleaseMemObject(worker->buffers[0]) | clReleaseMemObject(worker->buffers[1]));
    return NULL;
}

static void every_result_is_right_and_nothing_is_left(void **state) {
    (void)state;
    static struct worker workers[THREADS];
    static atomic_int contexts_destroyed;
    pthread_t threads[THREADS];
    struct rig rig;
    rig_open(&rig, NULL, 0);
    assert_cl(clSetContextDestructorCallback(rig.cl.context, count_context, &contexts_destroyed));
    for (cl_uint i = 0; i < QUEUES; i++)
        queues[i] = rig_queue(&rig, i == 0, i < 2 ? IN_ORDER : OUT_OF_ORDER);
    cl_uint counting[WORDS] = {0, 1, 2, 3, 4, 5, 6, 7};
    common = clCreateBuffer(rig.cl.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, BYTES, counting, NULL);

    for (size_t i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.rig = &rig, .random = {i}};
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < THREADS; i++)
        if (workers[i].failed_line)
            fail_msg("thread %zu failed the check in line %d", i, workers[i].failed_line);

    await_count(&callbacks_called, callbacks_set);
    RELEASE(clReleaseCommandQueue, queues[0], queues[1], queues[2], queues[3]);
    assert_cl(clReleaseMemObject(common));
    rig_close(&rig);
    await_count(&contexts_destroyed, 1);
}

int main(int argc, char **argv) {
    if (argc > 1)
        commands_wanted = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_result_is_right_and_nothing_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
