// A library that wraps one of libc's functions. If the layer took RTLD_NEXT for its own, this would
// find itself, and give 0.
#define _GNU_SOURCE
#include <dlfcn.h>

int atoi(const char *text) {
    int (*next)(const char *) = dlsym(RTLD_NEXT, "atoi");
    return next == atoi ? 0 : next(text) + 1;
}
