/* Attaches a program's runtime to the page that `weft exec` shares with it. */
#include "base/supervisor.h"

#include "base/settings.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/shm.h>

static struct weft_supervisor_page *page;

/* The variable may have outlived its `weft exec`, and the id be another program's by now. */
static void map_page(void) {
    const char *text = weft_setting_text(WEFT_SETTING_SUPERVISOR);
    int id = text ? (int)strtol(text, NULL, 10) : -1;
    struct shmid_ds status;
    if (!text || shmctl(id, IPC_STAT, &status) != 0 || status.shm_segsz != sizeof *page ||
        !(status.shm_perm.mode & SHM_DEST))
        return;
    void *attached = shmat(id, NULL, 0);
    page = (intptr_t)attached == -1 ? NULL : attached;
}

bool weft_is_supervised(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_page);
    return page;
}

void weft_supervisor_count_fault(void) {
    if (weft_is_supervised())
        page->faults++;
    else if (weft_setting_text(WEFT_SETTING_SUPERVISOR))
        fputs("weft: this process cannot reach `weft exec`, whose exit status will not show the fault\n",
              stderr);
}

unsigned weft_supervisor_interrupts(void) {
    return weft_is_supervised() ? page->interrupts : 0;
}

bool weft_supervisor_interrupted(unsigned seen) {
    struct sigaction action;
    return weft_supervisor_interrupts() != seen && sigaction(SIGINT, NULL, &action) == 0 &&
           action.sa_handler != SIG_IGN;
}
