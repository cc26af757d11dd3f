/* Numbers the slots of a chain of images, and reads their register maps and banks. */
#include "runtime/compute_units.h"

#include "runtime/core/programs/slot_code.h"

struct weft_compute_unit weft_compute_unit_at(const struct weft_device_image *first, uint32_t index) {
    for (; first && index >= first->slot_count; first = first->next)
        index -= first->slot_count;
    return (struct weft_compute_unit){first, index};
}

struct weft_compute_units weft_compute_units_of(cl_kernel kernel) {
    struct weft_compute_units units = {0};
    if (!kernel->code->slots)
        return units;
    struct weft_slot_place place = weft_slot_code_place(kernel->code, kernel->info);
    uint32_t earlier = 0;
    for (const struct weft_device_image *image = kernel->code->slots; image != place.image;
         image = image->next)
        earlier += image->slot_count;
    for (uint32_t slot = 0; slot < place.image->slot_count; slot++) {
        if (place.image->slots[slot].kernel != place.index || (kernel->slots && !(kernel->slots >> slot & 1)))
            continue;
        units.indices[units.count] = earlier + slot;
        units.base_addresses[units.count++] = (size_t)(earlier + slot) * WEFT_COMPUTE_UNIT_BYTES;
    }
    return units;
}

uint32_t weft_compute_unit_offset(struct weft_compute_unit unit, uint32_t argument) {
    uint32_t index = unit.image->slots[unit.slot].kernel;
    const struct weft_slot_kernel *kernel = &unit.image->kernels[index];
    const struct weft_argument *declared = &unit.image->binary->kernels[index].arguments[argument];
    for (uint32_t i = 0; i < kernel->register_count; i++)
        if (kernel->registers[i].source == WEFT_VALUE_PARAMETER &&
            kernel->registers[i].operand == declared->word)
            return kernel->registers[i].offset;
    return 0;
}

uint32_t weft_compute_unit_bank(struct weft_compute_unit unit, uint32_t argument) {
    (void)unit, (void)argument;
    return 0;
}

static uint32_t ask_first_unit(cl_kernel kernel, uint32_t argument,
                               uint32_t (*ask)(struct weft_compute_unit, uint32_t)) {
    struct weft_compute_units units = weft_compute_units_of(kernel);
    if (!units.count || argument >= kernel->info->argument_count)
        return 0;
    return ask(weft_compute_unit_at(kernel->code->slots, units.indices[0]), argument);
}

uint32_t weft_compute_units_offset(cl_kernel kernel, uint32_t argument) {
    return ask_first_unit(kernel, argument, weft_compute_unit_offset);
}

uint32_t weft_compute_units_bank(cl_kernel kernel, uint32_t argument) {
    return ask_first_unit(kernel, argument, weft_compute_unit_bank);
}
