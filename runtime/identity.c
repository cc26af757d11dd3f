/* Names devices, and gives their PCI addresses. */
#include "runtime/identity.h"

#include "base/settings.h"
#include "runtime/emulation.h"

#include <stdio.h>
#include <string.h>

const char *weft_device_name(cl_device_id device) {
    const char *chosen = weft_setting_text(WEFT_SETTING_DEVICE_NAME);
    if (chosen)
        return chosen;
    if (!device->hardware->shape->simulated)
        return "Weft PCIe card";
    return weft_emulation.device_count ? weft_emulation.device_name : "Weft simulator";
}

struct weft_bdf weft_device_bdf(cl_device_id device) {
    const struct weft_hardware *hardware = device->hardware;
    const char *colon = weft_device_name_is_card(hardware->spec) ? strchr(hardware->spec, ':') : NULL;
    struct weft_bdf bdf;
    if (!colon)
        snprintf(bdf.text, sizeof bdf.text, "0000:%02x:00.0", hardware->index);
    else /* WEFT_DEVICES may leave out the domain. */
        snprintf(bdf.text, sizeof bdf.text, "%s%s",
                 strchr(colon + 1, ':') == strrchr(colon, ':') ? "0000:" : "", colon + 1);
    return bdf;
}
