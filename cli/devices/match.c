/* Checks devices against requirements, and ranks those that pass. */
#include "cli/devices/match.h"

#include "base/array.h"
#include "base/size.h"
#include "cli/support/platform.h"

#include <inttypes.h>
#include <string.h>

/* The requirements that ask for at least some amount. */
static const struct {
    const char *key, *noun;
} amounts[] = {
    [REQUIRE_MEMORY] = {"global_memory_bytes", "of global memory"},
    [REQUIRE_LOCAL_MEMORY] = {"local_memory_bytes", "of local memory"},
    [REQUIRE_COMPUTE_UNITS] = {"compute_units", "compute units"},
};

static bool is_amount(const struct requirement *requirement) {
    return requirement->kind < WEFT_COUNT(amounts);
}

static bool has_extension(const json_t *device, const char *name) {
    const json_t *names = json_object_get(device, "extensions");
    for (size_t i = 0; i < json_array_size(names); i++)
        if (strcmp(json_string_value(json_array_get(names, i)), name) == 0)
            return true;
    return false;
}

static bool meets(const json_t *device, const struct requirement *requirement) {
    if (is_amount(requirement))
        return description_number(device, amounts[requirement->kind].key) >= requirement->least;
    if (requirement->kind == REQUIRE_EXTENSION)
        return has_extension(device, requirement->extension);
    return description_is_simulated(device) == (requirement->kind == REQUIRE_SIMULATOR);
}

/* NULL if it meets them all. */
static const struct requirement *first_unmet(const json_t *device, const struct requirement *requirements,
                                             size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!meets(device, &requirements[i]))
            return &requirements[i];
    return NULL;
}

static json_int_t peak_rate(const json_t *device) {
    return description_number(device, "compute_units") * description_number(device, "lanes") *
           description_number(device, "clock_mhz");
}

static bool is_better(const json_t *device, const json_t *other) {
    if (description_is_simulated(device) != description_is_simulated(other))
        return description_is_simulated(other);
    if (peak_rate(device) != peak_rate(other))
        return peak_rate(device) > peak_rate(other);
    return description_number(device, "global_memory_bytes") >
           description_number(other, "global_memory_bytes");
}

const json_t *match_best(const json_t *devices, const struct requirement *requirements, size_t count) {
    const json_t *best = NULL;
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        if (!first_unmet(device, requirements, count) && (!best || is_better(device, best)))
            best = device;
    }
    return best;
}

static void print_amount(FILE *stream, enum requirement_kind kind, int64_t amount) {
    if (kind == REQUIRE_COMPUTE_UNITS)
        fprintf(stream, "%" PRId64, amount);
    else
        fputs(weft_size_format(amount).text, stream);
}

/* Completes "no device ..." and "not one that ...". */
static void print_requirement(FILE *stream, const struct requirement *requirement) {
    if (is_amount(requirement)) {
        fputs("has ", stream);
        print_amount(stream, requirement->kind, requirement->least);
        fprintf(stream, " %s", amounts[requirement->kind].noun);
    } else if (requirement->kind == REQUIRE_EXTENSION) {
        fprintf(stream, "has the extension %s", requirement->extension);
    } else {
        fputs(requirement->kind == REQUIRE_CARD ? "is a card" : "is a simulator", stream);
    }
}

static void explain_impossible(FILE *stream, const json_t *devices, const struct requirement *requirement) {
    fputs("weft: no device ", stream);
    print_requirement(stream, requirement);
    if (is_amount(requirement)) {
        json_int_t most = 0;
        for (size_t i = 0; i < json_array_size(devices); i++) {
            json_int_t amount =
                description_number(json_array_get(devices, i), amounts[requirement->kind].key);
            most = amount > most ? amount : most;
        }
        fputs("; the most is ", stream);
        print_amount(stream, requirement->kind, most);
    }
    fputc('\n', stream);
}

void match_explain(FILE *stream, const json_t *devices, const struct requirement *requirements,
                   size_t count) {
    bool explained = false;
    for (size_t i = 0; i < count; i++) {
        if (!match_best(devices, &requirements[i], 1)) {
            explain_impossible(stream, devices, &requirements[i]);
            explained = true;
        }
    }
    if (explained)
        return;
    fputs("weft: no one device meets all the requirements\n", stream);
    for (size_t i = 0; i < json_array_size(devices); i++) {
        const json_t *device = json_array_get(devices, i);
        fprintf(stream, "  %s is not one that ", description_text(device, "device"));
        print_requirement(stream, first_unmet(device, requirements, count));
        fputc('\n', stream);
    }
}
