/* Reads the notes of a region's monitors whenever its model stops for a look, and keeps the report. */
#ifndef WEFT_SIM_REGION_MONITORS_H
#define WEFT_SIM_REGION_MONITORS_H

#include "sim/region/hang.h"
#include "transport/transport.h"

struct weft_monitors {
    struct weft_region_report report;
    struct weft_transport *transport; /* hears of writes that come too late for their call */
    bool counts_traffic, keeps_history;
    uint32_t hung; /* the slots that are being halted for it */
    uint32_t was_running;
    struct weft_hang_search search;
};

/* Reads the settings. */
void weft_monitors_open(struct weft_monitors *monitors, const struct weft_device_image *image,
                        struct weft_transport *transport);
void weft_monitors_close(struct weft_monitors *monitors);

/* These two are as in struct weft_region_host. */
struct weft_monitor *weft_monitors_add(struct weft_monitors *monitors, const char *scope,
                                       enum weft_monitor_kind kind);
void weft_monitors_look(struct weft_monitors *monitors, struct weft_region_look *look);

#endif
