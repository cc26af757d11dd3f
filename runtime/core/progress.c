/* The progress line. It reads the host's clock, and has no effect on the device's. */
#include "runtime/core/progress.h"

#include "runtime/core/launch.h"
#include "runtime/core/step.h"
#include "runtime/support/clock.h"

#include <stdio.h>
#include <sys/param.h>

#define FIRST_SHOWN_SECONDS 1.0
#define REFRESH_SECONDS 0.25

static struct {
    uint64_t sequence; /* of the command that is watched */
    double since, next;
    bool visible;
} line;

static const struct weft_command *oldest_running_kernel(void) {
    const struct weft_command *oldest = NULL, *command = NULL;
    for (cl_uint i = 0; i < weft_platform.device_count; i++)
        TAILQ_FOREACH (command, &weft_platform.devices[i]->hardware->in_flight, flight_link)
            if (command->kernel_run && command->event->status == CL_RUNNING &&
                (!oldest || command->sequence < oldest->sequence))
                oldest = command;
    return oldest;
}

static void format_duration(char *text, size_t bytes, double seconds) {
    if (seconds < 100)
        snprintf(text, bytes, "%.0f s", MAX(seconds, 1));
    else if (seconds < 6000)
        snprintf(text, bytes, "%.0f min", seconds / 60);
    else
        snprintf(text, bytes, "%.1f h", seconds / 3600);
}

static void show(const struct weft_command *command, double seconds) {
    const struct weft_kernel_run *run = command->kernel_run;
    const uint32_t *groups = &run->parameters[WEFT_PARAM_GROUP_COUNT];
    double done = (double)command->step->job.groups_started / groups[0] / groups[1] / groups[2];
    char duration[32];
    if (done > 0 && done < 1) {
        format_duration(duration, sizeof duration, seconds * (1 - done) / done);
        fprintf(stderr, "\r\033[Kweft: kernel %.32s: %d%%, about %s left", run->image->name,
                (int)(100 * done), duration);
    } else {
        format_duration(duration, sizeof duration, seconds);
        fprintf(stderr, "\r\033[Kweft: kernel %.32s: running for %s", run->image->name, duration);
    }
    line.visible = true;
}

void weft_progress_update(void) {
    if (!weft_platform.show_progress)
        return;
    const struct weft_command *command = oldest_running_kernel();
    double now = weft_host_seconds();
    if (!command || command->sequence != line.sequence) {
        weft_progress_erase();
        line.sequence = command ? command->sequence : 0;
        line.since = now;
        line.next = now + FIRST_SHOWN_SECONDS;
    } else if (now >= line.next) {
        show(command, now - line.since);
        line.next = now + REFRESH_SECONDS;
    }
}

void weft_progress_erase(void) {
    if (line.visible)
        fputs("\r\033[K", stderr);
    line.visible = false;
}
