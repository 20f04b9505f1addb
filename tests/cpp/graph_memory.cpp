// The allocation and deallocation of a GraphCache's graph.

#include <malloc.h>

#include <atomic>
#include <cstdlib>
#include <mutex>
#include <thread>

#include "fixture.hpp"
#include "rmw_dds_common_rs.h"

class GraphMemory : public GraphFixture
{
public:
  static long get_heap_size() {return mallinfo2().uordblks + mallinfo2().hblkhd;}

  /// Stock's inline set_on_change_callback(nullptr), which acts on the last two members.
  static void run_stock_null_setter(GraphCache & target)
  {
    auto * mutex = reinterpret_cast<std::mutex *>(&target + 1) - 1;
    const std::lock_guard<std::mutex> lock(*mutex);
    reinterpret_cast<std::function<void()> *>(mutex)[-1] = nullptr;
  }
};

TEST_F(GraphMemory, QueryOnAnUnmodifiedCacheLeavesNothingAllocated)
{
  // Disables malloc's thread cache in the child, whose blocks mallinfo2 counts as allocated.
  setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 1);
  const auto run_child_query = [] {
      const long heap_size = get_heap_size();
      std::_Exit(GraphCache().get_number_of_nodes() != 0 || get_heap_size() > heap_size);
    };
  EXPECT_EXIT(run_child_query(), testing::ExitedWithCode(0), "");
  unsetenv("GLIBC_TUNABLES");
}

TEST_F(GraphMemory, GraphIsFreedWhenStocksSetterWithNullIsTheLastCall)
{
  for (const bool is_inside_query : {false, true}) {
    const long heap_size = get_heap_size();
    {
      GraphCache local_cache;
      for (uint32_t id = 0; id < 2500; ++id) {
        add_endpoint(local_cache, kWriter, make_gid(id), std::to_string(id), "Type", peer);
      }
      if (is_inside_query) {
        const auto demangle_name = [&](const std::string & name) {
            run_stock_null_setter(local_cache);
            return name;
          };
        EXPECT_EQ(get_topics(local_cache, demangle_name).size(), 2500u);
      } else {
        run_stock_null_setter(local_cache);
      }
    }
    // malloc's thread cache holds some freed blocks.
    EXPECT_LT(get_heap_size() - heap_size, 100'000) << is_inside_query;
  }
}

TEST_F(GraphMemory, GraphIsKeptWhenStocksNullSetterRacesWithQueries)
{
  announce_nodes(other_peer, {make_node("departed", {11})});
  cache.remove_participant(other_peer);
  cache.add_node(local_participant, "local", "/");
  add_local_endpoint(kWriter, 10, "chatter", "local");
  std::atomic<bool> is_done{false};
  std::thread query_thread([&] {
      for (; !is_done; std::this_thread::yield()) {
        EXPECT_EQ(get_endpoint_owners(cache, kWriter, "chatter"), Strings{"10 local"});
      }
    });
  for (int round = 0; round < 100; ++round) {
    run_stock_null_setter(cache);
    cache.add_participant(peer, "/");
#if SINCE_JAZZY
    run_stock_null_setter(cache);
    EXPECT_EQ(context.add_node_graph("added", "/"), RMW_RET_OK);
    EXPECT_EQ(cache.get_number_of_nodes(), round + 2u);
#endif
  }
  is_done = true;
  query_thread.join();

  run_stock_null_setter(cache);
  cache.set_on_change_callback([this] {++change_count;});
  EXPECT_EQ(count_changes([&] {add_topic_endpoint(kWriter, 11, "other", other_peer);}), 1u);
  EXPECT_EQ(get_endpoint_owners(cache, kWriter, "other"), Strings{"11 departed"});
}

TEST_F(GraphMemory, SharedHandleOutlivesItsCacheAndItsWatchIsClosed)
{
  rdc_graph_cache_t shared_cache{};
  rdc_watch_t watch{};
  {
    GraphCache local_cache;
    local_cache.add_participant(peer, "/");
    local_cache.add_node(peer, "shared", "/");
    ASSERT_EQ(
      rdc_graph_cache_init_from_node(&shared_cache, rdc_str("shared"), rdc_str("/")), RMW_RET_OK);
    ASSERT_EQ(rdc_watch_init(&watch, &shared_cache), RMW_RET_OK);
  }
  const rmw_time_t timeout{};
  rdc_event_t event;
  rmw_ret_t result;
  while ((result = rdc_watch_take(&watch, &timeout, &event)) == RMW_RET_OK) {}
  EXPECT_TRUE(is_failure(RMW_RET_ERROR, result));
  size_t node_count = 0;
  EXPECT_EQ(rdc_graph_cache_count_nodes(&shared_cache, &node_count), RMW_RET_OK);
  EXPECT_EQ(rdc_watch_fini(&watch), RMW_RET_OK);
  EXPECT_EQ(rdc_graph_cache_fini(&shared_cache), RMW_RET_OK);
}
