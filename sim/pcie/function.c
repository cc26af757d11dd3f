/* The endpoint's registers, its two DMA paths and its interrupt, with the faults of faults.def. */
#include "sim/pcie/function.h"

#include "sim/shape_model.h"

#include "transport/vfio/pci.h"

#define UNMAPPED_BIT (UINT64_C(1) << 38)

enum {
    SLICE_CYCLES = 128, /* the guest waits this long for an access, at most */
    WORD = sizeof(uint32_t),
};

static bool is_removed(const struct weft_pcie_function *function) {
    return function->struck && function->fault == WEFT_INJECT_REMOVAL;
}

static bool is_master(const struct weft_pcie_function *function) {
    return function->config.bytes[PCI_COMMAND] & PCI_COMMAND_MASTER;
}

static uint8_t *fail_access(struct weft_pcie_function *function, uint32_t error) {
    function->errors |= error;
    return NULL;
}

static uint8_t *resolve_host(void *context, uint64_t address, bool write) {
    struct weft_pcie_function *function = context;
    if (!is_master(function))
        return fail_access(function, WEFT_ERROR_MASTER_OFF);
    if (function->fault == (write ? WEFT_INJECT_BAD_WRITES : WEFT_INJECT_BAD_READS))
        address ^= UNMAPPED_BIT;
    uint8_t *line = weft_bridge_translate(&function->bridge, address, write);
    if (line)
        return line;
    return write ? function->nowhere : fail_access(function, WEFT_ERROR_UNSUPPORTED);
}

static uint8_t *resolve_memory(void *context, uint64_t address, bool write) {
    struct weft_pcie_function *function = context;
    uint8_t *line = NULL;
    if (function->memory.bytes)
        line = weft_memory_at(&function->memory, address);
    else if (function->window)
        line = resolve_host(function, function->window + address, write);
    else
        fail_access(function, WEFT_ERROR_WINDOW_CLOSED);
    if (line && function->fault == WEFT_INJECT_STUCK_BIT &&
        WEFT_STUCK_ADDRESS - address < WEFT_LIMIT_LINE_BYTES)
        line[WEFT_STUCK_ADDRESS - address] |= 1 << WEFT_STUCK_BIT;
    return line;
}

static void observe(const struct weft_machine *machine, void *context) {
    struct weft_pcie_function *function = context;
    function->msi_pending |= *machine->pins.irq && !function->irq_was_high;
    function->irq_was_high = *machine->pins.irq;
}

static void send_msi(struct weft_pcie_function *function) {
    const struct weft_config_space *config = &function->config;
    if (!function->msi_pending || !is_master(function) ||
        !(config->bytes[WEFT_CONFIG_MSI + PCI_MSI_FLAGS] & PCI_MSI_FLAGS_ENABLE))
        return;
    function->msi_pending = false;
    if (function->fault != WEFT_INJECT_LOST_INTERRUPT)
        weft_bridge_interrupt(&function->bridge,
                              weft_config_read(config, WEFT_CONFIG_MSI + PCI_MSI_ADDRESS_LO, 4),
                              weft_config_read(config, WEFT_CONFIG_MSI + PCI_MSI_DATA_64, 2));
}

bool weft_function_run(struct weft_pcie_function *function) {
    if (function->struck)
        return false;
    if (function->machine->settling)
        weft_clock_run(SLICE_CYCLES);
    send_msi(function);
    function->struck =
        (function->fault == WEFT_INJECT_REMOVAL || function->fault == WEFT_INJECT_STOPPED_CLOCK) &&
        *function->machine->pins.running &&
        weft_machine_read(function->machine, WEFT_REG_BUSY_ENGINES) >> WEFT_ENGINE_UNIT;
    return function->machine->settling;
}

static void reset_config(struct weft_pcie_function *function) {
    weft_config_reset(&function->config, function->fault == WEFT_INJECT_SLOW_CLOCK
                                             ? WEFT_PCI_DEVICE << 16 | WEFT_PCI_VENDOR
                                             : WEFT_PCI_EMULATED_SUBSYSTEM);
}

void weft_function_reset(struct weft_pcie_function *function) {
    reset_config(function);
    weft_machine_reset(function->machine);
    function->window = function->errors = 0;
    function->irq_was_high = function->msi_pending = false;
    function->struck &= function->fault == WEFT_INJECT_STOPPED_CLOCK;
}

uint32_t weft_function_read_config(struct weft_pcie_function *function, uint32_t offset, uint32_t length) {
    return is_removed(function) ? UINT32_MAX >> 8 * (WORD - length)
                                : weft_config_read(&function->config, offset, length);
}

void weft_function_write_config(struct weft_pcie_function *function, uint32_t offset, uint32_t length,
                                uint32_t value) {
    if (offset == WEFT_INJECT_CONFIG_OFFSET) {
        function->fault = (uint8_t)value < WEFT_INJECT_COUNT ? (uint8_t)value : WEFT_INJECT_NONE;
        function->struck = false;
    } else if (weft_config_asks_reset(offset, length, value)) {
        weft_function_reset(function);
    } else if (!is_removed(function)) {
        weft_config_write(&function->config, offset, length, value);
    }
}

static uint32_t read_card_register(const struct weft_pcie_function *function, uint32_t offset) {
    uint32_t control = weft_config_read(&function->config, WEFT_CONFIG_EXPRESS + PCI_EXP_DEVCTL, 2);
    switch (offset) {
    case WEFT_CARD_MAGIC:
        return WEFT_ENDPOINT_MAGIC;
    case WEFT_CARD_MEMORY:
        return function->memory.bytes ? WEFT_MEMORY_OWN : WEFT_MEMORY_WINDOW;
    case WEFT_CARD_WINDOW_LO:
        return function->window;
    case WEFT_CARD_WINDOW_HI:
        return function->window >> 32;
    case WEFT_CARD_ERRORS:
        return function->errors;
    case WEFT_CARD_PAYLOAD_BYTES:
        return 128 << ((control & PCI_EXP_DEVCTL_PAYLOAD) >> 5);
    case WEFT_CARD_READ_BYTES:
        return 128 << ((control & PCI_EXP_DEVCTL_READRQ) >> 12);
    default:
        return 0;
    }
}

static void write_card_register(struct weft_pcie_function *function, uint32_t offset, uint32_t value) {
    if (offset == WEFT_CARD_WINDOW_LO)
        function->window = function->window >> 32 << 32 | (value & -WEFT_PAGE_BYTES);
    else if (offset == WEFT_CARD_WINDOW_HI)
        function->window = (uint64_t)value << 32 | (uint32_t)function->window;
    else if (offset == WEFT_CARD_ERRORS)
        function->errors &= ~value;
}

static bool device_answers(struct weft_pcie_function *function) {
    if (function->struck || function->machine->error_message)
        function->errors |= WEFT_ERROR_DEVICE_SILENT;
    return !function->struck && !function->machine->error_message;
}

static uint32_t read_word(struct weft_pcie_function *function, uint32_t offset) {
    if (is_removed(function))
        return UINT32_MAX;
    if (offset >= WEFT_REG_END)
        return read_card_register(function, offset);
    if (!device_answers(function))
        return UINT32_MAX;
    uint32_t value = weft_machine_read(function->machine, offset);
    if (function->fault == WEFT_INJECT_WRONG_PROTOCOL && offset == WEFT_REG_PROTOCOL)
        return value + 1;
    if (function->fault == WEFT_INJECT_FROZEN_COUNTER && offset == WEFT_REG_CYCLE_LO)
        return 0;
    if (function->fault == WEFT_INJECT_STUCK_REGISTER && offset == WEFT_REG_SCRATCH)
        return value & ~(1U << WEFT_STUCK_BIT);
    return value;
}

static void write_word(struct weft_pcie_function *function, uint32_t offset, uint32_t value) {
    if (offset >= WEFT_REG_END) {
        write_card_register(function, offset, value);
        return;
    }
    if (offset >= WEFT_REG_FIFO && function->fault == WEFT_INJECT_MASTER_OFF)
        function->config.bytes[PCI_COMMAND] &= ~PCI_COMMAND_MASTER;
    if (device_answers(function) && (offset < WEFT_REG_FIFO || function->fault != WEFT_INJECT_LOST_COMMANDS))
        weft_machine_write(function->machine, offset, value);
}

uint64_t weft_function_read_bar(struct weft_pcie_function *function, uint64_t address, uint32_t length) {
    uint32_t offset = address % WEFT_PCI_BAR_BYTES & -WORD;
    uint64_t value = read_word(function, offset);
    if (length > WORD)
        value |= (uint64_t)read_word(function, offset + WORD) << 32;
    return value >> address % WORD * 8;
}

void weft_function_write_bar(struct weft_pcie_function *function, uint64_t address, uint32_t length,
                             uint64_t value) {
    if (length % WORD || address % WORD) {
        function->errors |= WEFT_ERROR_BAD_ACCESS;
        return;
    }
    for (uint32_t at = 0; at < length; at += WORD)
        write_word(function, (address + at) % WEFT_PCI_BAR_BYTES, value >> 8 * at);
}

bool weft_function_create(struct weft_pcie_function *function, bool own_memory,
                          enum weft_injected_fault fault, struct weft_message *error) {
    struct weft_machine_options options = weft_machine_default_options();
    if (!weft_shape_apply(&options, NULL, error))
        return false;
    if (!own_memory)
        options.memory_timing = options.host_timing;
    options.resolve_memory = resolve_memory;
    options.resolve_host = resolve_host;
    options.context = function;
    *function = (struct weft_pcie_function){.fault = fault, .machine = weft_machine_create(&options)};
    if (!function->machine)
        return weft_fail(error, "out of host memory for the simulator");
    function->machine->observer = observe;
    function->machine->observer_context = function;
    reset_config(function);
    if (!own_memory || weft_machine_reserve_memory(function->machine, &function->memory, error))
        return true;
    weft_machine_destroy(function->machine);
    return false;
}

void weft_function_destroy(struct weft_pcie_function *function) {
    for (size_t index = 0; index < WEFT_RAM_REGIONS; index++)
        weft_bridge_map(&function->bridge, index, 0, 0, -1, 0);
    weft_memory_release(&function->memory);
    weft_machine_destroy(function->machine);
}
