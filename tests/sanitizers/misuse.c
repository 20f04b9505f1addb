// Faults that are detected only if the Rust library is instrumented.
//
// Usage: misuse race     the library writes one output from two unsynchronized threads
//        misuse freed    the library writes an output that was freed
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "rmw_dds_common_rs.h"
#include "support/require.h"

static void * write_comparison(void * output)
{
  static const rmw_gid_t gid;
  // Repeated, because ThreadSanitizer may miss two simultaneous accesses.
  for (int iteration = 0; iteration < 100; ++iteration) {
    REQUIRE(rdc_gid_compare(&gid, &gid, output) == RMW_RET_OK);
    usleep(1000);
  }
  return NULL;
}

int main(int argc, char ** argv)
{
  REQUIRE(argc == 2);
  // Volatile, or the compiler would reject the use after free.
  int * volatile output = malloc(sizeof(int));
  if (strcmp(argv[1], "freed") == 0) {
    free(output);
    write_comparison(output);
    return 0;
  }
  pthread_t thread;
  REQUIRE(pthread_create(&thread, NULL, write_comparison, output) == 0);
  write_comparison(output);
  REQUIRE(pthread_join(thread, NULL) == 0);
  free(output);
}
