/* Both images and the linker's log travel as the three standard streams of `weft link`. */
#include "sim/region/relink.h"

#include "base/paths.h"
#include "base/process.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The linker has a deadline of its own, and its output shows whether it succeeded. */
static struct weft_device_image *await_image(struct weft_process *linker, struct weft_message *cause) {
    weft_process_wait(linker);
    struct weft_writer file = {0}, log = {0};
    const char *problem = NULL;
    struct weft_device_image *image = weft_process_read(linker, WEFT_STREAM_OUTPUT, &file)
                                          ? weft_device_image_parse(file.data, file.bytes, &problem)
                                          : NULL;
    if (!image && weft_process_read(linker, WEFT_STREAM_ERRORS, &log) && log.bytes) {
        const char *text = (const char *)log.data, *first_error = strcasestr(text, "error: ");
        text = first_error ? first_error + strlen("error: ") : text;
        weft_fail(cause, "%.*s", (int)strcspn(text, "\n"), text);
    }
    free(file.data);
    free(log.data);
    return image;
}

struct weft_device_image *weft_relink_image(const struct weft_device_image *image, bool traced,
                                            struct weft_message *error) {
    char *program = weft_own_path("bin/weft");
    const struct weft_process_options options = {
        .arguments = (const char *[]){program, "link", "-o", "/proc/self/fd/1", "/proc/self/fd/0",
                                      traced ? "--traced" : NULL, NULL},
        .input = image->file,
        .input_bytes = image->file_bytes};
    struct weft_process linker;
    bool started = program && weft_process_start(&linker, &options);
    struct weft_message cause =
        weft_compose("`weft link` gave no result: %s", strerror(started ? ENOMEM : errno));
    struct weft_device_image *result = started ? await_image(&linker, &cause) : NULL;
    if (!result)
        weft_fail(error, "the image must be linked again %s, which failed: %s",
                  traced ? "for WEFT_WAVE" : "for this version of Weft and this machine", cause.text);
    if (program)
        weft_process_close(&linker);
    free(program);
    return result;
}
