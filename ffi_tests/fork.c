// A forked child can use a new cache, even if the parent's threads were waiting for a lock.
#include "../tests/support/held_lock.h"
#include "support/graph.h"

static void add_local_node(void * graph)
{
  CHECK_OK(rdc_graph_cache_add_participant(graph, GID(HELD_PARTICIPANT), STR("/"), NULL));
  CHECK_OK(rdc_graph_cache_update(graph, GID(HELD_PARTICIPANT), &NODE_UPDATE(RDC_ADD, "a")));
}

enum {WAITER_COUNT = 2, CHILD_COUNT = 40, CHILD_THREAD_COUNT = 3, CHILD_ROUND_COUNT = 5};

// Repeatedly blocks several threads on the lock of a new graph. Returns whether every update
// applied.
static bool contend_on_new_graph(int child_index)
{
  // Varies the address of each child's lock, and thus its bucket in any table of waiters.
  for (int block = 0; block < 8 * child_index; ++block) {
    void * volatile padding = malloc(1000);
    REQUIRE(padding != NULL);
  }
  static rdc_graph_cache_t child_cache;
  CHECK_OK(rdc_graph_cache_init(&child_cache));
  add_local_node(&child_cache);
  for (int round = 0; round < CHILD_ROUND_COUNT; ++round) {
    held_lock_t held_lock;
    worker_t workers[CHILD_THREAD_COUNT];
    hold_lock(&held_lock, &child_cache);
    for (int i = 0; i < CHILD_THREAD_COUNT; ++i) {
      start_blocked_worker(&workers[i], add_local_node, &child_cache);
    }
    release_lock(&held_lock);
    for (int i = 0; i < CHILD_THREAD_COUNT; ++i) {
      join_worker(&workers[i]);
    }
  }
  return count_nodes(&child_cache) == 1 + CHILD_ROUND_COUNT * CHILD_THREAD_COUNT;
}

// Detects a lock that stores its waiters in a process-wide table: each child would inherit entries
// that point into the stacks of threads that no longer exist.
TEST(a_child_forked_while_threads_wait_for_the_lock_can_use_a_new_cache)
{
  held_lock_t held_lock;
  worker_t waiters[WAITER_COUNT];
  pid_t children[CHILD_COUNT];
  add_local_node(cache);
  hold_lock(&held_lock, cache);
  for (int i = 0; i < WAITER_COUNT; ++i) {
    start_blocked_worker(&waiters[i], add_local_node, cache);
  }
  for (int i = 0; i < CHILD_COUNT; ++i) {
    if ((children[i] = start_child()) == 0) {
      _exit(!contend_on_new_graph(i));
    }
  }
  release_lock(&held_lock);
  for (int i = 0; i < WAITER_COUNT; ++i) {
    join_worker(&waiters[i]);
  }
  for (int i = 0; i < CHILD_COUNT; ++i) {
    CHECK_EQ(join_child(children[i]), 0);
  }
}
