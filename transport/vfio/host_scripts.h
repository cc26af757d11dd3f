/* Names the scripts of board/host in a remedy, by the path that they have beside this copy of Weft. */
#ifndef WEFT_VFIO_HOST_SCRIPTS_H
#define WEFT_VFIO_HOST_SCRIPTS_H

#include "base/message.h"

/* A shell command, such as "sudo /usr/share/weft/board/host/weft-bind". Leaves errno alone. */
struct weft_message weft_host_script(const char *name);

/* What to do about missing permissions or a low lock limit. */
struct weft_message weft_setup_remedy(void);

#endif
