/* Runs child processes, and sees to it that neither they nor their files outlive the caller. It suits a
   library: it changes no signal's action, and needs neither standard streams nor SIGCHLD. */
#ifndef WEFT_PROCESS_H
#define WEFT_PROCESS_H

#include "base/bytes.h"
#include "base/message.h"

#include <limits.h>
#include <sys/types.h>

/* A private temporary folder, and a process group for the programs that work in it. If the caller is killed,
   a guard process ends the group and removes the folder. */
struct weft_scratch {
    char path[PATH_MAX];
    pid_t group; /* which the guard leads; 0 unless the scratch is open */
    int lifeline;
};

/* The folder is named PREFIX-XXXXXX. It is in the first of TMPDIR and the system's temporary folders that has
   room, and none of the `unwanted` characters in its path. */
bool weft_scratch_open(struct weft_scratch *scratch, const char *prefix, const char *unwanted,
                       struct weft_message *error);
/* Kills the group and removes the folder. Close the processes first. Does nothing if the opening failed. */
void weft_scratch_close(struct weft_scratch *scratch);

/* Each is numbered as the child's descriptor is. */
enum weft_stream {
    WEFT_STREAM_INPUT,
    WEFT_STREAM_OUTPUT,
    WEFT_STREAM_ERRORS,
    WEFT_STREAM_REPLY, /* for a result that no library's printing can spoil */
    WEFT_STREAMS
};

/* Only `arguments` is needed. */
struct weft_process_options {
    const char *const *arguments;   /* the program's path first, and NULL last */
    const char *const *environment; /* NULL for the caller's */
    const char *folder;             /* to work in; NULL for the caller's */
    const void *input;
    size_t input_bytes;
    uint64_t seconds;                   /* until the deadline; 0 for none */
    const struct weft_scratch *scratch; /* whose group to join, so that descendants can be ended too */
    bool shares_errors; /* it writes to the caller's standard error, which is then not captured */
};

struct weft_process {
    pid_t id; /* 0 once it has been waited for */
    pid_t group;
    double deadline;
    int descriptors[WEFT_STREAMS + 1]; /* the streams, and a pipe that hangs up when the process ends */
};

struct weft_process_end {
    enum {
        WEFT_PROCESS_EXITED,
        WEFT_PROCESS_SIGNALLED,
        WEFT_PROCESS_TIMED_OUT,
        WEFT_PROCESS_FLOODED, /* it printed more than WEFT_MOST_FILE_MB */
    } how;
    int code; /* the exit status or the signal; 0 if the host program ignores SIGCHLD, or took the status */
};

/* Starts a program, and captures its streams in memory, where no write blocks or meets a full disk. A failure
   leaves its cause in errno. Close the process whether or not it started. */
bool weft_process_start(struct weft_process *process, const struct weft_process_options *options);
/* Runs `function` in a copy of this process, which shares its streams and dies with the calling thread. The
   result is the exit status. Only for Weft's own programs: a library must not fork its host. */
bool weft_process_fork(struct weft_process *process, int (*function)(void *), void *argument);
bool weft_process_has_ended(const struct weft_process *process);
/* A process that times out or floods is killed, with its scratch's group. */
struct weft_process_end weft_process_wait(struct weft_process *process);
/* Appends what the program wrote. Fails as weft_read_descriptor does. */
bool weft_process_read(const struct weft_process *process, enum weft_stream stream, struct weft_writer *text);
/* Kills the process if it still runs. */
void weft_process_close(struct weft_process *process);

#endif
