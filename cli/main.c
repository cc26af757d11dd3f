/* The `weft` program: guards the standard streams, and runs a subcommand. */
#include "base/settings.h"
#include "cli/commands.h"
#include "cli/support/usage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The next file to be opened would take a closed stream's number, and get its messages. What stands in is
   open the wrong way round, so that using it still fails, and is closed again for `weft exec`'s program. */
static void reserve_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

static void require_output_written(void) {
    if (fflush(stdout) != 0)
        _exit(command_fail("cannot write the output: %s", strerror(errno)));
    if (ferror(stdout))
        _exit(command_fail("cannot write all of the output"));
}

int main(int argc, char **argv) {
    reserve_closed_streams();
    atexit(require_output_written);
    if (argc < 2) {
        usage_print_overview(stderr, commands);
        return EXIT_USAGE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("weft " WEFT_VERSION);
        return EXIT_SUCCESS;
    }
    const struct command *command = is_help_option(argv[1]) ? &help_command : commands_find(argv[1]);
    char problem[256];
    if (command != &help_command && !weft_settings_check(problem, sizeof problem))
        return command_fail("%s", problem);
    return command->run(argc - 1, argv + 1);
}
