/* What a caller asks of the linker. */
#ifndef WEFT_LINKER_REQUEST_H
#define WEFT_LINKER_REQUEST_H

#include <stdbool.h>
#include <stddef.h>

/* Stands in for a kernel.xml. Each argument is NAME:TYPE or NAME:TYPE@OFFSET. */
struct weft_link_kernel {
    const char *name;
    const char *protocol; /* may be NULL */
    const char **arguments;
    size_t argument_count;
    bool is_core;      /* its arguments come from its buses */
    const char **maps; /* for a core: lines of a port map, and paths of files of them */
    size_t map_count;
};

/* A simulator's list of files and options. */
struct weft_link_list {
    const char *path;
    bool is_relative; /* its paths start at its own folder */
};

struct weft_link_request {
    /* Paths of descriptions, archives, components, packaging scripts, sources, cores, data files and .cfg
       files. Or one image, which is linked again from the sources that it holds. */
    const char **inputs;
    size_t input_count;
    const char **configurations; /* paths of v++ configurations, whatever their names end in */
    size_t configuration_count;
    const char **includes; /* folders */
    size_t include_count;
    const char **defines; /* NAME or NAME=VALUE */
    size_t define_count;
    const char **parameters; /* NAME=VALUE or KERNEL.NAME=VALUE */
    size_t parameter_count;
    struct weft_link_list *lists; /* link_read_inputs adds what they hold to a copy of the request */
    size_t list_count;
    const char **settings; /* lines as in a .cfg file: nk=... and stream_connect=... */
    size_t setting_count;
    const char **script_arguments; /* for each packaging script */
    size_t script_argument_count;
    const struct weft_link_kernel *kernels;
    size_t kernel_count;
    const char *card_folder; /* if not NULL, gets the sources for a card's build */
    bool lints, only_lints;  /* with the second, there is no image */
    bool covers;             /* the model counts coverage */
    bool quick;              /* compile sooner, and simulate more slowly */
    bool traced;             /* the one input is an image, and its new model has waves */
};

#endif
