/* Reads /sys/bus/pci. */
#include "transport/vfio/pci.h"

#include "base/files.h"
#include "base/settings.h"
#include "protocol/protocol.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEVICES "/sys/bus/pci/devices"
#define NO_CARD_ADVICE                                                                                       \
    "check that the bitstream was loaded before the host booted and that the link LED is lit, or set "       \
    "WEFT_PCI_ID if the card has an id of its own"

/* Gives 0 for an attribute that is absent or no number. */
static double read_number(const char *address, const char *attribute) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, DEVICES "/%s/%s", address, attribute);
    struct weft_writer file = {0};
    const char *text = weft_read_file(path, 1, &file, NULL) ? (char *)file.data : "";
    /* The host program's locale may have another decimal point than Linux. */
    char *end = NULL;
    double whole = (double)strtoul(text, &end, 0);
    double number = *end == '.' ? whole + (end[1] - '0') / 10.0 : whole;
    free(file.data);
    return number;
}

static bool read_link_name(const char *address, const char *attribute, char *name, size_t bytes) {
    char path[PATH_MAX], target[PATH_MAX] = "";
    snprintf(path, sizeof path, DEVICES "/%s/%s", address, attribute);
    return readlink(path, target, sizeof target - 1) > 0 && snprintf(name, bytes, "%s", basename(target)) > 0;
}

/* Reads a number of 16 bits in hexadecimal, and moves `text` past it. */
static bool take_id(const char **text, unsigned *id) {
    char *end = NULL;
    unsigned long value = strtoul(*text, &end, 16);
    bool taken = end != *text && value <= UINT16_MAX;
    *id = value;
    *text = end + strspn(end, " \t\r\n");
    return taken;
}

static bool read_wanted_id(unsigned *vendor, unsigned *device, struct weft_message *error) {
    const char *text = weft_setting_text(WEFT_SETTING_PCI_ID), *rest = text;
    *vendor = WEFT_PCI_VENDOR;
    *device = WEFT_PCI_DEVICE;
    if (text && !(take_id(&rest, vendor) && *rest++ == ':' && take_id(&rest, device) && !*rest))
        return weft_fail(error, "WEFT_PCI_ID is \"%.60s\", but must be VENDOR:DEVICE in hexadecimal", text);
    return true;
}

bool weft_pci_find_cards(struct weft_pci_address cards[WEFT_PCI_MOST_CARDS], size_t *count,
                         struct weft_message *error) {
    unsigned vendor = 0, device = 0;
    *count = 0;
    if (!read_wanted_id(&vendor, &device, error))
        return false;
    struct dirent **entries = NULL;
    int entry_count = scandir(DEVICES, &entries, NULL, alphasort);
    for (int i = 0; i < entry_count; i++) {
        const char *name = entries[i]->d_name;
        if (*count < WEFT_PCI_MOST_CARDS && name[0] != '.' && read_number(name, "vendor") == vendor &&
            read_number(name, "device") == device)
            snprintf(cards[(*count)++].text, sizeof cards->text, "%.23s", name);
        free(entries[i]);
    }
    free(entries);
    return true;
}

/* Takes an address with or without its domain, as lspci prints them. */
static bool parse_address(const char *text, struct weft_pci_address *address, struct weft_message *error) {
    unsigned domain = 0, bus = 0, slot = 0, function = 0;
    char extra = 0;
    if (sscanf(text, "%8x:%2x:%2x.%1x%c", &domain, &bus, &slot, &function, &extra) != 4) {
        domain = 0;
        if (sscanf(text, "%2x:%2x.%1x%c", &bus, &slot, &function, &extra) != 3)
            return weft_fail(error, "\"%.60s\" is no PCI address; write it like pcie:0000:03:00.0", text);
    }
    snprintf(address->text, sizeof address->text, "%04x:%02x:%02x.%x", domain, bus, slot, function);
    return true;
}

static bool choose_address(const char *name, struct weft_pci_address *address, struct weft_message *error) {
    const char *colon = strchr(name, ':');
    if (colon)
        return parse_address(colon + 1, address, error);
    struct weft_pci_address cards[WEFT_PCI_MOST_CARDS];
    size_t count = 0;
    if (!weft_pci_find_cards(cards, &count, error))
        return false;
    if (!count)
        return weft_fail(error, "no card was found on the PCI bus; " NO_CARD_ADVICE);
    *address = cards[0];
    return true;
}

static void read_facts(struct weft_pci_function *function) {
    const char *address = function->address.text;
    function->vendor = read_number(address, "vendor");
    function->device = read_number(address, "device");
    function->emulated = read_number(address, "subsystem_vendor") == (WEFT_PCI_EMULATED_SUBSYSTEM & 0xffff) &&
                         read_number(address, "subsystem_device") == WEFT_PCI_EMULATED_SUBSYSTEM >> 16;
    function->link = (struct weft_pci_link){read_number(address, "current_link_speed"),
                                            read_number(address, "current_link_width")};
    function->best_link = (struct weft_pci_link){read_number(address, "max_link_speed"),
                                                 read_number(address, "max_link_width")};
    read_link_name(address, "driver", function->driver, sizeof function->driver);
    char group[16];
    if (read_link_name(address, "iommu_group", group, sizeof group)) {
        function->group = atoi(group);
        snprintf(function->group_file, sizeof function->group_file, "/dev/vfio/%s", group);
    }
}

bool weft_pci_describe(const char *name, struct weft_pci_function *function, struct weft_message *error) {
    unsigned vendor = 0, device = 0;
    *function = (struct weft_pci_function){.group = -1};
    if (!read_wanted_id(&vendor, &device, error) || !choose_address(name, &function->address, error))
        return false;
    read_facts(function);
    if (!function->vendor)
        return weft_fail(error, "no card is at %s; " NO_CARD_ADVICE, function->address.text);
    if (function->vendor != vendor || function->device != device)
        return weft_fail(
            error,
            "the device at %s has the id %04x:%04x, not %04x:%04x; run `weft examine` to list the "
            "cards, or set WEFT_PCI_ID if this is one",
            function->address.text, function->vendor, function->device, vendor, device);
    return true;
}
