/* Writes indented XML through libxml2. It is in weft_text, and so stays out of libweft.so. */
#ifndef WEFT_XML_WRITER_H
#define WEFT_XML_WRITER_H

#include "base/bytes.h"

struct weft_xml {
    struct _xmlTextWriter *writer;
    struct weft_writer *out;
};

/* Appends a document in UTF-8 to `out`, which is whole after weft_xml_end. Any failure fails `out`. */
struct weft_xml weft_xml_begin(struct weft_writer *out);
void weft_xml_end(struct weft_xml *xml);

void weft_xml_open(struct weft_xml *xml, const char *element);
void weft_xml_close(struct weft_xml *xml);
/* These take any bytes. What XML cannot hold, a control character or broken UTF-8, becomes a '?'. */
__attribute__((format(printf, 3, 4))) void weft_xml_attribute(struct weft_xml *xml, const char *name,
                                                              const char *format, ...);
void weft_xml_text(struct weft_xml *xml, const char *text);

#endif
