/* Loads and steps the models of images. */
#include "sim/region/region.h"

#include "base/library.h"
#include "base/settings.h"
#include "sim/region/monitors.h"
#include "sim/region/relink.h"
#include "sim/watch/watcher.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    /* A card's first call comes long after its reset, so a kernel may delay that reset and stretch it. */
    RESET_CYCLES = 128,
    WAKING_CYCLES = 4352,
};

struct weft_region {
    LIST_ENTRY(weft_region) link;
    struct weft_transport *transport;
    uint64_t owner;
    struct weft_device_image *image; /* a copy, since the RTL may open its files at any time */
    struct weft_library library;
    const struct weft_region_model *model;
    struct weft_edge_pins pins;
    struct weft_monitors monitors;
    const char *error_message;
    bool is_started, is_finished;
};

static bool load_library(struct weft_region *region, struct weft_message *error) {
    const struct weft_device_image *image = region->image;
    struct weft_message cause;
    if (region->library.descriptor >= 0)
        close(region->library.descriptor);
    region->model = weft_library_load(&region->library, image->model, image->model_bytes,
                                      WEFT_REGION_MODEL_SYMBOL, &cause);
    return region->model || weft_fail(error, "cannot load the image's model: %s", cause.text);
}

/* A model that does not load was built for another processor, or for other system libraries. */
static bool load_fitting_model(struct weft_region *region, const struct weft_device_image *image, bool traced,
                               struct weft_message *error) {
    if (!traced && image->model_version == WEFT_ID_REGION) {
        const char *problem = NULL;
        region->image = weft_device_image_parse(image->file, image->file_bytes, &problem);
        if (!region->image)
            return false;
        if (load_library(region, error) || region->library.handle)
            return region->model;
        weft_device_image_free(region->image);
    }
    region->image = weft_relink_image(image, traced, error);
    return region->image && load_library(region, error);
}

static const void *find_file(void *context, const char *name, size_t *bytes) {
    const struct weft_device_image *image = ((const struct weft_region *)context)->image;
    for (uint32_t i = 0; i < image->file_count; i++) {
        if (image->files[i].is_data && !strcmp(image->files[i].name, basename(name))) {
            *bytes = image->files[i].bytes;
            return image->files[i].data;
        }
    }
    return NULL;
}

static void report_fault(void *context, const char *text) {
    weft_transport_report_fault(((struct weft_region *)context)->transport,
                                "an RTL kernel failed outside its calls: %s", text);
}

static struct weft_monitor *add_monitor(void *context, const char *scope, enum weft_monitor_kind kind) {
    return weft_monitors_add(&((struct weft_region *)context)->monitors, scope, kind);
}

static void look(void *context, struct weft_region_look *look) {
    weft_monitors_look(&((struct weft_region *)context)->monitors, look);
}

static uint64_t now(const struct weft_region *region) {
    return region->transport->ops->now(region->transport);
}

/* The device does not wait for this. The kernels count the time from 0, up to the device's at most. */
static bool start(struct weft_region *region, const struct weft_pins *device, struct weft_message *error) {
    struct weft_edge_pins *pins = &region->pins;
    struct weft_region_host host = {.find_file = find_file,
                                    .report_fault = report_fault,
                                    .add_monitor = add_monitor,
                                    .look = look,
                                    .context = region,
                                    .wants_every_edge = device->needs_edges != device->busy,
                                    .seed = weft_setting_number(WEFT_SETTING_SIM_STALL_SEED),
                                    .plusargs = weft_setting_text(WEFT_SETTING_PLUSARGS),
                                    .coverage_folder = weft_setting_text(WEFT_SETTING_COVERAGE_FOLDER)};
    weft_monitors_open(&region->monitors, region->image, region->transport);
    const char *error_message = region->model->start(pins, &host);
    if (!error_message &&
        (pins->in_bytes != device->region.out_bytes || pins->out_bytes != device->region.in_bytes))
        return weft_fail(error, "the image's model does not fit this device; run `weft link -o NEW IMAGE`");
    if (!error_message) {
        region->model->find_state(&region->monitors.search.state);
        region->monitors.search.device_cycle = pins->cycle;
    }
    for (int cycle = 0; !error_message && cycle < RESET_CYCLES + WAKING_CYCLES; cycle++) {
        /* The reset is among these bits, and overrides the others. */
        memset(pins->in, cycle < RESET_CYCLES ? UINT8_MAX : 0, pins->in_bytes);
        error_message = region->model->edge(MIN((uint64_t)cycle, now(region)));
    }
    region->is_started = !error_message;
    return !error_message || weft_fail(error, "the image's RTL stopped as it started: %s", error_message);
}

struct weft_region *weft_region_find(struct weft_region_list *list, const struct weft_device_image *image) {
    struct weft_region *region = NULL;
    LIST_FOREACH(region, list, link) {
        if (region->image->id == image->id && region->owner == image->owner)
            break;
    }
    return region;
}

struct weft_region *weft_region_obtain(struct weft_region_list *list, const struct weft_device_image *image,
                                       struct weft_transport *transport, const struct weft_pins *device,
                                       struct weft_message *error) {
    struct weft_region *region = weft_region_find(list, image);
    /* A device's built-in image is loaded before it has an owner. */
    if (!region && (region = weft_region_find(list, &(struct weft_device_image){.id = image->id})))
        region->owner = image->owner;
    if (region && !region->error_message)
        return region;
    if (region)
        weft_region_destroy(region);

    weft_fail(error, "out of host memory");
    region = malloc(sizeof *region);
    if (!region)
        return NULL;
    *region = (struct weft_region){.transport = transport, .owner = image->owner, .library.descriptor = -1};
    LIST_INSERT_HEAD(list, region, link);
    const struct weft_watcher *waves = weft_wave_recorder();
    if (load_fitting_model(region, image, waves, error) && start(region, device, error)) {
        if (waves)
            waves->add_waves("slots", region->model->sample, region);
        return region;
    }
    weft_region_destroy(region);
    return NULL;
}

static void finish(struct weft_region *region, bool is_idle) {
    if (!region->is_started || region->is_finished)
        return;
    region->is_finished = true;
    if (is_idle)
        memset(region->pins.in, 0, region->pins.in_bytes);
    region->model->finish(is_idle);
}

void weft_regions_finish(struct weft_region_list *list, const struct weft_region *busy) {
    struct weft_region *region = NULL;
    LIST_FOREACH(region, list, link)
    finish(region, region != busy);
}

void weft_region_destroy(struct weft_region *region) {
    finish(region, true);
    LIST_REMOVE(region, link);
    if (weft_wave_recorder())
        weft_wave_recorder()->remove_waves(region);
    if (region->model)
        region->model->stop();
    if (region->library.handle)
        dlclose(region->library.handle);
    if (region->library.descriptor >= 0)
        close(region->library.descriptor);
    weft_monitors_close(&region->monitors);
    weft_device_image_free(region->image);
    free(region);
}

void weft_region_trade_pins(struct weft_region *region, const struct weft_edge_pins *device) {
    memcpy(device->in, region->pins.out, device->in_bytes);
    memcpy(region->pins.in, device->out, device->out_bytes);
    *region->pins.cycle = *device->cycle;
}

const char *weft_region_edge(struct weft_region *region, const struct weft_edge_pins *device) {
    weft_region_trade_pins(region, device);
    return region->error_message = region->model->edge(now(region));
}

const char *weft_region_take_turn(struct weft_region *region, const struct weft_edge_pins *device,
                                  struct weft_region_turn *turn) {
    return region->error_message = region->model->take_turn(device, turn);
}

const char *weft_region_rest(struct weft_region *region, const struct weft_edge_pins *device,
                             uint64_t cycles) {
    if (region->error_message)
        return NULL;
    weft_region_trade_pins(region, device);
    if ((region->error_message = region->model->rest(cycles)))
        report_fault(region, region->error_message);
    return region->error_message;
}

bool weft_region_is_broken(const struct weft_region *region) {
    return region->error_message;
}

const char *weft_region_fault_message(const struct weft_region *region, uint32_t slot) {
    const char *words = region->model->fault_message(slot);
    return *words ? words : NULL;
}

const char *weft_region_take_stalls(const struct weft_region *region, uint32_t slot) {
    return region->model->take_stalls(slot);
}

struct weft_region_report *weft_region_report(struct weft_region *region) {
    return &region->monitors.report;
}

struct weft_bank_pins weft_region_banks(const struct weft_region *region) {
    struct weft_bank_pins pins = {0};
    region->model->find_banks(&pins);
    return pins;
}
