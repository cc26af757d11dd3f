/* Counts requests in a wrapper around each function. CMakeLists.txt names each one to the linker. */
#include "tests/runtime/shortage.h"

#include <errno.h>
#include <pthread.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>

static atomic_long countdown;

void shortage_at(long request) {
    countdown = request;
}

bool shortage_end(void) {
    return atomic_exchange(&countdown, 0) <= 0;
}

static bool fails(void) {
    if (atomic_fetch_sub(&countdown, 1) != 1)
        return false;
    errno = ENOMEM;
    return true;
}

#define WRAPPER(name, type, parameters, arguments, failure)                                                  \
    type __real_##name parameters;                                                                           \
    type __wrap_##name parameters {                                                                          \
        return fails() ? failure : __real_##name arguments;                                                  \
    }

/* std::__throw_bad_alloc, for the two forms of operator new that the simulator uses. */
void _ZSt17__throw_bad_allocv(void);
#define BAD_ALLOC (_ZSt17__throw_bad_allocv(), NULL)

WRAPPER(malloc, void *, (size_t bytes), (bytes), NULL)
WRAPPER(calloc, void *, (size_t count, size_t bytes), (count, bytes), NULL)
WRAPPER(realloc, void *, (void *old, size_t bytes), (old, bytes), NULL)
WRAPPER(strdup, char *, (const char *text), (text), NULL)
WRAPPER(_Znwm, void *, (size_t bytes), (bytes), BAD_ALLOC)
WRAPPER(_ZnwmSt11align_val_t, void *, (size_t bytes, size_t alignment), (bytes, alignment), BAD_ALLOC)
WRAPPER(mmap, void *, (void *place, size_t bytes, int access, int flags, int file, off_t offset),
        (place, bytes, access, flags, file, offset), MAP_FAILED)
WRAPPER(fdopen, FILE *, (int file, const char *mode), (file, mode), NULL)
WRAPPER(pipe2, int, (int ends[2], int flags), (ends, flags), -1)
WRAPPER(memfd_create, int, (const char *name, unsigned flags), (name, flags), -1)
WRAPPER(mkostemp, int, (char *pattern, int flags), (pattern, flags), -1)
WRAPPER(mkdtemp, char *, (char *pattern), (pattern), NULL)
WRAPPER(pthread_create, int,
        (pthread_t * id, const pthread_attr_t *how, void *(*main)(void *), void *argument),
        (id, how, main, argument), EAGAIN)
WRAPPER(posix_spawn, int,
        (pid_t * id, const char *path, const posix_spawn_file_actions_t *actions,
         const posix_spawnattr_t *how, char *const *words, char *const *environment),
        (id, path, actions, how, words, environment), EAGAIN)

int __wrap_asprintf(char **text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = fails() ? -1 : vasprintf(text, format, arguments);
    va_end(arguments);
    return length;
}
