/* VFIO's calls, and what each of their failures means. */
#include "transport/vfio/vfio.h"

#include "base/array.h"
#include "protocol/protocol.h"
#include "transport/vfio/host_scripts.h"
#include "transport/vfio/lock_limit.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <linux/pci_regs.h>
#include <linux/vfio.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define CONTAINER "/dev/vfio/vfio"

enum {
    /* Linux holds a card for a moment while it resets, binds or wakes it, as after its process has died. */
    BUSY_TRIES = 20,
    BUSY_PAUSE_US = 50000,
};

static LIST_HEAD(, weft_vfio) open_functions;

static bool fail_call(struct weft_message *error, const char *action) {
    return weft_fail(error, "VFIO could not %s: %s; look for the reason in `dmesg`", action, strerror(errno));
}

/* For the calls that reset the function, which give up if anything else in Linux has it locked. */
static int patient_ioctl(int descriptor, unsigned long request, const void *argument) {
    int result = ioctl(descriptor, request, argument);
    for (int tries = 1; result < 0 && errno == EAGAIN && tries < BUSY_TRIES; tries++) {
        usleep(BUSY_PAUSE_US);
        result = ioctl(descriptor, request, argument);
    }
    return result;
}

/* Returns 0 if the holder is hidden, as another user's process is. */
static int find_holder(const char *file) {
    glob_t links;
    int holder = 0;
    if (glob("/proc/[0-9]*/fd/*", GLOB_NOSORT, NULL, &links) != 0)
        return 0;
    for (size_t i = 0; i < links.gl_pathc && !holder; i++) {
        char target[64] = "";
        if (readlink(links.gl_pathv[i], target, sizeof target - 1) > 0 && !strcmp(target, file))
            holder = atoi(links.gl_pathv[i] + strlen("/proc/"));
    }
    globfree(&links);
    return holder;
}

static bool fail_in_use(const char *file, struct weft_message *error) {
    int holder = find_holder(file);
    if (holder == getpid())
        return weft_fail(error, "the card, or another in its IOMMU group, is in use by this process; name "
                                "only one of them, once, in WEFT_DEVICES");
    if (holder)
        return weft_fail(error, "the card is in use by process %d; wait for that to end, or end it", holder);
    return weft_fail(error, "the card is in use by another process; `sudo fuser -v %s` names it", file);
}

static bool open_file(int *descriptor, const char *file, struct weft_message *error) {
    for (int tries = 1; (*descriptor = open(file, O_RDWR | O_CLOEXEC)) < 0; tries++) {
        if (errno == EACCES || errno == EPERM)
            return weft_fail(error, "this user has no permission to open %s; %s", file,
                             weft_setup_remedy().text);
        if (errno != EBUSY)
            return weft_fail(error, "cannot open %s: %s; run `%s`, and pass /dev/vfio on to any container",
                             file, strerror(errno), weft_host_script("weft-bind").text);
        if (tries == BUSY_TRIES)
            return fail_in_use(file, error);
        usleep(BUSY_PAUSE_US);
    }
    return true;
}

static bool check_binding(const struct weft_pci_function *function, struct weft_message *error) {
    if (function->group < 0)
        return weft_fail(error,
                         "the IOMMU is off, as the card is in no IOMMU group; turn on VT-d or AMD-Vi in "
                         "the firmware, and on Intel boot Linux with intel_iommu=on");
    if (strcmp(function->driver, "vfio-pci") != 0)
        return weft_fail(error, "the card is not bound to vfio-pci (its driver: %s); run `%s %s`",
                         function->driver[0] ? function->driver : "none", weft_host_script("weft-bind").text,
                         function->address.text);
    return true;
}

static bool open_container(struct weft_vfio *vfio, struct weft_message *error) {
    if (!open_file(&vfio->container, CONTAINER, error))
        return false;
    if (ioctl(vfio->container, VFIO_GET_API_VERSION) != VFIO_API_VERSION ||
        ioctl(vfio->container, VFIO_CHECK_EXTENSION, (unsigned long)VFIO_TYPE1v2_IOMMU) <= 0)
        return weft_fail(error,
                         "this kernel's VFIO offers no type 1 IOMMU; run `sudo modprobe vfio_iommu_type1`");
    return true;
}

static bool open_device(struct weft_vfio *vfio, const struct weft_pci_function *function,
                        struct weft_message *error) {
    struct vfio_group_status status = {.argsz = sizeof status};
    if (!open_container(vfio, error) || !open_file(&vfio->group, function->group_file, error))
        return false;
    if (ioctl(vfio->group, VFIO_GROUP_GET_STATUS, &status) < 0)
        return fail_call(error, "read the group's status");
    if (!(status.flags & VFIO_GROUP_FLAGS_VIABLE))
        return weft_fail(
            error,
            "the card shares IOMMU group %d with a device that another driver holds; move the card "
            "to another slot, or unbind the others in /sys/kernel/iommu_groups/%d/devices",
            function->group, function->group);
    if (ioctl(vfio->group, VFIO_GROUP_SET_CONTAINER, &vfio->container) < 0)
        return fail_call(error, "attach the group");
    if (ioctl(vfio->container, VFIO_SET_IOMMU, (unsigned long)VFIO_TYPE1v2_IOMMU) < 0)
        return errno == EPERM
                   ? weft_fail(error, "the IOMMU does not remap interrupts; turn that on in the firmware")
                   : fail_call(error, "set up the IOMMU");
    vfio->device = patient_ioctl(vfio->group, VFIO_GROUP_GET_DEVICE_FD, function->address.text);
    return vfio->device >= 0 || fail_call(error, "open the card");
}

static bool map_regions(struct weft_vfio *vfio, struct weft_message *error) {
    struct vfio_region_info config = {.argsz = sizeof config, .index = VFIO_PCI_CONFIG_REGION_INDEX};
    struct vfio_region_info bar = {.argsz = sizeof bar, .index = VFIO_PCI_BAR0_REGION_INDEX};
    if (ioctl(vfio->device, VFIO_DEVICE_GET_REGION_INFO, &config) < 0 ||
        ioctl(vfio->device, VFIO_DEVICE_GET_REGION_INFO, &bar) < 0)
        return fail_call(error, "describe the card's regions");
    vfio->config_offset = config.offset;
    if (bar.size < WEFT_PCI_BAR_BYTES)
        return weft_fail(error, "BAR 0 has %llu bytes, not %d; reboot with the bitstream loaded", bar.size,
                         WEFT_PCI_BAR_BYTES);
    void *pointer =
        mmap(NULL, WEFT_PCI_BAR_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, vfio->device, bar.offset);
    if (pointer == MAP_FAILED)
        return fail_call(error, "map BAR 0");
    vfio->bar = pointer;
    return true;
}

static bool listen_to(const struct weft_vfio *vfio, uint32_t index, int *counter) {
    union {
        struct vfio_irq_set set;
        char space[sizeof(struct vfio_irq_set) + sizeof *counter];
    } request = {.set = {.argsz = sizeof request,
                         .flags = VFIO_IRQ_SET_DATA_EVENTFD | VFIO_IRQ_SET_ACTION_TRIGGER,
                         .index = index,
                         .count = 1}};
    *counter = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    memcpy(request.space + sizeof request.set, counter, sizeof *counter);
    return *counter >= 0 && ioctl(vfio->device, VFIO_DEVICE_SET_IRQS, &request) == 0;
}

static bool enable_master(const struct weft_vfio *vfio, struct weft_message *error) {
    uint16_t command = 0;
    off_t place = vfio->config_offset + PCI_COMMAND;
    if (pread(vfio->device, &command, sizeof command, place) != sizeof command || command == UINT16_MAX)
        return weft_fail(error,
                         "the card was removed, or its link is down: its configuration space reads all "
                         "ones; load the bitstream again with `%s`, or reboot",
                         weft_host_script("weft-reprogram").text);
    command |= PCI_COMMAND_MEMORY | PCI_COMMAND_MASTER;
    return pwrite(vfio->device, &command, sizeof command, place) == sizeof command ||
           fail_call(error, "turn on bus mastering");
}

static void let_go(struct weft_vfio *vfio) {
    if (vfio->bar)
        munmap((void *)vfio->bar, WEFT_PCI_BAR_BYTES);
    vfio->bar = NULL;
    int *descriptors[] = {&vfio->device, &vfio->group, &vfio->container, &vfio->interrupt, &vfio->eviction};
    for (size_t i = 0; i < WEFT_COUNT(descriptors); i++) {
        if (*descriptors[i] >= 0)
            close(*descriptors[i]);
        *descriptors[i] = -1;
    }
}

/* Linux frees a function with its last descriptor or mapping, so a child would keep it past its parent's end.
 */
static void let_go_in_child(void) {
    struct weft_vfio *vfio = NULL;
    LIST_FOREACH(vfio, &open_functions, link) {
        let_go(vfio);
    }
}

__attribute__((constructor)) static void watch_for_forks(void) {
    pthread_atfork(NULL, NULL, let_go_in_child);
}

bool weft_vfio_open(struct weft_vfio *vfio, const struct weft_pci_function *function,
                    struct weft_message *error) {
    *vfio = (struct weft_vfio){.container = -1, .group = -1, .device = -1, .interrupt = -1, .eviction = -1};
    LIST_INSERT_HEAD(&open_functions, vfio, link);
    if (check_binding(function, error) && open_device(vfio, function, error) && map_regions(vfio, error) &&
        enable_master(vfio, error)) {
        if (listen_to(vfio, VFIO_PCI_MSI_IRQ_INDEX, &vfio->interrupt) &&
            listen_to(vfio, VFIO_PCI_REQ_IRQ_INDEX, &vfio->eviction))
            return true;
        fail_call(error, "turn on the card's interrupt");
    }
    weft_vfio_close(vfio);
    return false;
}

void weft_vfio_close(struct weft_vfio *vfio) {
    LIST_REMOVE(vfio, link);
    let_go(vfio);
    weft_mappings_clear(&vfio->mappings);
}

uint32_t weft_vfio_read(const struct weft_vfio *vfio, uint32_t offset) {
    /* What the card wrote to host memory before it answered must be seen after the answer. */
    return vfio->bar ? __atomic_load_n(&vfio->bar[offset / sizeof(uint32_t)], __ATOMIC_ACQUIRE) : UINT32_MAX;
}

void weft_vfio_write(const struct weft_vfio *vfio, uint32_t offset, uint32_t value) {
    if (vfio->bar)
        vfio->bar[offset / sizeof value] = value;
}

uint64_t weft_vfio_await_interrupts(struct weft_vfio *vfio, double seconds) {
    struct pollfd events[] = {{vfio->interrupt, POLLIN, 0}, {vfio->eviction, POLLIN, 0}};
    if (ppoll(events, 2, &(struct timespec){.tv_nsec = (long)(seconds * 1e9)}, NULL) <= 0)
        return 0;
    vfio->evicted |= events[1].revents != 0;
    eventfd_t count = 0;
    return eventfd_read(vfio->interrupt, &count) == 0 ? count : 0;
}

bool weft_vfio_reset(const struct weft_vfio *vfio, struct weft_message *error) {
    /* Linux would wait a minute for a function that is gone, so look first. */
    if (!enable_master(vfio, error))
        return false;
    return patient_ioctl(vfio->device, VFIO_DEVICE_RESET, NULL) == 0 || fail_call(error, "reset the card");
}

static bool fail_to_pin(const struct weft_host_memory *memory, struct weft_message *error) {
    if (errno != ENOMEM)
        return fail_call(error, "map host memory");
    uint64_t limit = weft_lock_limit();
    if (limit == UINT64_MAX)
        return weft_fail(error,
                         "the host has no %zu KB more of memory to pin; free some, or lower WEFT_WINDOW_MB",
                         memory->bytes >> 10);
    return weft_fail(error, "cannot pin %zu KB more of host memory under a lock limit of %" PRIu64 " KB; %s",
                     memory->bytes >> 10, limit >> 10, weft_setup_remedy().text);
}

bool weft_vfio_map(struct weft_vfio *vfio, struct weft_host_memory *memory, struct weft_message *error) {
    if (!weft_mappings_add(&vfio->mappings, memory, error))
        return false;
    madvise(memory->pointer, memory->bytes, MADV_WIPEONFORK);
    madvise(memory->pointer, memory->bytes, MADV_HUGEPAGE);
    for (size_t offset = 0; offset < memory->bytes; offset += WEFT_PAGE_BYTES)
        ((volatile char *)memory->pointer)[offset] = 0;

    struct vfio_iommu_type1_dma_map map = {.argsz = sizeof map,
                                           .flags = VFIO_DMA_MAP_FLAG_READ | VFIO_DMA_MAP_FLAG_WRITE,
                                           .vaddr = (uintptr_t)memory->pointer,
                                           .iova = memory->bus_address,
                                           .size = memory->bytes};
    if (ioctl(vfio->container, VFIO_IOMMU_MAP_DMA, &map) == 0)
        return true;
    fail_to_pin(memory, error);
    weft_mappings_remove(&vfio->mappings, memory);
    return false;
}

void weft_vfio_unmap(struct weft_vfio *vfio, const struct weft_host_memory *memory) {
    struct vfio_iommu_type1_dma_unmap unmap = {
        .argsz = sizeof unmap, .iova = memory->bus_address, .size = memory->bytes};
    if (vfio->bar)
        ioctl(vfio->container, VFIO_IOMMU_UNMAP_DMA, &unmap);
    weft_mappings_remove(&vfio->mappings, memory);
}
