/* Reads a v++ command line and its configuration files, which give the same options in two forms. */
#ifndef WEFT_CLI_VPP_OPTIONS_H
#define WEFT_CLI_VPP_OPTIONS_H

#include "cli/vitis/stand_in.h"

enum vpp_step {
    VPP_COMPILE = 1,
    VPP_LINK,
    VPP_PACKAGE,
};

/* A text that was not given is NULL. */
struct vpp_request {
    enum vpp_step step;
    const char *target, *kernel, *output, *work_folder;
    word_list inputs;
    word_list compiler_options;
    word_list kernel_flags; /* each as KERNEL.kernel_flags=FLAGS; the kernel may be `all` */
    word_list link_lines;   /* as a configuration for `weft link` has them */
    word_list ignored;      /* each option's name, once */
    bool is_quick;
};

/* Exits on an option that is unknown, or that Weft would have to honour and cannot. */
struct vpp_request vpp_read_options(int argc, char **argv);

/* Adds each word of the text, which may be quoted as for a shell. */
void vpp_add_words(word_list *words, const char *text);

#endif
