/* Finds Weft's own files, in a build tree and an installation alike. */
#ifndef WEFT_PATHS_H
#define WEFT_PATHS_H

/* What `weft link` builds an image's model from. */
#define WEFT_KIT_PATH "lib/weft/region"
/* What `weft model` builds the device's model from. */
#define WEFT_DEVICE_KIT_PATH "lib/weft/device"
#define WEFT_WATCHER_PATH "lib/libweft_watch.so"

/* Returns the absolute path of `relative`, such as "lib/libweft.so", for the caller to free; NULL if memory
   ran out. The caller must be linked into a file one folder below the root, as bin/weft and lib/libweft.so
   are. */
char *weft_own_path(const char *relative);

#endif
