// Interaction with the host process: scheduling, a failed stderr, destruction, thread cancellation
// and small stacks.

#include <sched.h>

#include <atomic>
#include <memory>
#include <stdexcept>
#include <string>

#include "../../shim/caller_allocator.hpp"
#include "call_tables.hpp"
#include "support/held_lock.h"

namespace host_test
{

std::atomic<size_t> yield_count;

/// Interposes libc's function, also for the library under test.
extern "C" int sched_yield() noexcept
{
  ++yield_count;
  return 0;
}

GraphCache & cast_to_cache(void * graph)
{
  return *static_cast<GraphCache *>(graph);
}

void add_local_node(void * graph)
{
  cast_to_cache(graph).add_participant(make_gid(HELD_PARTICIPANT), "/");
  cast_to_cache(graph).add_node(make_gid(HELD_PARTICIPANT), "a", "/");
}

class Host : public PopulatedGraphFixture
{
public:
  /// Runs `action` on a new thread, and returns whether that thread was cancelled.
  static bool run_worker_thread(std::function<void()> action, size_t stack_bytes = 0)
  {
    worker_t worker;
    start_worker(
      &worker, [](void * state) {(*static_cast<std::function<void()> *>(state))();}, &action,
      stack_bytes);
    return join_worker(&worker);
  }

  void expect_usable_cache()
  {
    const size_t initial_count = count_endpoints(cache, kWriter, "after");
    EXPECT_EQ(
      count_changes([&] {add_topic_endpoint(kWriter, 100 + initial_count, "after", peer);}), 1u);
    EXPECT_EQ(count_endpoints(cache, kWriter, "after"), initial_count + 1);
  }
};

// A thread that yields runs again only when the lock holder's time slice expires.
TEST_F(Host, ThreadThatWaitsForTheLockSleepsAndDoesNotYield)
{
  held_lock_t held_lock;
  worker_t writer, reader;
  yield_count = 0;
  add_local_node(&cache);
  rdc_graph_cache_t shared_cache{};
  REQUIRE(rdc_graph_cache_init_from_node(&shared_cache, rdc_str("a"), rdc_str("/")) == RMW_RET_OK);
  hold_lock(&held_lock, &shared_cache);
  start_blocked_worker(&writer, add_local_node, &cache);
  start_worker(
    &reader, [](void * graph) {count_endpoints(cast_to_cache(graph), kWriter, "a");}, &cache, 0);
  WAIT_UNTIL(ATOMIC_LOAD(reader.has_returned) || is_blocked(ATOMIC_LOAD(reader.id)));
  release_lock(&held_lock);
  join_worker(&writer);
  join_worker(&reader);
  EXPECT_EQ(yield_count, 0u);
  EXPECT_EQ(rdc_graph_cache_fini(&shared_cache), RMW_RET_OK);
}

TEST_F(Host, WarningIsDroppedIfStderrIsFullOrClosed)
{
  const std::string name(70000, 'n');
  const auto emit_each_warning = [&](int failure_mode) {
      alarm(TIMEOUT_SECONDS);
      break_stderr(failure_mode);
      cache.add_participant(other_peer, name);
      announce_nodes(other_peer, {make_node(name)});
      announce_nodes(other_peer, {make_node("")});
      add_topic_endpoint(kWriter, 30, name, other_peer);
      get_topics(cache, [](const std::string &) -> std::string {throw std::out_of_range("short");});
      std::_Exit(!are_stderr_settings_unchanged());
    };
  for (int failure_mode = 0; failure_mode < STDERR_FAILURE_MODE_COUNT; ++failure_mode) {
    EXPECT_EXIT(emit_each_warning(failure_mode), testing::ExitedWithCode(0), "") <<
      "failure mode " << failure_mode;
  }
}

TEST_F(Host, DestructorOfACallbackCaptureMayQueryTheCache)
{
  const std::function<void(std::unique_ptr<GraphCache> &)> destructors[] = {
    [](auto & owned_cache) {owned_cache.reset();},
    [](auto & owned_cache) {owned_cache->clear_on_change_callback();},
    [](auto & owned_cache) {owned_cache->set_on_change_callback([] {});},
  };
  for (const auto & destroy_capture : destructors) {
    for (bool ends_with_mutation : {false, true}) {
      auto owned_cache = std::make_unique<GraphCache>();
      Strings observed_names;
      add_local_node(owned_cache.get());
      std::shared_ptr<GraphCache> querying_pointer(
        owned_cache.get(), [&](GraphCache * graph) {observed_names = get_node_names(*graph);});
      owned_cache->set_on_change_callback([capture = std::move(querying_pointer)] {});
      if (ends_with_mutation) {
        owned_cache->add_participant(peer, "/");
      }
      destroy_capture(owned_cache);
      EXPECT_EQ(observed_names, Strings{"a"});
    }
  }
}

std::string demangle_with_cancellation(const std::string & name)
{
  cancel_this_thread();
  return name;
}

TEST_F(Host, ThreadMayBeCancelledInsideADemangler)
{
  const Demangler closure = [](const std::string & name) {return demangle_with_cancellation(name);};
  for (const Query & query : queries) {
    if (query.demangler_count > 0) {
      Call call;
      call.topic_demangler = call.type_demangler = closure;
      EXPECT_TRUE(run_worker_thread([&] {query.run(call);})) << query.name;
      EXPECT_EQ(call.collect_strings(), run_query(query));
      expect_usable_cache();
    }
  }
  Strings topics;
  EXPECT_TRUE(run_worker_thread([&] {topics = get_topics(cache, demangle_with_cancellation);}));
  EXPECT_EQ(topics, get_topics(cache));
}

TEST_F(Host, ThreadMayBeCancelledInsideAnAllocator)
{
  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  allocator.allocate = [](size_t size, void *) {
      cancel_this_thread();
      return std::malloc(size);
    };
  for (const Query & query : queries) {
    Call call(allocator);
    EXPECT_TRUE(run_worker_thread([&] {query.run(call);})) << query.name;
    EXPECT_EQ(call.collect_strings(), run_query(query));
    expect_usable_cache();
  }
}

TEST_F(Host, ThreadMayBeCancelledInsideTheChangeCallback)
{
  cache.set_on_change_callback(cancel_this_thread);
  EXPECT_TRUE(run_worker_thread([this] {add_topic_endpoint(kWriter, 30, "new", peer);}));
  EXPECT_EQ(count_endpoints(cache, kWriter, "new"), 1u);
#if SINCE_JAZZY
  EXPECT_TRUE(run_worker_thread([this] {context.add_node_graph("local", "/");}));
#endif
  cache.set_on_change_callback([this] {++change_count;});
  expect_usable_cache();
}

#if SINCE_JAZZY
TEST_F(Host, ThreadMayBeCancelledInsideThePublishCallback)
{
  context.publish_callback = [](const rmw_publisher_t *, const void *) {
      cancel_this_thread();
      return RMW_RET_OK;
    };
  for (const auto & call : kContextCalls) {
    rmw_ret_t result = RMW_RET_ERROR;
    EXPECT_TRUE(run_worker_thread([&] {result = call.run(context, "local", "/");})) << call.name;
    EXPECT_EQ(result, RMW_RET_OK);
    expect_usable_cache();
  }
}
#endif

// Runs in a new process, because only the first call runs the dynamic linker's symbol lookup.
TEST_F(Host, QueryForAnUnknownNodeFitsIn16KiBOfStack)
{
  const auto run_child_query = [this](bool is_reader) {
      rmw_ret_t result = RMW_RET_OK;
      const auto query_unknown_node = [&] {
          result = NamesAndTypes().query_node(
            cache, is_reader, "unknown", "/", demangle_identity, demangle_identity);
        };
      run_worker_thread(query_unknown_node, 16 * 1024);
      std::_Exit(result != RMW_RET_NODE_NAME_NON_EXISTENT);
    };
  for (bool is_reader : {kWriter, kReader}) {
    EXPECT_EXIT(run_child_query(is_reader), testing::ExitedWithCode(0), "");
  }
}

// No query uses all four functions, so this tests the shim's wrapper directly.
TEST(CallerAllocator, EachFunctionReceivesTheCallersState)
{
  static std::vector<void *> states;
  static const auto record_state = [](void * state) -> void * {return states.emplace_back(state);};
  int state;
  const rcutils_allocator_t caller_allocator = {
    [](size_t, void * user_state) {return record_state(user_state);},
    [](void *, void * user_state) {record_state(user_state);},
    [](void *, size_t, void * user_state) {return record_state(user_state);},
    [](size_t, size_t, void * user_state) {return record_state(user_state);}, &state};
  rmw_dds_common::detail::CallerAllocator wrapper(&caller_allocator);
  const rcutils_allocator_t & wrapped_allocator = *wrapper.get_wrapper();
  states.clear();
  wrapped_allocator.deallocate(
    wrapped_allocator.allocate(1, wrapped_allocator.state), wrapped_allocator.state);
  wrapped_allocator.reallocate(nullptr, 1, wrapped_allocator.state);
  wrapped_allocator.zero_allocate(1, 1, wrapped_allocator.state);
  EXPECT_EQ(states, std::vector<void *>(4, &state));
}

}  // namespace host_test
