/* Reading XML for the length of a link. Names are matched without their namespaces. */
#ifndef WEFT_LINKER_XML_H
#define WEFT_LINKER_XML_H

#include "linker/support/workspace.h"

#include <libxml/tree.h>

typedef WEFT_VECTOR(const xmlNode *) link_nodes;

/* These return the root element, and call the file `shown` in errors. The first is for what a tool wrote,
   which may be of any depth; the second for a user's file. */
const xmlNode *link_xml_read(struct linker *linker, const char *path, const char *shown);
const xmlNode *link_xml_read_user_file(struct linker *linker, const char *path, const char *shown);
/* The elements of that name at or below `node`, but not within each other. */
link_nodes link_xml_find(struct linker *linker, const xmlNode *node, const char *name);
bool link_xml_is(const xmlNode *node, const char *name);
/* NULL if it is absent or empty. */
const char *link_xml_attribute(const xmlNode *node, const char *name);
/* All the text in an element, without the white space at its ends. */
const char *link_xml_content(struct linker *linker, const xmlNode *node);
/* That of a child, not of any deeper element; "" if there is none. */
const char *link_xml_child_text(struct linker *linker, const xmlNode *node, const char *name);

#endif
