/* xmlTextWriter escapes markup, but passes on characters that no XML may hold, so those are replaced here. */
#include "base/xml_writer.h"

#include "base/utf8.h"

#include <libxml/xmlwriter.h>
#include <stdlib.h>
#include <string.h>

static int append(void *out, const char *data, int bytes) {
    weft_put_raw(out, data, bytes);
    return bytes;
}

static void check(struct weft_xml *xml, int result) {
    xml->out->failed |= result < 0;
}

struct weft_xml weft_xml_begin(struct weft_writer *out) {
    xmlOutputBuffer *buffer = xmlOutputBufferCreateIO(append, NULL, out, NULL);
    struct weft_xml xml = {buffer ? xmlNewTextWriter(buffer) : NULL, out};
    if (buffer && !xml.writer)
        xmlOutputBufferClose(buffer);
    check(&xml, xmlTextWriterSetIndent(xml.writer, true));
    check(&xml, xmlTextWriterSetIndentString(xml.writer, BAD_CAST "  "));
    check(&xml, xmlTextWriterStartDocument(xml.writer, NULL, "UTF-8", NULL));
    return xml;
}

void weft_xml_end(struct weft_xml *xml) {
    check(xml, xmlTextWriterEndDocument(xml->writer));
    xmlFreeTextWriter(xml->writer);
    xml->writer = NULL;
}

void weft_xml_open(struct weft_xml *xml, const char *element) {
    check(xml, xmlTextWriterStartElement(xml->writer, BAD_CAST element));
}

void weft_xml_close(struct weft_xml *xml) {
    check(xml, xmlTextWriterEndElement(xml->writer));
}

static bool is_xml_character(const char *text) {
    bool is_noncharacter = !strncmp(text, "\xef\xbf", 2) && (unsigned char)text[2] >= 0xbe;
    return !is_noncharacter && ((unsigned char)*text >= ' ' || strchr("\t\n\r", *text));
}

/* Works in place. */
static const xmlChar *repair(char *text) {
    char *out = text;
    for (const char *in = text; *in;) {
        size_t length = weft_utf8_length(in);
        if (length && is_xml_character(in))
            out = (char *)memmove(out, in, length) + length;
        else
            *out++ = '?';
        in += length ? length : 1;
    }
    *out = '\0';
    return BAD_CAST text;
}

void weft_xml_attribute(struct weft_xml *xml, const char *name, const char *format, ...) {
    struct weft_writer value = {0};
    va_list arguments;
    va_start(arguments, format);
    weft_vprint(&value, format, arguments);
    va_end(arguments);
    check(xml, value.failed
                   ? -1
                   : xmlTextWriterWriteAttribute(xml->writer, BAD_CAST name, repair((char *)value.data)));
    free(value.data);
}

void weft_xml_text(struct weft_xml *xml, const char *text) {
    char *copy = strdup(text);
    check(xml, copy ? xmlTextWriterWriteString(xml->writer, repair(copy)) : -1);
    free(copy);
}
