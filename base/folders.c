/* Makes the folders above a path, and removes a folder's whole tree. */
#include "base/folders.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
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
