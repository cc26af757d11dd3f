/* Keeps the copies of each storage coherent, range by range, so that devices can share a buffer's parts. */
#include "runtime/core/placement.h"

#include "runtime/core/step.h"

enum {
    MOST_EXTENTS = 64
};

static uint32_t holder(const struct weft_hardware *hardware) {
    return 1U << hardware->index;
}

static bool writes(const struct weft_access *access) {
    return access->mode == WEFT_ACCESS_WRITE || access->mode == WEFT_ACCESS_OVERWRITE;
}

static bool update(struct weft_command *command, struct weft_storage *storage, struct weft_span span,
                   uint32_t keep, uint32_t add) {
    if (!weft_extents_update(&storage->extents, span, keep, add))
        weft_command_fail(command, CL_OUT_OF_HOST_MEMORY);
    return !command->error;
}

static struct weft_step *transfer(struct weft_step model, enum weft_job_kind kind) {
    uint32_t address = model.storage->copies[model.hardware->index].address + (uint32_t)model.span.start;
    model.job = weft_job_linear(kind, model.storage->host + model.span.start, address,
                                model.span.end - model.span.start);
    return weft_step_submit(&model, NULL, 0);
}

static void uploaded(struct weft_step *step) {
    step->storage->copies[step->hardware->index].uploads--;
}

static void uploaded_early(struct weft_step *step) {
    uploaded(step);
    step->hardware->early_uploads--;
}

/* Returns whether the upload is on its way. */
static bool upload(struct weft_command *command, struct weft_storage *storage, struct weft_span span,
                   void (*finished)(struct weft_step *)) {
    struct weft_hardware *hardware = command->device->hardware;
    struct weft_step model = {
        .command = command, .hardware = hardware, .finished = finished, .storage = storage, .span = span};
    if (!transfer(model, WEFT_JOB_WRITE))
        return false;
    storage->copies[hardware->index].uploads++;
    update(command, storage, span, UINT32_MAX, holder(hardware));
    return true;
}

static void downloaded(struct weft_step *step) {
    step->storage->downloads--;
    if (!step->job.outcome.fault)
        update(step->command, step->storage, step->span, UINT32_MAX, WEFT_HOST_HOLDER);
}

static bool is_being_written(const struct weft_hardware *hardware, const struct weft_storage *storage,
                             struct weft_span span) {
    const struct weft_command *command = NULL;
    TAILQ_FOREACH (command, &hardware->in_flight, flight_link) {
        for (size_t i = 0; i < command->access_count; i++) {
            const struct weft_access *access = &command->accesses[i];
            if (writes(access) && access->storage == storage && weft_spans_overlap(access->span, span))
                return true;
        }
    }
    return false;
}

/* Prefers the command's own device. Returns NULL if the bytes were never written. */
static struct weft_hardware *choose_source(const struct weft_command *command,
                                           const struct weft_storage *storage, uint32_t holders) {
    for (cl_uint i = 0; i < weft_platform.device_count; i++) {
        unsigned index = (command->device->hardware->index + i) % weft_platform.device_count;
        if ((holders >> index & 1) && storage->copies[index].address)
            return weft_platform.devices[index]->hardware;
    }
    return NULL;
}

/* Returns true if the host's copy is current already. */
static bool download(struct weft_command *command, struct weft_storage *storage, struct weft_extent extent) {
    struct weft_hardware *source = choose_source(command, storage, extent.holders);
    if (!weft_storage_reserve_host(storage)) {
        weft_command_fail(command, CL_OUT_OF_HOST_MEMORY);
        return false;
    }
    if (!source)
        return update(command, storage, extent.span, 0, WEFT_HOST_HOLDER);
    struct weft_step model = {.command = command,
                              .hardware = source,
                              .finished = downloaded,
                              .storage = storage,
                              .span = extent.span};
    if (!is_being_written(source, storage, extent.span) && transfer(model, WEFT_JOB_READ))
        storage->downloads++;
    return false;
}

/* Returns true once every byte of the access is with the host, or with one of `others`. */
static bool gather(struct weft_command *command, const struct weft_access *access, uint32_t others) {
    bool gathered = true;
    struct weft_extent missing;
    for (struct weft_span rest = access->span;
         !command->error &&
         weft_extents_missing(&access->storage->extents, rest, others | WEFT_HOST_HOLDER, &missing);
         rest.start = missing.span.end)
        gathered &= download(command, access->storage, missing);
    return gathered;
}

static enum weft_placement place(struct weft_command *command, const struct weft_access *access,
                                 bool dma_has_room) {
    if (access->mode == WEFT_ACCESS_TO_HOST)
        return gather(command, access, 0) ? WEFT_PLACED : WEFT_PLACE_LATER;
    uint32_t device = holder(command->device->hardware);
    if (!gather(command, access, device))
        return WEFT_PLACE_LATER;
    struct weft_extent missing;
    for (struct weft_span rest = access->span;
         !command->error && weft_extents_missing(&access->storage->extents, rest, device, &missing);
         rest.start = missing.span.end) {
        if (!dma_has_room)
            return WEFT_PLACE_NEEDS_DMA;
        upload(command, access->storage, missing.span, uploaded);
    }
    return WEFT_PLACED;
}

/* Scattered small accesses would cut the contents into ever more pieces, each with an upload of its own. */
static void widen_if_fragmented(struct weft_access *access) {
    const struct weft_storage *storage = access->storage;
    if (storage->shared || storage->extents.count <= MOST_EXTENTS || access->mode == WEFT_ACCESS_TO_HOST)
        return;
    access->span = (struct weft_span){0, storage->bytes};
    if (access->mode == WEFT_ACCESS_OVERWRITE)
        access->mode = WEFT_ACCESS_WRITE;
}

enum weft_placement weft_place(struct weft_command *command, bool may_not_run, bool dma_has_room) {
    for (size_t i = 0; i < command->access_count; i++) {
        struct weft_access *access = &command->accesses[i];
        if (access->storage->downloads)
            return WEFT_PLACE_LATER;
        if (access->mode == WEFT_ACCESS_FROM_HOST) {
            update(command, access->storage, access->span, 0, WEFT_HOST_HOLDER);
            access->mode = WEFT_ACCESS_READ;
        }
        widen_if_fragmented(access);
        if (access->mode == WEFT_ACCESS_OVERWRITE && !may_not_run)
            continue;
        enum weft_placement placement = place(command, access, dma_has_room);
        if (command->error)
            return WEFT_PLACE_LATER;
        if (placement != WEFT_PLACED)
            return placement;
    }
    return WEFT_PLACED;
}

/* Whether an early upload for a later command would do this one's work, or be wasted. */
static bool is_move(const struct weft_command *command, const struct weft_access *access) {
    const struct weft_storage *storage = access->storage;
    bool whole = access->span.end - access->span.start == storage->bytes;
    return !command->engines || (whole && access->mode == WEFT_ACCESS_OVERWRITE) ||
           (storage->shared && writes(access));
}

static void upload_early(struct weft_command *command, const struct weft_access *access) {
    struct weft_hardware *hardware = command->device->hardware;
    struct weft_extent missing;
    for (struct weft_span rest = access->span;
         !command->error && weft_extents_missing(&access->storage->extents, rest, holder(hardware), &missing);
         rest.start = missing.span.end)
        if (missing.holders & WEFT_HOST_HOLDER)
            hardware->early_uploads += upload(command, access->storage, missing.span, uploaded_early);
}

void weft_place_early(struct weft_command *command) {
    for (size_t i = 0; i < command->access_count; i++) {
        struct weft_access *access = &command->accesses[i];
        if (command->engines && access->mode != WEFT_ACCESS_OVERWRITE && !access->storage->mover) {
            widen_if_fragmented(access);
            upload_early(command, access);
        }
        if (is_move(command, access))
            access->storage->mover = command;
    }
}

bool weft_place_awaits_upload(const struct weft_command *command) {
    for (size_t i = 0; i < command->access_count; i++)
        if (command->accesses[i].storage->copies[command->device->hardware->index].uploads)
            return true;
    return false;
}

void weft_place_commit(struct weft_command *command) {
    for (size_t i = 0; i < command->access_count && !command->error; i++) {
        const struct weft_access *access = &command->accesses[i];
        if (access->mode != WEFT_ACCESS_READ && access->mode != WEFT_ACCESS_TO_HOST)
            update(command, access->storage, access->span, 0, holder(command->device->hardware));
    }
}
