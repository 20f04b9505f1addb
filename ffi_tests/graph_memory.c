// A long name is not copied for each endpoint that refers to it.
#include <malloc.h>

#include "support/graph.h"

enum {ENDPOINT_COUNT = 200, MAX_GROWTH_BYTES = 1 << 20};

static char long_name[1 << 16];
static size_t heap_size_at_allocation;

static size_t get_heap_size(void)
{
  return mallinfo2().uordblks + mallinfo2().hblkhd;
}

static void * measure_heap_and_fail(size_t size, void * state)
{
  (void)size, (void)state;
  heap_size_at_allocation = get_heap_size();
  return NULL;
}

TEST(a_watch_and_endpoint_info_share_long_names)
{
  memset(long_name, 'n', sizeof(long_name) - 1);
  add_participant(1);
  apply_update(1, NODE_UPDATE(RDC_ADD, long_name));
  for (int id = 1; id <= ENDPOINT_COUNT; ++id) {
    add_endpoint(WRITER, id, 1, long_name);
    apply_update(1, UPDATE(RDC_ADD, PUBLISHER, long_name, id, 0));
  }

  size_t max_heap_size = get_heap_size() + MAX_GROWTH_BYTES;
  CHECK_OK(rdc_watch_init(&outputs.watch, cache));
  CHECK(get_heap_size() < max_heap_size);

  // The result is allocated after the query has collected all of its rows.
  rcutils_allocator_t measuring_allocator = rcutils_get_default_allocator();
  measuring_allocator.allocate = measure_heap_and_fail;
  max_heap_size = get_heap_size() + MAX_GROWTH_BYTES;
  CHECK_FAILS(
    RMW_RET_BAD_ALLOC, "", rdc_graph_cache_get_endpoints_info(
      cache, WRITER, STR(long_name), &rdc_filter_raw()->types, &measuring_allocator,
      &outputs.infos));
  CHECK(heap_size_at_allocation < max_heap_size);
}
