/* Turns the core's refusals into XRT's errors, releases handles, and waits for events. */
#include "runtime/xrt/call.h"

#include "runtime/core/enqueue/wait.h"
#include "sim/region/report.h"

#include <errno.h>
#include <sys/param.h>

void weft_xrt_keep_sentences(void) {
    if (!weft_refusals_are_kept)
        weft_refusals_are_kept = true;
}

struct error {
    cl_int status;
    int number;
};

static const struct error errors[] = {
    {CL_SUCCESS, 0},
    {CL_OUT_OF_HOST_MEMORY, ENOMEM},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, ENOMEM},
    {CL_DEVICE_NOT_FOUND, ENODEV},
    {CL_DEVICE_NOT_AVAILABLE, EBUSY},
    {CL_INVALID_OPERATION, ENOTSUP},
    {CL_OUT_OF_RESOURCES, EIO},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, EIO},
};

int weft_xrt_errno(cl_int status) {
    for (size_t i = 0; i < WEFT_COUNT(errors); i++)
        if (errors[i].status == status)
            return -errors[i].number;
    return -EINVAL;
}

const char *weft_xrt_error(void) {
    return weft_last_refusal.sentence;
}

static cl_int release(void *handle) {
    const enum weft_kind kinds[] = {WEFT_XRT_RUN, WEFT_XRT_BO, WEFT_XRT_KERNEL, WEFT_XRT_XCLBIN, WEFT_EVENT};
    for (size_t i = 0; i < WEFT_COUNT(kinds); i++)
        if (weft_release(handle, kinds[i]))
            return CL_SUCCESS;
    return WEFT_REFUSAL(CL_INVALID_VALUE, "that is no handle, or it has been closed");
}

int weft_xrt_release(void *handle) {
    WEFT_XRT_RETURN(release(handle));
}

struct patience {
    cl_event event;
    uint64_t last_cycle;
};

static uint64_t now(cl_event event) {
    return weft_driver_now(event->queue->device->hardware->driver);
}

/* A host whose wait will time out may yet release a kernel, so the simulator must not call it hung early. */
static void announce_deadline(cl_event event, bool has_deadline) {
    struct weft_region_report *report = weft_driver_region_report(event->queue->device->hardware->driver);
    if (report)
        report->host_has_deadline = has_deadline;
}

static bool is_over(void *argument) {
    const struct patience *patience = argument;
    if (patience->last_cycle)
        announce_deadline(patience->event, true);
    return weft_event_ended(patience->event) ||
           (patience->last_cycle && now(patience->event) >= patience->last_cycle);
}

void weft_xrt_await(cl_event event, uint64_t milliseconds) {
    if (weft_event_ended(event))
        return;
    struct patience patience = {weft_hold(event), 0};
    if (milliseconds)
        patience.last_cycle =
            now(event) + MIN(milliseconds, UINT32_MAX) * event->queue->device->hardware->shape->clock_khz;
    weft_queue_await(event->queue, event->sequence);
    weft_wait(is_over, &patience);
    if (milliseconds)
        announce_deadline(event, false);
    weft_drop(event);
}

/* The core tells these a second time, for OpenCL's bindings, which lose the error of a transfer. */
static void forget_told_failures(cl_command_queue queue) {
    for (cl_event next = TAILQ_FIRST(&queue->failed); next;) {
        cl_event failed = next;
        next = TAILQ_NEXT(failed, failed_link);
        if (failed->reported_by_transfer)
            weft_event_forget_failure(failed);
    }
}

cl_int weft_xrt_finish(cl_event event) {
    weft_hold(event);
    cl_int status = weft_wait_for_events(&event, 1);
    forget_told_failures(event->queue);
    if (event->status < 0)
        status = WEFT_REFUSAL(event->status, "%s", weft_event_failure(event));
    weft_drop(event);
    return status;
}

cl_int weft_xrt_complete(cl_int status, const cl_event *event) {
    if (status)
        return status;
    status = weft_xrt_finish(*event);
    weft_release(*event, WEFT_EVENT);
    return status;
}
