/* Chooses the transport for a device's name. */
#include "runtime/device/transport.h"

#include "runtime/device/vfio/card_transport.h"
#include "runtime/support/settings.h"
#include "runtime/support/supervisor.h"
#include "sim/sim_transport.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void weft_transport_report_fault(struct weft_transport *transport, const char *format, ...) {
    char text[2 * WEFT_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "weft: %s\n", text);
    __atomic_add_fetch(&transport->stray_faults, 1, __ATOMIC_RELAXED);
    weft_supervisor_count_fault();
}

char *weft_transport_names(struct weft_message *error) {
    const char *setting = weft_setting_text(WEFT_SETTING_DEVICES);
    struct weft_pci_address cards[WEFT_PCI_MOST_CARDS];
    size_t count = 0;
    if (!setting && !weft_pci_find_cards(cards, &count, error))
        return NULL;
    char found[sizeof cards + WEFT_PCI_MOST_CARDS * sizeof ",pcie:"] = "sim";
    for (size_t i = 0, length = 0; i < count; i++)
        length += sprintf(found + length, "%spcie:%s", i ? "," : "", cards[i].text);
    char *names = strdup(setting ? setting : found);
    if (!names)
        weft_fail(error, "out of host memory");
    return names;
}

char *weft_transport_next_name(char **rest) {
    static const char space[] = " \t\r\n";
    char *name = strsep(rest, ",");
    name += strspn(name, space);
    for (size_t length = strlen(name); length && strchr(space, name[length - 1]); length--)
        name[length - 1] = '\0';
    return name;
}

bool weft_transport_is_card(const char *name) {
    return !strcmp(name, "pcie") || !strncmp(name, "pcie:", strlen("pcie:"));
}

const char *weft_transport_image_path(const char *name) {
    return strncmp(name, "sim:", strlen("sim:")) ? NULL : name + strlen("sim:");
}

struct weft_transport *weft_transport_open(const char *name, struct weft_message *error) {
    if (!strcmp(name, "sim") || weft_transport_image_path(name))
        return weft_sim_open(error);
    if (weft_transport_is_card(name))
        return weft_card_open(name, error);
    weft_fail(error, "unknown device \"%.100s\"; write sim, sim:IMAGE or pcie:ADDRESS", name);
    return NULL;
}
