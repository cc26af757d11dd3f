/* libxml2 gets a file's bytes, and finds their encoding as the XML standard says. */
#include "linker/support/xml.h"

#include <libxml/parser.h>
#include <sys/param.h>

enum {
    MOST_USER_FILE_MB = 16
};

static void release_document(void *document) {
    xmlFreeDoc(document);
}

/* The later errors only follow from the first. */
static void keep_first_error(void *first, const xmlError *error) {
    struct weft_message *message = first;
    if (*message->text || error->level != XML_ERR_FATAL || !error->message)
        return;
    bool is_encoding = error->domain == XML_FROM_I18N || error->code == XML_ERR_INVALID_CHAR ||
                       error->code == XML_ERR_INVALID_ENCODING ||
                       error->code == XML_ERR_UNSUPPORTED_ENCODING || error->code == XML_ERR_DOCUMENT_EMPTY;
    weft_fail(message, "%d: this is not well-formed XML: %.*s%s", MAX(error->line, 1),
              (int)strcspn(error->message, "\n"), error->message,
              is_encoding ? "; it must be saved in the encoding that it declares, or else in UTF-8" : "");
}

static const xmlDoc *parse(struct linker *linker, const char *data, size_t bytes, int options,
                           const char *shown) {
    struct weft_message error = {""};
    xmlSetStructuredErrorFunc(&error, (xmlStructuredErrorFunc)keep_first_error);
    xmlDoc *document = xmlReadMemory(data, (int)bytes, NULL, NULL, options | XML_PARSE_NONET);
    xmlSetStructuredErrorFunc(NULL, NULL);
    if (!document)
        link_fail(linker, "%s:%s", shown, *error.text ? error.text : "1: the file is empty");
    return link_defer(linker, document, release_document);
}

const xmlNode *link_xml_read(struct linker *linker, const char *path, const char *shown) {
    const struct weft_writer *file = link_read(linker, path);
    return xmlDocGetRootElement(parse(linker, (const char *)file->data, file->bytes, XML_PARSE_HUGE, shown));
}

const xmlNode *link_xml_read_user_file(struct linker *linker, const char *path, const char *shown) {
    const struct weft_writer *file = link_read_at_most(linker, path, MOST_USER_FILE_MB);
    const char *data = (const char *)file->data;
    /* Scripts that write these files often leave a blank line before the declaration. */
    size_t blanks = strspn(data, " \t\r\n");
    blanks = link_starts_with(data + blanks, "<?xml") ? blanks : 0;
    const xmlDoc *document = parse(linker, data + blanks, file->bytes - blanks, 0, shown);
    if (document->intSubset && document->intSubset->entities)
        link_fail(linker, "%s declares entities, which are not expanded; write their text in place", shown);
    return xmlDocGetRootElement(document);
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

const char *link_xml_attribute(const xmlNode *node, const char *name) {
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (!strcmp((const char *)attribute->name, name) && attribute->children &&
            attribute->children->content && *attribute->children->content)
            return (const char *)attribute->children->content;
    return NULL;
}

const char *link_xml_content(struct linker *linker, const xmlNode *node) {
    return link_trim(linker, link_defer(linker, xmlNodeGetContent(node), xmlFree));
}

const char *link_xml_child_text(struct linker *linker, const xmlNode *node, const char *name) {
    for (const xmlNode *child = node->children; child; child = child->next)
        if (link_xml_is(child, name))
            return link_xml_content(linker, child);
    return "";
}
