/* Records a job's writes before it runs, takes them back if it fails, and copies them to the program's
 * arrays. */
#include "runtime/core/schedule/writes.h"

#include "runtime/core/memory/mirror.h"
#include "runtime/core/schedule/copies.h"

#define MODE(name) (1U << WEFT_ACCESS_##name)

enum {
    SURE_WRITES = MODE(WRITE) | MODE(OVERWRITE),
    POSSIBLE_WRITES = SURE_WRITES | MODE(CONST),
};

static bool may_write(const struct weft_access *access) {
    return POSSIBLE_WRITES >> access->mode & 1;
}

struct search {
    const struct weft_storage *storage;
    struct weft_span span;
    bool (*relation)(struct weft_span written, struct weft_span span);
    uint32_t modes;
    bool sound_only; /* passes over the jobs that have failed already */
};

static struct weft_access *find_in_flight(const struct weft_hardware *hardware, struct search search) {
    struct weft_command *command = NULL;
    TAILQ_FOREACH (command, &hardware->in_flight, flight_link) {
        if (search.sound_only && command->submission->job.outcome.fault)
            continue;
        for (size_t i = 0; i < command->access_count; i++) {
            struct weft_access *access = &command->accesses[i];
            if ((search.modes >> access->mode & 1) && access->storage == search.storage &&
                search.relation(access->span, search.span))
                return access;
        }
    }
    return NULL;
}

bool weft_writes_are_in_flight(const struct weft_hardware *hardware, const struct weft_storage *storage,
                               struct weft_span span) {
    return find_in_flight(hardware, (struct search){storage, span, weft_spans_overlap, .modes = SURE_WRITES});
}

void weft_writes_commit(struct weft_command *command) {
    struct weft_access *end = command->accesses + command->access_count;
    for (struct weft_access *access = command->accesses; access < end; access++)
        if (may_write(access))
            access->former_locations =
                weft_extents_common(&access->storage->extents, access->span) & ~WEFT_PINNED;
    for (struct weft_access *access = command->accesses; access < end; access++)
        if (may_write(access))
            weft_copies_record(command, access->storage, access->span, WEFT_PINNED,
                               weft_location_of(command->device->hardware));
}

/* A later job that replaces the same bytes makes up for this one, unless it fails too. Where no one copy had
   all the bytes, they are undefined, and any that is the context's own will do. */
static void revoke(struct weft_command *command, const struct weft_access *access) {
    const struct weft_hardware *hardware = command->device->hardware;
    struct weft_storage *storage = access->storage;
    struct weft_access *successor = find_in_flight(
        hardware, (struct search){storage, access->span, weft_span_covers, MODE(OVERWRITE), true});
    uint32_t locations = access->former_locations & ~weft_location_of(hardware);
    if (successor)
        successor->former_locations &= access->former_locations;
    else if (!access->former_locations)
        locations = storage->host ? WEFT_HOST_LOCATION : WEFT_BLANK_LOCATION;
    if (!successor && locations)
        weft_copies_record(command, storage, access->span, 0, locations);
}

void weft_writes_revoke(struct weft_command *command) {
    for (size_t i = 0; i < command->access_count; i++)
        if (may_write(&command->accesses[i]))
            revoke(command, &command->accesses[i]);
}

/* Global memory that is the host's own is read in place: that takes no cycles, and waits for no transfer. */
static void fetch(struct weft_command *command, struct weft_storage *storage, struct weft_span span) {
    struct weft_hardware *hardware = command->device->hardware;
    const char *block = weft_driver_view(hardware->driver, storage->copies[hardware->index].block.address);
    if (!block) {
        weft_download(command, hardware, storage, span);
        return;
    }
    weft_mirror_merge(storage, span, block + span.start);
    weft_copies_record(command, storage, span, UINT32_MAX, WEFT_HOST_LOCATION);
}

/* Bytes that another job in flight may write are left to that job. */
static void write_back(struct weft_command *command, struct weft_storage *storage, struct weft_span span) {
    const struct weft_hardware *hardware = command->device->hardware;
    const struct weft_access *later = find_in_flight(
        hardware, (struct search){storage, span, weft_spans_overlap, .modes = POSSIBLE_WRITES});
    if (later && later->span.start > span.start)
        write_back(command, storage, (struct weft_span){span.start, later->span.start});
    if (later && later->span.end < span.end)
        write_back(command, storage, (struct weft_span){later->span.end, span.end});
    if (later)
        return;
    WEFT_EACH_MISSING (extent, &storage->extents, span, WEFT_HOST_LOCATION)
        if (extent.locations & weft_location_of(hardware))
            fetch(command, storage, extent.span);
}

/* A kernel may have gone on to write bytes that were transferred while it ran. Only a download is sure to
   come after that transfer. */
static void download_overtaken(struct weft_command *command, const struct weft_access *access) {
    struct weft_hardware *hardware = command->device->hardware;
    uint32_t both = weft_location_of(hardware) | WEFT_HOST_LOCATION;
    WEFT_EACH_MISSING (extent, &access->storage->extents, access->span, 0)
        if ((extent.locations & both) == both)
            weft_download(command, hardware, access->storage, extent.span);
}

static bool may_write_array(const struct weft_access *access) {
    return access->storage->array && may_write(access);
}

void weft_writes_return(struct weft_command *command) {
    if (command->job.kind == WEFT_JOB_READ)
        weft_mirror_suspect();
    if (weft_driver_is_lost(command->device->hardware->driver))
        return;
    const struct weft_access *end = command->accesses + command->access_count;
    for (const struct weft_access *access = command->accesses; access < end; access++)
        if (command->kernel_run && may_write_array(access))
            download_overtaken(command, access);
    for (const struct weft_access *access = command->accesses; access < end; access++)
        if (may_write_array(access))
            write_back(command, access->storage, access->span);
}
