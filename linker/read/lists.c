/* A list holds words, which may be in quotes and have variables, and the comments of C and of a shell. */
#include "linker/read/lists.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#define LIST_EXTENSION ".f"
/* These choose a language's version, a time scale, or how a simulator builds and reports. */
#define NEEDLESS_OPTIONS                                                                                     \
    "-sv -sverilog +v2k -93 -v93 -2002 -2008 -v200x -full64 -64 -64bit -quiet -mfcu -timescale=* +acc* "     \
    "-debug_access* +systemverilogext+* +verilog2001ext+* +1800-*ext+* +1364-*ext+* +librescan +liborder "   \
    "-W* --cc --exe --build --assert --timing --no-timing --trace --trace-fst --trace-structs -O?"
#define NEEDLESS_WITH_VALUE "-timescale --timescale --default-language --language --Mdir -j"

enum {
    MOST_LIST_MB = 16,
    MOST_DEPTH = 32,
    MOST_LISTS = 10000,
};

struct expansion {
    struct linker *linker;
    struct link_extras *extras;
    link_strings inputs, includes, defines, parameters;
    size_t lists;
};

struct list {
    const char *path, *next;
    const char *folder;  /* where its relative paths start */
    const char *library; /* of the VHDL that follows */
    unsigned line, depth;
};

static _Noreturn void refuse(struct linker *linker, const struct list *list, const char *problem) {
    link_fail(linker, "%s%s", list->path ? link_format(linker, "%s:%u: ", list->path, list->line) : "",
              problem);
}

static void skip_space(struct list *list) {
    for (const char *end; *list->next;) {
        const char *next = list->next, *close = link_starts_with(next, "/*") ? strstr(next + 2, "*/") : NULL;
        if (close)
            end = close + 2;
        else if (*next == '#' || link_starts_with(next, "//"))
            end = strchrnul(next, '\n');
        else if (isspace((unsigned char)*next) || link_starts_with(next, "\\\n"))
            end = next + 1;
        else
            return;
        for (; list->next < end; list->next++)
            list->line += *list->next == '\n';
    }
}

/* $NAME, ${NAME} or $(NAME). Returns false if the sign starts none of them. */
static bool put_variable(struct linker *linker, struct list *list, struct weft_writer *word) {
    bool has_brackets = list->next[1] == '{' || list->next[1] == '(';
    const char *start = list->next + 1 + has_brackets, *end = start;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (end == start || (has_brackets && *end != '}' && *end != ')'))
        return false;
    const char *name = link_format(linker, "%.*s", (int)(end - start), start), *value = getenv(name);
    if (!value)
        refuse(linker, list, link_format(linker, "the variable %.100s is not set", name));
    weft_print(word, "%s", value);
    list->next = end + has_brackets;
    return true;
}

/* NULL at the end. Quotes right after an equals sign stay, since they make a Verilog string. */
static const char *next_word(struct linker *linker, struct list *list) {
    skip_space(list);
    if (!*list->next)
        return NULL;
    struct weft_writer *word = link_buffer(linker);
    const char *start = list->next;
    bool is_quoted = false, keeps_quotes = false;
    while (*list->next && *list->next != '\n' && (is_quoted || !isspace((unsigned char)*list->next))) {
        const char *next = list->next;
        if (*next == '$' && put_variable(linker, list, word))
            continue;
        if (link_starts_with(next, "\\\n"))
            break;
        bool is_escaped = *next == '\\' && (next[1] == '"' || next[1] == ' ' || next[1] == '\'');
        if (*next == '"' && (is_quoted = !is_quoted))
            keeps_quotes = next > start && next[-1] == '=';
        if (*next != '"' || keeps_quotes)
            weft_put_raw(word, next + is_escaped, 1);
        list->next += 1 + is_escaped;
    }
    if (is_quoted)
        refuse(linker, list, "a quote is not closed");
    return link_text(linker, word);
}

static const char *value_of(struct linker *linker, struct list *list, const char *option) {
    const char *value = next_word(linker, list);
    if (!value)
        refuse(linker, list, link_format(linker, "%s needs a value", option));
    return value;
}

static const char *path_from(struct linker *linker, const struct list *list, const char *word) {
    const char *path = link_with_slashes(linker, word);
    return *path == '/' ? path : link_format(linker, "%s%s", list->folder, path);
}

/* The parts of +OPTION+A+B. A plus within quotes is no separator. */
static void add_parts(struct linker *linker, const struct list *paths_from, const char *word,
                      link_strings *strings) {
    for (const char *start = strchr(word + 1, '+') + 1, *end; *start; start = end + (*end != '\0')) {
        bool is_quoted = false;
        for (end = start; *end && (is_quoted || *end != '+'); end++)
            is_quoted ^= *end == '"';
        const char *part = link_format(linker, "%.*s", (int)(end - start), start);
        if (*part)
            *LINK_APPEND(linker, *strings) = paths_from ? path_from(linker, paths_from, part) : part;
    }
}

static bool is_one_of(struct linker *linker, const char *word, const char *patterns) {
    link_strings all = link_split(linker, patterns, " ");
    WEFT_EACH(pattern, all)
        if (!fnmatch(*pattern, word, 0))
            return true;
    return false;
}

static void take_plus_option(struct expansion *expansion, const struct list *list, const char *word) {
    struct linker *linker = expansion->linker;
    if (link_starts_with(word, "+incdir+"))
        add_parts(linker, list, word, &expansion->includes);
    else if (link_starts_with(word, "+define+"))
        add_parts(linker, NULL, word, &expansion->defines);
    else if (link_starts_with(word, "+libext+"))
        add_parts(linker, NULL, word, &expansion->extras->library_extensions);
    else if (!is_one_of(linker, word, NEEDLESS_OPTIONS))
        refuse(linker, list,
               link_format(linker, "%.100s is no option of a link; give a plusarg to `weft exec`", word));
}

static void add_flags(struct expansion *expansion, const struct list *list, const char *text,
                      link_strings *flags) {
    struct linker *linker = expansion->linker;
    link_strings words = link_split(linker, text, " ");
    WEFT_EACH(word, words) {
        if (link_starts_with(*word, "-I"))
            *LINK_APPEND(linker, expansion->includes) = path_from(linker, list, *word + 2);
        else if (**word)
            *LINK_APPEND(linker, *flags) = *word;
    }
}

/* The value of an option such as -I, which may follow it at once; NULL if the word is another option. */
static const char *joined_value(struct linker *linker, struct list *list, const char *word,
                                const char *letters, const char *names) {
    if (link_is_among(link_name_of(word), names, strncmp) ||
        (word[1] && strchr(letters, word[1]) && !word[2]))
        return value_of(linker, list, word);
    return word[1] && strchr(letters, word[1]) ? word + 2 : NULL;
}

static void take_dash_option(struct expansion *expansion, struct list *list, const char *word) {
    struct linker *linker = expansion->linker;
    struct link_extras *extras = expansion->extras;
    const char *value = NULL;
    if ((value = joined_value(linker, list, word, "I", "-incdir -i --include")))
        *LINK_APPEND(linker, expansion->includes) = path_from(linker, list, value);
    else if ((value = joined_value(linker, list, word, "D", "-define -d --define")))
        *LINK_APPEND(linker, expansion->defines) = value;
    else if ((value = link_starts_with(word, "-pvalue+")
                          ? word + strlen("-pvalue+")
                          : joined_value(linker, list, word, strchr(word, '=') ? "Gg" : "G", "-generic_top")))
        *LINK_APPEND(linker, expansion->parameters) = value;
    else if ((value = joined_value(linker, list, word, "", "-y")))
        *LINK_APPEND(linker, extras->library_folders) = path_from(linker, list, value);
    else if ((value = joined_value(linker, list, word, "", "-v")))
        *LINK_APPEND(linker, extras->library_files) = path_from(linker, list, value);
    else if ((value = joined_value(linker, list, word, "", "-work --work -makelib")) ||
             !strcmp(word, "-endlib"))
        list->library = value ? basename(value) : NULL;
    else if ((value = joined_value(linker, list, word, "", "-top --top --top-module")))
        extras->top = value;
    else if ((value = joined_value(linker, list, word, "", "-CFLAGS -LDFLAGS")))
        add_flags(expansion, list, value, word[1] == 'C' ? &extras->compiler_flags : &extras->linker_flags);
    else if (!joined_value(linker, list, word, "", NEEDLESS_WITH_VALUE) &&
             !is_one_of(linker, word, NEEDLESS_OPTIONS))
        refuse(linker, list,
               link_format(linker, "%.100s is not among the options that a file list may have", word));
}

/* NOLINTNEXTLINE(misc-no-recursion): up to MOST_DEPTH */
static void read_list(struct expansion *expansion, struct weft_link_list given, const struct list *parent) {
    struct linker *linker = expansion->linker;
    if (parent->depth == MOST_DEPTH || expansion->lists++ == MOST_LISTS)
        refuse(linker, parent, "file lists are nested too deep; does one name itself?");
    struct list list = {
        .path = given.path,
        .next = link_decode(linker, link_read_at_most(linker, given.path, MOST_LIST_MB), given.path),
        .folder = given.is_relative ? link_folder_of(linker, given.path) : "",
        .library = parent->library,
        .line = 1,
        .depth = parent->depth + 1};
    for (const char *word; (word = next_word(linker, &list));) {
        if (link_is_among(link_name_of(word), "-f -F -file", strncmp)) {
            const char *path = path_from(linker, &list, value_of(linker, &list, word));
            read_list(expansion, (struct weft_link_list){path, word[1] == 'F'}, &list);
        } else if (link_has_extension(word, LIST_EXTENSION) && *word != '+') {
            read_list(expansion, (struct weft_link_list){path_from(linker, &list, word), given.is_relative},
                      &list);
        } else if (*word == '+') {
            take_plus_option(expansion, &list, word);
        } else if (*word == '-') {
            take_dash_option(expansion, &list, word);
        } else if (*word) {
            const char *path = *LINK_APPEND(linker, expansion->inputs) = path_from(linker, &list, word);
            if (list.library)
                link_insert(linker, &expansion->extras->vhdl_libraries, link_name_of(path), list.library);
        }
    }
}

/* The command line's come last, so that they win; but its folders are searched first. */
static void add_all(struct linker *linker, link_strings *strings, const char **items, size_t count) {
    for (size_t i = 0; i < count; i++)
        *LINK_APPEND(linker, *strings) = items[i];
}

void link_expand_lists(struct linker *linker, struct link_extras *extras) {
    struct weft_link_request *request = link_allocate(linker, sizeof *request);
    *request = *linker->request;
    struct expansion expansion = {.linker = linker, .extras = extras};
    const struct list command_line = {.folder = ""};
    add_all(linker, &expansion.includes, request->includes, request->include_count);
    for (size_t i = 0; i < request->list_count; i++)
        read_list(&expansion, request->lists[i], &command_line);
    for (size_t i = 0; i < request->input_count; i++) {
        const char *word = request->inputs[i];
        if (*word == '+' && !link_has_extension(word, ".xml .xo") &&
            (strchr(word + 1, '+') || !strchr(word, '.')))
            take_plus_option(&expansion, &command_line, word);
        else if (link_has_extension(word, LIST_EXTENSION))
            read_list(&expansion, (struct weft_link_list){word, true}, &command_line);
        else
            *LINK_APPEND(linker, expansion.inputs) = word;
    }
    add_all(linker, &expansion.defines, request->defines, request->define_count);
    add_all(linker, &expansion.parameters, request->parameters, request->parameter_count);
    add_all(linker, &expansion.includes, extras->library_folders.items, extras->library_folders.count);
    request->inputs = expansion.inputs.items;
    request->input_count = expansion.inputs.count;
    request->includes = expansion.includes.items;
    request->include_count = expansion.includes.count;
    request->defines = expansion.defines.items;
    request->define_count = expansion.defines.count;
    request->parameters = expansion.parameters.items;
    request->parameter_count = expansion.parameters.count;
    linker->request = request;
}
