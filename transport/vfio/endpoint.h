/* The CARD registers of protocol/card.def: whether the card is there, its errors, and its window. */
#ifndef WEFT_VFIO_ENDPOINT_H
#define WEFT_VFIO_ENDPOINT_H

#include "transport/vfio/vfio.h"

/* Each returns false with "cause; remedy". */
bool weft_endpoint_check_presence(const struct weft_vfio *vfio, struct weft_message *finding);
bool weft_endpoint_check_errors(const struct weft_vfio *vfio, struct weft_message *finding);

/* After a reset, gives the device a moment to answer, and if it does, clears the errors that the wait raised.
 */
void weft_endpoint_await_device(const struct weft_vfio *vfio);

/* Whether the card keeps global memory in the host's. False for a card of another version. */
bool weft_endpoint_needs_window(const struct weft_vfio *vfio);
void weft_endpoint_place_window(const struct weft_vfio *vfio, const struct weft_host_memory *window);

#endif
