/* Preloaded, it makes every file system one whose flock fails with the errno in FLOCK_ERRNO. */
#include <errno.h>
#include <stdlib.h>

int flock(int descriptor, int operation) {
  errno = atoi(getenv("FLOCK_ERRNO"));
  return -1;
}
