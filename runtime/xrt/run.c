/* Starts runs, waits for them, and tells those who listen. */
#include "runtime/xrt/run.h"

#include "runtime/core/enqueue/launch.h"
#include "runtime/core/enqueue/registers.h"
#include "runtime/core/enqueue/wait.h"
#include "runtime/xrt/arguments.h"
#include "runtime/xrt/kernel.h"
#include "runtime/xrt/loans.h"
#include "runtime/xrt/transfer.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct weft_xrt_listener {
    struct weft_xrt_run *run;
    weft_xrt_callback callback;
    void *data;
    struct weft_xrt_listener *next;
};

static void destroy(void *object) {
    struct weft_xrt_run *run = object;
    for (struct weft_xrt_listener *next = run->listeners; next;) {
        struct weft_xrt_listener *listener = next;
        next = listener->next;
        free(listener);
    }
    if (run->event)
        weft_release(run->event, WEFT_EVENT);
    struct weft_xrt_kernel *kernel = run->kernel;
    for (uint32_t i = 0; run->arguments && i < kernel->model->info->argument_count; i++) {
        weft_drop(run->arguments[i].bo);
        run->arguments[i] = (struct weft_xrt_argument){0};
    }
    if (!kernel->spare_call && run->call && run->arguments) {
        kernel->spare_call = run->call;
        kernel->spare_arguments = run->arguments;
    } else {
        if (run->call)
            weft_discard(run->call);
        free(run->arguments);
    }
    weft_drop(kernel);
}

static const struct weft_class run_class = {
    .kind = WEFT_XRT_RUN, .bytes = sizeof(struct weft_xrt_run), .destroy = destroy};

static void take_spares(struct weft_xrt_run *run, struct weft_xrt_kernel *kernel) {
    cl_kernel model = kernel->model;
    run->call = kernel->spare_call;
    run->arguments = kernel->spare_arguments;
    kernel->spare_call = NULL;
    kernel->spare_arguments = NULL;
    memcpy(run->call->parameters, model->parameters, model->info->parameter_words * sizeof(uint32_t));
    for (uint32_t i = 0; i < model->info->argument_count; i++)
        weft_buffer_link_set(&run->call->arguments[i].link, model->arguments[i].link.buffer);
}

static cl_int create(struct weft_xrt_kernel *kernel, struct weft_xrt_run **result) {
    struct weft_xrt_run *run = *result = weft_object_create(&run_class);
    if (!run)
        return WEFT_NO_MEMORY("a run");
    run->kernel = weft_hold(kernel);
    if (kernel->spare_call) {
        take_spares(run, kernel);
        return CL_SUCCESS;
    }
    run->call = weft_kernel_clone(kernel->model);
    run->arguments = calloc(kernel->model->info->argument_count + 1, sizeof *run->arguments);
    if (run->call && run->arguments)
        return CL_SUCCESS;
    *result = weft_discard(run);
    return WEFT_NO_MEMORY("a run");
}

bool weft_xrt_run_is_busy(const struct weft_xrt_run *run) {
    return run->event && !weft_event_ended(run->event);
}

static enum ert_cmd_state state_of(const struct weft_xrt_run *run, cl_event event) {
    if (event->status == CL_COMPLETE)
        return ERT_CMD_STATE_COMPLETED;
    if (event->status > CL_COMPLETE)
        return event->status == CL_RUNNING ? ERT_CMD_STATE_RUNNING : ERT_CMD_STATE_QUEUED;
    weft_event_mark_reported(event);
    weft_refusal_keep(event->status, "%s", weft_event_failure(event));
    return event->cause || run->is_aborted ? ERT_CMD_STATE_ABORT : ERT_CMD_STATE_ERROR;
}

static enum ert_cmd_state lock_and_read_state(const struct weft_xrt_run *run, cl_event event) {
    WEFT_ENTER();
    return state_of(run, event);
}

static void CL_CALLBACK tell(cl_event event, cl_int status, void *argument) {
    (void)status;
    const struct weft_xrt_listener *listener = argument;
    listener->callback(listener->run, lock_and_read_state(listener->run, event), listener->data);
    WEFT_ENTER();
    weft_drop(listener->run);
}

static cl_int listen(struct weft_xrt_listener *listener) {
    struct weft_xrt_run *run = weft_hold(listener->run);
    cl_int status = weft_event_add_callback(run->event, CL_COMPLETE, tell, listener);
    if (status)
        weft_drop(run);
    return status;
}

static cl_int enqueue(struct weft_xrt_run *run, const struct weft_xrt_start *start, cl_event *event) {
    struct weft_xrt_run *after = start->after;
    if (after)
        WEFT_XRT_REQUIRE(after, WEFT_XRT_RUN, "earlier run");
    struct weft_enqueue_args args = {.queue = run->kernel->device->queue,
                                     .type = CL_COMMAND_TASK,
                                     .wait_count = after && after->event,
                                     .waits = after ? &after->event : NULL,
                                     .event = event};
    if (start->restarts)
        return weft_enqueue_restarting_call(&args, run->call, start->iterations);
    /* A kernel from OpenCL C runs as one work-group. */
    struct weft_range range = {.dimensions = 1};
    for (cl_uint d = 0; d < 3; d++) {
        range.global[d] = range.local[d] = MAX(run->call->info->required_group_size[d], 1);
        range.dimensions = range.global[d] > 1 ? d + 1 : range.dimensions;
    }
    size_t items = range.local[0] * range.local[1] * range.local[2],
           most = weft_device_max_group(args.queue->device);
    WEFT_REFUSE_IF(items > most, CL_INVALID_WORK_GROUP_SIZE,
                   "kernel %.200s requires a work-group of %zu work-items, and the device takes %zu at most",
                   run->call->info->name, items, most);
    return weft_enqueue_launch(&args, run->call, range);
}

/* On a card the last call may have ended while the host did other things. Here time has not passed meanwhile,
   so a run that seems busy is waited for. */
static cl_int start_run(struct weft_xrt_run *run, const struct weft_xrt_start *start) {
    WEFT_XRT_REQUIRE(run, WEFT_XRT_RUN, "run");
    WEFT_REFUSE_IF(weft_xrt_run_is_busy(run) && run->restarts, CL_DEVICE_NOT_AVAILABLE,
                   "kernel %.200s is still restarting itself; stop the run, or wait for it",
                   run->call->info->name);
    if (run->event)
        weft_xrt_await(run->event, 0);
    cl_event event = NULL;
    WEFT_TRY(enqueue(run, start, &event));
    if (run->event)
        weft_release(run->event, WEFT_EVENT);
    run->event = event;
    run->restarts = start->restarts;
    run->is_aborted = false;
    if (event->command)
        weft_xrt_note_call(run, event->command->job.call.slot);
    for (uint32_t i = 0; i < run->call->info->argument_count; i++) {
        run->arguments[i].is_new = false;
        if (run->arguments[i].bo)
            weft_xrt_bo_note_run(run->arguments[i].bo, event);
    }
    for (struct weft_xrt_listener *listener = run->listeners; listener; listener = listener->next)
        WEFT_TRY(listen(listener));
    return CL_SUCCESS;
}

int weft_xrt_run_start(void *run, const struct weft_xrt_start *start) {
    WEFT_XRT_RETURN(start_run(run, start));
}

static cl_int open_run(struct weft_xrt_kernel *kernel, const struct weft_xrt_value *values, size_t count,
                       const struct weft_xrt_start *start, struct weft_xrt_run **run) {
    WEFT_XRT_REQUIRE(kernel, WEFT_XRT_KERNEL, "kernel");
    WEFT_TRY(create(kernel, run));
    cl_int status = weft_xrt_set_arguments(*run, 0, values, count);
    if (!status && start)
        status = start_run(*run, start);
    if (status)
        *run = weft_discard(*run);
    return status;
}

int weft_xrt_run_open(void *kernel, const struct weft_xrt_value *values, size_t count,
                      const struct weft_xrt_start *start, void **run) {
    WEFT_XRT_RETURN(open_run(kernel, values, count, start, (struct weft_xrt_run **)run));
}

static cl_int from_opencl(void *device, cl_kernel original, struct weft_xrt_run **run) {
    struct weft_xrt_kernel *kernel = NULL;
    WEFT_TRY(weft_xrt_kernel_wrap(device, original, &kernel));
    cl_int status = create(kernel, run);
    weft_discard(kernel);
    return status;
}

int weft_xrt_run_from_opencl(void *device, void *original, void **run) {
    WEFT_XRT_RETURN(from_opencl(device, original, (struct weft_xrt_run **)run));
}

/* A callback may start the run again meanwhile, so this keeps to the event that it found. */
cl_int weft_xrt_run_await(struct weft_xrt_run *run, uint64_t milliseconds, enum ert_cmd_state *state) {
    WEFT_XRT_REQUIRE(run, WEFT_XRT_RUN, "run");
    *state = ERT_CMD_STATE_NEW;
    if (!run->event)
        return CL_SUCCESS;
    cl_event event = weft_hold(run->event);
    if (milliseconds)
        weft_xrt_await(event, milliseconds);
    bool is_late = milliseconds && !weft_event_ended(event);
    cl_int earlier = is_late ? CL_SUCCESS : weft_xrt_finish(event);
    *state = is_late ? ERT_CMD_STATE_TIMEOUT : state_of(run, event);
    weft_drop(event);
    return *state == ERT_CMD_STATE_COMPLETED ? earlier : CL_SUCCESS;
}

int weft_xrt_run_wait(void *run, uint64_t milliseconds, enum ert_cmd_state *state) {
    WEFT_XRT_RETURN(weft_xrt_run_await(run, milliseconds, state));
}

static cl_int poll_run(struct weft_xrt_run *run, enum ert_cmd_state *state) {
    WEFT_XRT_REQUIRE(run, WEFT_XRT_RUN, "run");
    if (run->event)
        weft_poll(run->event);
    *state = run->event ? state_of(run, run->event) : ERT_CMD_STATE_NEW;
    return CL_SUCCESS;
}

int weft_xrt_run_poll(void *run, enum ert_cmd_state *state) {
    WEFT_XRT_RETURN(poll_run(run, state));
}

static cl_int add_callback(struct weft_xrt_run *run, enum ert_cmd_state state, weft_xrt_callback callback,
                           void *data, void (*forget)(void *, void *)) {
    WEFT_XRT_REQUIRE(run, WEFT_XRT_RUN, "run");
    WEFT_REFUSE_IF(!callback, CL_INVALID_VALUE, "the callback is null");
    WEFT_REFUSE_IF(state != ERT_CMD_STATE_COMPLETED, CL_INVALID_OPERATION,
                   "a callback can only be for ERT_CMD_STATE_COMPLETED");
    struct weft_xrt_listener *listener = malloc(sizeof *listener), **end = &run->listeners;
    struct weft_callback last = {
        .on_buffer = (weft_buffer_function)forget, .subject = run, .user_data = data};
    if (!listener || (forget && weft_add_destructor(&last))) {
        free(listener);
        return WEFT_NO_MEMORY("a callback, or for its thread");
    }
    *listener = (struct weft_xrt_listener){run, callback, data, NULL};
    while (*end)
        end = &(*end)->next;
    *end = listener;
    return run->event ? listen(listener) : CL_SUCCESS;
}

int weft_xrt_run_add_callback(void *run, enum ert_cmd_state state, weft_xrt_callback callback, void *data,
                              void (*forget)(void *run, void *data)) {
    WEFT_XRT_RETURN(add_callback(run, state, callback, data, forget));
}
