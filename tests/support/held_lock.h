// Holds the read lock of a graph, by blocking inside a callback that runs under it. For C and C++.
#ifndef SUPPORT__HELD_LOCK_H_
#define SUPPORT__HELD_LOCK_H_

#include "host.h"
#include "rmw_dds_common_rs.h"

// The graph must have the participant whose GID has this last byte and is otherwise zero.
enum {HELD_PARTICIPANT = 1};

typedef struct held_lock_s
{
  const rdc_graph_cache_t * cache;
  worker_t worker;
  bool is_held;
  bool is_released;
} held_lock_t;

static inline rmw_ret_t wait_for_release(void * state, const rdc_announcement_t * announcement)
{
  (void)announcement;
  held_lock_t * held_lock = (held_lock_t *)state;
  ATOMIC_STORE(held_lock->is_held, true);
  // No timeout here: the thread that waits for this one reports a hang.
  while (!ATOMIC_LOAD(held_lock->is_released)) {
    usleep(1000);
  }
  return RMW_RET_OK;
}

static inline void run_lock_holder(void * state)
{
  rmw_gid_t participant;
  memset(&participant, 0, sizeof(participant));
  participant.data[RMW_GID_STORAGE_SIZE - 1] = HELD_PARTICIPANT;
  const rdc_graph_cache_t * cache = ((held_lock_t *)state)->cache;
  REQUIRE(
    rdc_graph_cache_get_announcement(cache, &participant, wait_for_release, state) == RMW_RET_OK);
}

static inline void hold_lock(held_lock_t * held_lock, const rdc_graph_cache_t * cache)
{
  memset(held_lock, 0, sizeof(*held_lock));
  held_lock->cache = cache;
  start_worker(&held_lock->worker, run_lock_holder, held_lock, 0);
  WAIT_UNTIL(ATOMIC_LOAD(held_lock->is_held));
}

static inline void release_lock(held_lock_t * held_lock)
{
  ATOMIC_STORE(held_lock->is_released, true);
  REQUIRE(!join_worker(&held_lock->worker));
}

#endif  // SUPPORT__HELD_LOCK_H_
