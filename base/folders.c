/* Parents, scratch folders, and their removal. */
#include "base/folders.h"

#include "base/array.h"

#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    SCRATCH_BYTES = 16 << 20,
    OPEN_FOLDERS = 16,
    REMOVAL_TRIES = 20,
    REMOVAL_PAUSE_MICROSECONDS = 10000,
};

static void make_parents(char *path, mode_t mode) {
    for (char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, mode);
        *slash = '/';
    }
}

void weft_make_parents(char *path) {
    make_parents(path, ACCESSPERMS);
}

void weft_make_private_parents(char *path) {
    make_parents(path, S_IRWXU);
}

bool weft_make_scratch(char path[PATH_MAX], const char *prefix, const char *unwanted) {
    const char *places[] = {getenv("TMPDIR"), "/tmp", "/dev/shm", "/var/tmp"};
    for (size_t i = 0; i < WEFT_COUNT(places); i++) {
        struct statvfs disk;
        if (!places[i] || places[i][0] != '/' || strpbrk(places[i], unwanted) || statvfs(places[i], &disk) ||
            (uint64_t)disk.f_bavail * disk.f_frsize < SCRATCH_BYTES)
            continue;
        if (snprintf(path, PATH_MAX, "%s/%s-XXXXXX", places[i], prefix) < PATH_MAX && mkdtemp(path))
            return true;
    }
    return false;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    remove(path);
    return 0;
}

/* A process that was killed just now may still add a file. */
bool weft_remove_folder(const char *path) {
    for (int tries = 0; tries < REMOVAL_TRIES; tries++) {
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
        if (access(path, F_OK))
            return true;
        usleep(REMOVAL_PAUSE_MICROSECONDS);
    }
    return false;
}
