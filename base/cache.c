/* The compile cache. An entry appears by rename, so processes need no lock to use it. Entries are spread over
   a few folders, each with its share of the size limit, so that a store looks at only a part of them. */
#include "base/cache.h"

#include "base/array.h"
#include "base/files.h"
#include "base/folders.h"
#include "base/settings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".XXXXXX"

enum {
    FOLDERS = 16,
    NAME_LENGTH = 2 * sizeof(struct weft_digest),
};

static uint64_t folder_limit(void) {
    return (weft_setting_number(WEFT_SETTING_CACHE_MB) << 20) / FOLDERS;
}

static bool entry_path(struct weft_digest key, char path[PATH_MAX]) {
    const char *base = weft_setting_text(WEFT_SETTING_CACHE_DIR), *below = "";
    if (!base) {
        base = getenv("XDG_CACHE_HOME");
        below = "/weft";
        if (!base || base[0] != '/') {
            base = getenv("HOME");
            below = "/.cache/weft";
        }
    }
    if (!base || !*base || !folder_limit())
        return false;
    char name[NAME_LENGTH + 1];
    for (size_t i = 0; i < sizeof key.bytes; i++)
        snprintf(name + 2 * i, 3, "%02x", key.bytes[i]);
    return snprintf(path, PATH_MAX, "%s%s/programs/%c/%s", base, below, name[0], name) < PATH_MAX;
}

/* An entry may hold native code, so no other user's is run. */
static bool is_trusted(int descriptor) {
    struct stat status;
    return !fstat(descriptor, &status) && (status.st_uid == geteuid() || !status.st_uid) &&
           (uint64_t)status.st_size <= folder_limit();
}

/* An entry is the data and its key, sealed. This leaves only the data. */
static bool unwrap(struct weft_writer *entry, struct weft_digest key) {
    struct weft_reader contents = weft_unseal(entry->data, entry->bytes);
    if (contents.failed || contents.left < sizeof key)
        return false;
    entry->bytes = contents.left - sizeof key;
    bool is_own = !memcmp(entry->data + entry->bytes, &key, sizeof key);
    entry->data[entry->bytes] = 0;
    return is_own;
}

bool weft_cache_load(struct weft_digest key, struct weft_writer *out) {
    char path[PATH_MAX];
    int descriptor = entry_path(key, path) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return false;
    bool found = is_trusted(descriptor) && weft_read_descriptor(descriptor, WEFT_MOST_FILE_MB, out) &&
                 unwrap(out, key);
    if (found)
        futimens(descriptor, NULL);
    close(descriptor);
    return found;
}

struct resident {
    char name[NAME_LENGTH + sizeof DRAFT_SUFFIX];
    struct timespec used;
    uint64_t bytes;
};

/* Takes the drafts that a killed process left too, and none of the user's own files. */
static bool describe_resident(DIR *folder, const char *name, struct resident *resident) {
    struct stat status;
    if (strspn(name, "0123456789abcdef") != NAME_LENGTH || strlen(name) >= sizeof resident->name ||
        fstatat(dirfd(folder), name, &status, AT_SYMLINK_NOFOLLOW) || !S_ISREG(status.st_mode))
        return false;
    /* Some file systems count the blocks only later. */
    *resident =
        (struct resident){.used = status.st_mtim, .bytes = MAX(status.st_blocks * 512, status.st_size)};
    memcpy(resident->name, name, strlen(name));
    return true;
}

static int latest_first(const void *a, const void *b) {
    struct timespec first = ((const struct resident *)a)->used, second = ((const struct resident *)b)->used;
    if (first.tv_sec != second.tv_sec)
        return first.tv_sec < second.tv_sec ? 1 : -1;
    return (int)(second.tv_nsec - first.tv_nsec);
}

/* Keeps the entries that were used last, as far as they leave `wanted` bytes free. */
static void evict(DIR *folder, uint64_t wanted) {
    WEFT_VECTOR(struct resident) residents = {0};
    struct resident resident;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (describe_resident(folder, entry->d_name, &resident) && WEFT_RESERVE(residents, 1))
            *WEFT_APPEND(residents) = resident;
    if (residents.count)
        qsort(residents.items, residents.count, sizeof resident, latest_first);
    uint64_t limit = folder_limit();
    WEFT_EACH (next, residents) {
        wanted += next->bytes;
        if (wanted > limit)
            unlinkat(dirfd(folder), next->name, 0);
    }
    free(residents.items);
}

static void make_room(char *path, size_t bytes) {
    weft_make_private_parents(path);
    char *slash = strrchr(path, '/');
    *slash = 0;
    DIR *folder = opendir(path);
    *slash = '/';
    if (!folder)
        return;
    evict(folder, bytes);
    closedir(folder);
}

/* Unlike weft_write_file, this follows no link that another user left here, makes a file that nobody else
   can write, and gives its draft a name that `evict` knows. */
static bool write_entry(const char *path, const struct weft_writer *entry) {
    char draft[PATH_MAX + sizeof DRAFT_SUFFIX];
    snprintf(draft, sizeof draft, "%s" DRAFT_SUFFIX, path);
    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool written = weft_write_all(descriptor, entry->data, entry->bytes);
    bool stored = !close(descriptor) && written && !rename(draft, path);
    if (!stored)
        unlink(draft);
    return stored;
}

uint64_t weft_cache_least_mb(size_t bytes) {
    return howmany((bytes + 2 * sizeof(struct weft_digest)) * FOLDERS, 1 << 20);
}

bool weft_cache_store(struct weft_digest key, const void *data, size_t bytes) {
    char path[PATH_MAX];
    if (weft_cache_least_mb(bytes) > weft_setting_number(WEFT_SETTING_CACHE_MB) || !entry_path(key, path))
        return false;
    struct weft_writer entry = {0};
    weft_put_raw(&entry, data, bytes);
    weft_put_raw(&entry, &key, sizeof key);
    weft_seal(&entry);
    if (!entry.failed)
        make_room(path, entry.bytes);
    bool stored = !entry.failed && write_entry(path, &entry);
    free(entry.data);
    return stored;
}

/* Each key has a byte of one empty file, so no lock is ever left to clean up. */
int weft_cache_lock(struct weft_digest key) {
    char path[PATH_MAX];
    errno = ENOENT;
    if (!entry_path(key, path))
        return -1;
    memcpy(strrchr(path, '/'), "/lock", sizeof "/lock");
    weft_make_private_parents(path);
    uint32_t position = 0;
    memcpy(&position, key.bytes, sizeof position);
    struct flock byte = {.l_type = F_WRLCK, .l_start = position, .l_len = 1};
    int descriptor = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0 || !fcntl(descriptor, F_OFD_SETLK, &byte))
        return descriptor;
    int cause = errno;
    close(descriptor);
    errno = cause;
    return -1;
}
