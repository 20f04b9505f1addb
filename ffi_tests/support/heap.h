// An allocator that counts live blocks and injects failures.
#ifndef SUPPORT__HEAP_H_
#define SUPPORT__HEAP_H_

#include "rcutils/allocator.h"

typedef struct heap_s
{
  size_t block_count;
  size_t call_count;
  // Calls whose index is in [`failure_start`, `failure_end`) fail.
  size_t failure_start;
  size_t failure_end;
} heap_t;

extern heap_t heap;
extern const rcutils_allocator_t * const allocator;

#endif  // SUPPORT__HEAP_H_
