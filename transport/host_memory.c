/* Reserves host memory, and keeps a device's table of it. */
#include "transport/host_memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

bool weft_memory_reserve(struct weft_host_memory *memory, struct weft_message *error) {
    memory->pointer =
        mmap(NULL, memory->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory->pointer != MAP_FAILED)
        return true;
    memory->pointer = NULL;
    return weft_fail(error, "cannot reserve %zu bytes of host memory: %s", memory->bytes, strerror(errno));
}

void weft_memory_release(struct weft_host_memory *memory) {
    if (memory->pointer)
        munmap(memory->pointer, memory->bytes);
    *memory = (struct weft_host_memory){0};
}

bool weft_mappings_add(struct weft_mappings *mappings, struct weft_host_memory *memory,
                       struct weft_message *error) {
    uint64_t index = 0;
    while (index < WEFT_MOST_MAPPINGS && mappings->entries[index].pointer)
        index++;
    if (index == WEFT_MOST_MAPPINGS)
        return weft_fail(error, "a device holds at most %d mappings of host memory", WEFT_MOST_MAPPINGS);
    if (!weft_memory_reserve(memory, error))
        return false;
    memory->bus_address = (index + 1) << 32;
    mappings->entries[index] = *memory;
    return true;
}

void weft_mappings_remove(struct weft_mappings *mappings, const struct weft_host_memory *memory) {
    weft_memory_release(&mappings->entries[(memory->bus_address >> 32) - 1]);
}

void weft_mappings_clear(struct weft_mappings *mappings) {
    for (size_t index = 0; index < WEFT_MOST_MAPPINGS; index++)
        weft_memory_release(&mappings->entries[index]);
}
