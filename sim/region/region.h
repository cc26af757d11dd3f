/* A slot region in simulation: the model in an image, loaded into this process. */
#ifndef WEFT_SIM_REGION_H
#define WEFT_SIM_REGION_H

#include "base/message.h"
#include "formats/device_image.h"
#include "sim/model/model.h"
#include "sim/model/region_model.h"
#include "transport/transport.h"

#include <sys/queue.h>

/* A device keeps each region that it has had, so that kernels keep their state while another image runs.
   Each owner of an image has a region of its own. */
LIST_HEAD(weft_region_list, weft_region);

struct weft_region *weft_region_find(struct weft_region_list *list, const struct weft_device_image *image);
/* Finds the image's region, or loads and resets it. `device` has the other side of its edge, and
   `transport` hears of the faults that no call fails for. */
struct weft_region *weft_region_obtain(struct weft_region_list *list, const struct weft_device_image *image,
                                       struct weft_transport *transport, const struct weft_pins *device,
                                       struct weft_message *error);
/* Both let the kernels finish and run their `final` blocks, once. `busy` is at work on calls, or NULL. */
void weft_region_destroy(struct weft_region *region);
void weft_regions_finish(struct weft_region_list *list, const struct weft_region *busy);

void weft_region_trade_pins(struct weft_region *region, const struct weft_edge_pins *device);
/* Trades pins with the device, which has yet to take this edge, and runs a cycle. Returns NULL, or why the
   region is broken from now on. */
const char *weft_region_edge(struct weft_region *region, const struct weft_edge_pins *device);
/* The same, after the cycles that the region can run alone. */
const char *weft_region_take_turn(struct weft_region *region, const struct weft_edge_pins *device,
                                  struct weft_region_turn *turn);
/* The same for any number of cycles, in which the device is idle and takes no edges. */
const char *weft_region_rest(struct weft_region *region, const struct weft_edge_pins *device,
                             uint64_t cycles);
bool weft_region_is_broken(const struct weft_region *region);
const char *weft_region_fault_message(const struct weft_region *region, uint32_t slot);
const char *weft_region_take_stalls(const struct weft_region *region, uint32_t slot);
struct weft_region_report *weft_region_report(struct weft_region *region);
/* Zeros if it has no banks of its own. */
struct weft_bank_pins weft_region_banks(const struct weft_region *region);

#endif
