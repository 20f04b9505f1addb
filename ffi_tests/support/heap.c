#include "heap.h"

#include <stdlib.h>
#include <string.h>

#include "check.h"

// Blocks are offset from malloc's pointer, so freeing one with another allocator crashes.
#define HEADER_SIZE sizeof(max_align_t)

heap_t heap;

static void * reallocate(void * block, size_t size, void * state)
{
  CHECK(state == &heap);
  const size_t call_index = heap.call_count++;
  if (call_index >= heap.failure_start && call_index < heap.failure_end) {
    return NULL;
  }
  char * header = realloc(block ? (char *)block - HEADER_SIZE : NULL, size + HEADER_SIZE);
  CHECK(header != NULL);
  heap.block_count += block == NULL;
  return header + HEADER_SIZE;
}

static void * allocate(size_t size, void * state)
{
  return reallocate(NULL, size, state);
}

static void * zero_allocate(size_t element_count, size_t size, void * state)
{
  void * block = allocate(element_count * size, state);
  return block ? memset(block, 0, element_count * size) : NULL;
}

static void deallocate(void * block, void * state)
{
  CHECK(state == &heap);
  if (block) {
    --heap.block_count;
    free((char *)block - HEADER_SIZE);
  }
}

static const rcutils_allocator_t counting_allocator =
{allocate, deallocate, reallocate, zero_allocate, &heap};
const rcutils_allocator_t * const allocator = &counting_allocator;
