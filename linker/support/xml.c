/* A thin layer on libxml2. */
#include "linker/support/xml.h"

#include "base/text.h"

#include <libxml/parser.h>

enum {
    MOST_USER_FILE_MB = 16
};

struct attempt {
    const xmlDoc *document; /* NULL if it failed */
    const xmlError *error;
};

static void release_parser(void *parser) {
    xmlFreeParserCtxt(parser);
}

static void release_document(void *document) {
    xmlFreeDoc(document);
}

static void keep_quiet(void *context, const char *format, ...) {
    (void)context, (void)format;
}

/* With no `encoding`, the text's declaration holds. */
static struct attempt parse(struct linker *linker, const char *text, const char *encoding, int options) {
    xmlInitParser();
    xmlSetGenericErrorFunc(NULL, keep_quiet);
    xmlParserCtxt *parser = link_defer(linker, xmlNewParserCtxt(), release_parser);
    options |=
        XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | (encoding ? XML_PARSE_IGNORE_ENC : 0);
    xmlDoc *document = xmlCtxtReadMemory(parser, text, (int)strlen(text), NULL, encoding, options);
    return (struct attempt){document ? link_defer(linker, document, release_document) : NULL,
                            xmlCtxtGetLastError(parser)};
}

static const xmlNode *root_of(struct linker *linker, struct attempt attempt, const char *shown) {
    const xmlNode *root = attempt.document ? xmlDocGetRootElement(attempt.document) : NULL;
    if (root)
        return root;
    const char *cause =
        attempt.error && attempt.error->message ? attempt.error->message : "the file is empty";
    link_fail(linker, "%s:%d: this is not well-formed XML: %.*s", shown,
              attempt.error ? attempt.error->line : 1, (int)strcspn(cause, "\n"), cause);
}

const xmlNode *link_xml_read(struct linker *linker, const char *path, const char *shown) {
    return root_of(linker, parse(linker, link_text(linker, link_read(linker, path)), NULL, XML_PARSE_HUGE),
                   shown);
}

const xmlNode *link_xml_read_user_file(struct linker *linker, const char *path, const char *shown) {
    link_require_file(linker, path, MOST_USER_FILE_MB);
    const struct weft_writer *contents = link_read(linker, path);
    const char *text = link_decode(linker, contents, path), *start = text + strspn(text, " \t\n");
    /* Scripts that write these files often leave a blank line before the declaration. */
    if (link_starts_with(start, "<?xml"))
        text = start;
    /* An editor that changes a file's encoding leaves the declaration as it was. */
    static const char *const encodings[] = {NULL, "UTF-8", "ISO-8859-1"};
    struct attempt attempt = {0};
    size_t first = weft_shows_encoding(contents->data, contents->bytes) ? 1 : 0;
    for (size_t i = first; !attempt.document && i < WEFT_COUNT(encodings); i++)
        attempt = parse(linker, text, encodings[i], 0);
    if (attempt.document && attempt.document->intSubset && attempt.document->intSubset->entities)
        link_fail(linker, "%s declares entities, which are not expanded; write their text in place", shown);
    return root_of(linker, attempt, shown);
}

bool link_xml_is(const xmlNode *node, const char *name) {
    return node->type == XML_ELEMENT_NODE && !strcmp((const char *)node->name, name);
}

link_nodes link_xml_find(struct linker *linker, const xmlNode *node, const char *name) {
    link_nodes found = {0};
    for (const xmlNode *next = node; next;) {
        if (link_xml_is(next, name)) {
            *LINK_APPEND(linker, found) = next;
        } else if (next->type == XML_ELEMENT_NODE && next->children) {
            next = next->children;
            continue;
        }
        while (next != node && !next->next)
            next = next->parent;
        next = next == node ? NULL : next->next;
    }
    return found;
}

static const char *text_of(const xmlNode *first) {
    return first && first->type == XML_TEXT_NODE ? (const char *)first->content : "";
}

const char *link_xml_attribute(const xmlNode *node, const char *name) {
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (!strcmp((const char *)attribute->name, name) && *text_of(attribute->children))
            return text_of(attribute->children);
    return NULL;
}

const char *link_xml_content(const xmlNode *node) {
    return text_of(node->children);
}
