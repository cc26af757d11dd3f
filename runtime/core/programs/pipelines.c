/* A simulated device takes any pipelines, and a card only those in its bitstream. */
#include "runtime/core/programs/pipelines.h"

#include "base/settings.h"
#include "runtime/core/programs/names.h"

#include <stdio.h>
#include <stdlib.h>

static bool asks_for_pipelines(const char *options) {
    for (struct weft_name word; options && weft_next_name(&options, " \t\r\n\v\f\"'", &word);)
        if (weft_name_is(word, "-weft-hls"))
            return true;
    return false;
}

bool weft_pipelines_are_wanted(const char *options) {
    return asks_for_pipelines(options) || asks_for_pipelines(weft_setting_text(WEFT_SETTING_BUILD_OPTIONS)) ||
           weft_setting_number(WEFT_SETTING_HLS);
}

const char *weft_pipelines_refusal(const struct weft_code *code, const char *options) {
    if (!weft_code_is_executable(code) || code->slots || !weft_pipelines_are_wanted(options))
        return NULL;
    return "pipelines are asked for, but this program binary was built for the SIMT units; "
           "make it again with `weft compile -weft-hls`, or give the source";
}

bool weft_pipelines_load(const struct weft_code *code, cl_device_id device, char **log) {
    struct weft_message error;
    if (!code->slots || weft_driver_load_image(device->hardware->driver, code->slots, &error))
        return true;
    free(*log);
    if (asprintf(log,
                 "error: cannot load this program's pipelines: %s\n"
                 "note: to put them on a card, build its bitstream from these sources:\n"
                 "    weft hls SOURCE.cl -o hls BUILD-OPTION...\n"
                 "    weft link --quick -o hls.image --card FOLDER hls/kernel.xml hls/*.sv\n",
                 error.text) < 0)
        *log = NULL;
    return false;
}
