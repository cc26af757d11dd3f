/* The stand-in for `v++`: its three steps, as calls of `weft hls` and `weft link`, and a copy. */
#include "cli/support/files.h"
#include "cli/vitis/tools.h"
#include "cli/vitis/vpp_options.h"
#include "formats/device_image.h"

#include <err.h>
#include <sys/mman.h>

static void note_ignored(const struct vpp_request *request) {
    struct weft_writer names = {0};
    WEFT_EACH (name, request->ignored)
        weft_print(&names, "%s%s", names.bytes ? ", " : "", *name);
    if (names.bytes)
        warnx("note: ignored, as they mean nothing to Weft: %s", need_text(&names));
    free(names.data);
}

static _Noreturn void run_weft_on_inputs(const char *command, const struct vpp_request *request,
                                         word_list words) {
    *APPEND(words) = "-o";
    *APPEND(words) = request->output;
    *APPEND(words) = "--";
    WEFT_EACH (input, request->inputs)
        *APPEND(words) = *input;
    stand_in_run_weft(command, words);
}

static _Noreturn void compile(const struct vpp_request *request) {
    word_list words = request->compiler_options;
    WEFT_EACH (setting, request->kernel_flags) {
        const char *flags = strchr(*setting, '=') + 1;
        /* A configuration may wrap all of them in quotes or braces. */
        if (stand_in_matches("\"*\" {*}", flags))
            flags = stand_in_format("%.*s", (int)strlen(flags) - 2, flags + 1);
        if (!request->kernel || stand_in_matches(stand_in_format("all.* %s.*", request->kernel), *setting))
            vpp_add_words(&words, flags);
    }
    if (request->kernel) {
        *APPEND(words) = "--kernel";
        *APPEND(words) = request->kernel;
    }
    run_weft_on_inputs("hls", request, words);
}

/* The settings reach the linker as a file in memory, which goes away with it. */
static _Noreturn void link_image(const struct vpp_request *request) {
    int file = memfd_create("v++ settings", 0);
    bool written = file >= 0;
    WEFT_EACH (line, request->link_lines)
        written = written && dprintf(file, "%s\n", *line) >= 0;
    if (!written)
        exit(command_fail("cannot hand the settings to the linker: %m"));
    word_list words = {0};
    *APPEND(words) = "--config";
    *APPEND(words) = stand_in_format("/proc/self/fd/%d", file);
    if (request->is_quick)
        *APPEND(words) = "--quick";
    run_weft_on_inputs("link", request, words);
}

/* An image is whole once it is linked. */
static int package(const struct vpp_request *request) {
    const char *input = request->inputs.items[0];
    if (request->inputs.count > 1)
        return command_fail("-p takes one image, and has no place for %s", request->inputs.items[1]);
    struct weft_writer image = {0};
    bool copied = file_read(input, WEFT_MOST_FILE_MB, &image) &&
                  (weft_is_device_image(image.data, image.bytes) ||
                   !command_fail("%s is not an image that Weft linked; delete it, and build again", input)) &&
                  file_may_replace(request->output, weft_is_device_image, "an image") &&
                  file_write(request->output, image.data, image.bytes);
    free(image.data);
    return copied ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* A kernel's archive is the same for every target, so only the link asks. */
static void check_target(const struct vpp_request *request) {
    const char *target = request->target ? request->target : "hw";
    if (!stand_in_matches("hw hw_emu sw_emu", target))
        exit(command_fail("the target is \"%s\", but must be hw_emu, sw_emu or hw", target));
    if (request->step == VPP_LINK && strcmp(target, "hw") == 0)
        exit(command_fail(
            "the target hw%s asks for a bitstream for one of AMD's platforms, which only Vitis makes.\n"
            "To simulate, use -t hw_emu; most Makefiles take TARGET=hw_emu.\n"
            "For one of Weft's cards, link that image again by\n"
            "    weft link --card FOLDER -o FOLDER/card.xclbin IMAGE.xclbin\n"
            "and build the card with that folder as its region, as docs/cards.md shows.",
            request->target ? "" : ", which is the default,"));
    if (request->step == VPP_LINK && strcmp(target, "sw_emu") == 0)
        warnx("note: sw_emu runs the kernels' RTL, as hw_emu does");
}

static const char *default_output(const struct vpp_request *request) {
    if (request->step != VPP_COMPILE)
        return "a.xclbin";
    return request->work_folder && request->kernel
               ? stand_in_format("%s/%s.xo", request->work_folder, request->kernel)
               : "a.xo";
}

int vpp_run(int argc, char **argv) {
    struct vpp_request request = vpp_read_options(argc, argv);
    if (!request.step || !request.inputs.count)
        exit(command_fail("give one of -c, -l and -p, and the files for it"));
    check_target(&request);
    request.output = request.output ? request.output : default_output(&request);
    if (request.step == VPP_COMPILE && !stand_in_matches("*.xo", request.output))
        exit(command_fail("-c writes an .xo archive, and so cannot write %s", request.output));
    note_ignored(&request);
    stand_in_make_room(request.output);
    if (request.step == VPP_COMPILE)
        compile(&request);
    if (request.step == VPP_LINK)
        link_image(&request);
    exit(package(&request));
}
