/* Joins and quotes build options. */
#include "cli/toolchain/build_options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put_word(FILE *stream, const char *word, size_t length) {
    fputc('"', stream);
    for (size_t i = 0; i < length; i++) {
        if (word[i] == '"' || word[i] == '\\')
            fputc('\\', stream);
        fputc(word[i], stream);
    }
    fputs("\" ", stream);
}

char *build_options_join(char *const *words, size_t count, const char *source_path) {
    char *options = NULL;
    size_t length;
    FILE *stream = open_memstream(&options, &length);
    if (!stream)
        return NULL;
    const char *slash = strrchr(source_path, '/');
    if (slash) {
        fputs("-I ", stream);
        put_word(stream, source_path, slash - source_path + 1);
    }
    for (size_t i = 0; i < count; i++)
        put_word(stream, words[i], strlen(words[i]));
    int failed = ferror(stream);
    if (fclose(stream) != 0 || failed) {
        free(options);
        return NULL;
    }
    return options;
}
