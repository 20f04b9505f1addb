#ifndef SUPPORT__REQUIRE_H_
#define SUPPORT__REQUIRE_H_

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// Aborts if the condition is false, in any build type and on any thread. For C and C++.
#define REQUIRE(...) require_true((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)

static inline void require_true(
  bool is_satisfied, const char * condition, const char * file, int line)
{
  if (!is_satisfied) {
    fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
    abort();
  }
}

#endif  // SUPPORT__REQUIRE_H_
