/* A text file of the user's, which is read in a plain form, and saved with only the edits changed. */
#ifndef WEFT_CLI_DOCUMENT_H
#define WEFT_CLI_DOCUMENT_H

#include "base/bytes.h"

/* Starts zeroed. Offsets count the bytes of `text`. */
struct document {
    char *text;           /* with line feeds, plain spaces and no invisible marks */
    char *original;       /* in UTF-8, if the file is in `encoding` */
    uint32_t *origins;    /* for each offset up to the end, the one in `original` */
    const char *encoding; /* NULL unless it is UTF-16 or UTF-32 */
    struct weft_writer edited;
    size_t copied; /* of `original`, into `edited` */
};

/* These two print why, if they fail. */
bool document_read(struct document *document, const char *path);
bool document_save(struct document *document, const char *path);
void document_from_text(struct document *document, const char *text);
void document_free(struct document *document);

/* Edits come in the order of their offsets. A line feed in `text` becomes the file's own line end. */
void document_replace(struct document *document, size_t start, size_t end, const char *text);

#endif
