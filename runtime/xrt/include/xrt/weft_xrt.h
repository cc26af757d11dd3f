/* The functions of Weft's on which XRT's C API, its C++ API and pyxrt all stand. They are not for hosts to
   call, and may change with any release.

   One that returns an int returns 0 or a negative errno, and then weft_xrt_error has the cause. A device is
   never closed. Any other handle that a function stores has one reference, which weft_xrt_release gives up.
 */
#ifndef WEFT_XRT_CALLS_H
#define WEFT_XRT_CALLS_H

#include "ert.h"
#include "xrt.h"

#ifdef __cplusplus
extern "C" {
#endif

/* This thread's latest. */
const char *weft_xrt_error(void);
int weft_xrt_release(void *handle);

/* Devices. */

struct weft_xrt_device_info {
    const char *name;
    char bdf[20];
    uint32_t clock_mhz;
    bool is_offline;
};

unsigned weft_xrt_device_count(void);
/* By address, or by index if `bdf` is NULL. */
int weft_xrt_device_open(unsigned index, const char *bdf, void **device);
int weft_xrt_device_query(void *device, struct weft_xrt_device_info *info);
/* Makes an xclbin known by its uuid. */
int weft_xrt_device_register(void *device, void *xclbin);
/* Loads a known xclbin. Unless it `replaces` the others, their kernels keep their state. */
int weft_xrt_device_load(void *device, const xuid_t uuid, bool replaces);
/* With a NULL uuid, the one that was loaded last; there may be none. */
int weft_xrt_device_xclbin(void *device, const xuid_t uuid, void **xclbin);

/* Xclbins. The texts in these structs last as long as the xclbin. */

/* That every xclbin is for. */
#define WEFT_XRT_PLATFORM "weft"

struct weft_xrt_xclbin_info {
    xuid_t uuid;
    const void *file;
    size_t file_bytes;
    uint32_t kernel_count, unit_count, bank_count;
};

struct weft_xrt_unit_info {
    const char *kernel, *instance;
    uint32_t argument_count;
    uint32_t control; /* as xrt::xclbin::ip::control_type */
    uint64_t base_address, register_bytes;
};

enum weft_xrt_argument_kind {
    WEFT_XRT_SCALAR,
    WEFT_XRT_BUFFER,
    WEFT_XRT_STREAM,
};

struct weft_xrt_argument_info {
    const char *name, *type, *port;
    uint32_t kind, bytes, offset;
    int32_t bank; /* -1 for a scalar */
};

struct weft_xrt_bank_info {
    const char *tag;
    uint32_t type; /* an enum MEM_TYPE */
    bool is_used;
    uint64_t bytes;
};

int weft_xrt_xclbin_read(const char *path, void **xclbin);
/* With SIZE_MAX bytes, as many as its header says. */
int weft_xrt_xclbin_parse(const void *data, size_t bytes, void **xclbin);
int weft_xrt_xclbin_query(void *xclbin, struct weft_xrt_xclbin_info *info);
int weft_xrt_xclbin_unit(void *xclbin, uint32_t unit, struct weft_xrt_unit_info *info);
int weft_xrt_xclbin_argument(void *xclbin, uint32_t unit, uint32_t index,
                             struct weft_xrt_argument_info *info);
int weft_xrt_xclbin_bank(void *xclbin, uint32_t index, struct weft_xrt_bank_info *info);
/* Whether `name`, which is KERNEL, KERNEL:INSTANCE or KERNEL:{INSTANCE,...}, takes in that unit. */
bool weft_xrt_unit_has_name(const struct weft_xrt_unit_info *unit, const char *name);

/* Buffers. */

struct weft_xrt_bo_info {
    size_t bytes;
    uint32_t flags, bank;
};

/* `host` is the program's memory, or NULL. */
int weft_xrt_bo_create(void *device, void *host, size_t bytes, uint64_t flags, uint32_t bank, void **bo);
int weft_xrt_bo_create_part(void *parent, size_t bytes, size_t offset, void **bo);
int weft_xrt_bo_export(void *bo, int32_t *descriptor);
int weft_xrt_bo_import(void *device, int32_t descriptor, void **bo);
/* One from xclAllocBO. */
int weft_xrt_bo_numbered(xclBufferHandle number, void **bo);
/* `buffer` is a cl_mem. */
int weft_xrt_bo_from_opencl(void *device, void *buffer, void **bo);
int weft_xrt_bo_query(void *bo, struct weft_xrt_bo_info *info);
int weft_xrt_bo_address(void *bo, uint64_t *address);
int weft_xrt_bo_map(void *bo, void **host);
int weft_xrt_bo_write(void *bo, const void *from, size_t bytes, size_t offset);
int weft_xrt_bo_read(void *bo, void *to, size_t bytes, size_t offset);
int weft_xrt_bo_copy(void *target, void *source, size_t bytes, size_t target_offset, size_t source_offset);
/* Waits, unless it is to store a handle for weft_xrt_transfer_wait. That is NULL if nothing has to move. */
int weft_xrt_bo_sync(void *bo, enum xclBOSyncDirection direction, size_t bytes, size_t offset,
                     void **transfer);
int weft_xrt_transfer_wait(void *transfer);

/* Kernels. One that is opened as an IP has a single compute unit. */

struct weft_xrt_kernel_info {
    void *xclbin; /* lasts as long as the kernel */
    const char *name;
    uint32_t argument_count, first_unit;
};

int weft_xrt_kernel_open(void *device, const xuid_t uuid, const char *name, bool as_ip, void **kernel);
/* `original` is a cl_kernel. */
int weft_xrt_kernel_from_opencl(void *device, void *original, void **kernel);
int weft_xrt_kernel_query(void *kernel, struct weft_xrt_kernel_info *info);
/* `handle` is a kernel or a run. */
int weft_xrt_kernel_argument(void *handle, int index, struct weft_xrt_argument_info *info);
int weft_xrt_kernel_find_argument(void *handle, const char *name, int *index);
int weft_xrt_kernel_read_register(void *kernel, uint32_t offset, uint32_t *value);
int weft_xrt_kernel_write_register(void *kernel, uint32_t offset, uint32_t value);
/* Sets or clears the enable bits of a kernel with the usual control registers. */
int weft_xrt_kernel_enable_interrupt(void *kernel, bool enables);
/* A timeout is in the device's time, and 0 is none. */
int weft_xrt_kernel_await_interrupt(void *kernel, uint64_t milliseconds, bool *has_come);

/* Runs. */

/* An argument: a buffer, or else some bytes. */
struct weft_xrt_value {
    void *bo;
    const void *data;
    size_t bytes;
};

struct weft_xrt_start {
    bool restarts;       /* by itself */
    uint32_t iterations; /* if it does; 0 is for ever */
    void *after;         /* a run that must succeed first, or NULL */
};

typedef void (*weft_xrt_callback)(void *run, enum ert_cmd_state state, void *data);

/* Sets the first `count` arguments, and starts the run unless `start` is NULL. */
int weft_xrt_run_open(void *kernel, const struct weft_xrt_value *values, size_t count,
                      const struct weft_xrt_start *start, void **run);
/* With the arguments that the cl_kernel has now. */
int weft_xrt_run_from_opencl(void *device, void *original, void **run);
int weft_xrt_run_set(void *run, int first, const struct weft_xrt_value *values, size_t count);
int weft_xrt_run_start(void *run, const struct weft_xrt_start *start);
int weft_xrt_run_wait(void *run, uint64_t milliseconds, enum ert_cmd_state *state);
/* After this and the wait, weft_xrt_error has the cause of a run's failure. */
int weft_xrt_run_poll(void *run, enum ert_cmd_state *state);
/* The first lets the present iteration end, and the second does not. Both wait. */
int weft_xrt_run_stop(void *run);
int weft_xrt_run_abort(void *run, enum ert_cmd_state *state);
/* `forget`, unless NULL, is called with `data` once the run is gone. */
int weft_xrt_run_add_callback(void *run, enum ert_cmd_state state, weft_xrt_callback callback, void *data,
                              void (*forget)(void *run, void *data));
/* Sets an argument, in the kernel's registers too. */
int weft_xrt_run_update(void *run, int index, const struct weft_xrt_value *value);

/* A run's mailbox. The first only checks that its kernel has one. */
int weft_xrt_mailbox_open(void *run);
int weft_xrt_mailbox_write(void *run);
int weft_xrt_mailbox_read(void *run);
/* Stores the argument's bytes, which last as long as the run. */
int weft_xrt_mailbox_get(void *run, int index, struct weft_xrt_value *value);

/* What a host says about itself. */

int weft_xrt_ini_set(const char *key, const char *value);
bool weft_xrt_logs(enum xrtLogMsgLevel level);
void weft_xrt_log(enum xrtLogMsgLevel level, const char *tag, const char *text);
/* For the trace. Ranges that are open together differ in `id`. */
void weft_xrt_range_start(uint64_t id, const char *label, const char *tooltip);
void weft_xrt_range_end(uint64_t id);
void weft_xrt_mark(const char *label);

#ifdef __cplusplus
}
#endif

#endif
