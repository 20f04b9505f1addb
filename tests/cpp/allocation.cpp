// Failures of the caller's allocator and of `operator new`.

#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <new>
#include <set>
#include <string>

#include "call_tables.hpp"
#include "rmw/init.h"
#include "rmw_dds_common/qos.hpp"

/// If positive, the one-based index of this thread's next `operator new` call that throws.
static thread_local int new_failure_countdown = 0;

/// Forwards to the definition that it interposes, which a memory checker may have replaced.
void * operator new(size_t size)
{
  static const auto allocate = reinterpret_cast<void * (*)(size_t)>(
    dlsym(RTLD_NEXT, sizeof(size_t) == 8 ? "_Znwm" : "_Znwj"));
  if (new_failure_countdown > 0 && --new_failure_countdown == 0) {
    throw std::bad_alloc();
  }
  return allocate(size);
}

enum class FailureMode {Once, Persistent, Throws};

/// Fails the allocation with index `failure_index`, and in Persistent mode all later ones.
class FailingAllocator
{
public:
  FailingAllocator(size_t failure_index, FailureMode mode)
  : failure_index_(failure_index), mode_(mode) {}

  ~FailingAllocator() {EXPECT_EQ(live_blocks.size(), 0u);}

  rcutils_allocator_t get_rcutils_allocator() {return {allocate, deallocate, reallocate,
    zero_allocate, this};}
  bool has_failed() const {return call_count_ > failure_index_;}
  void disable_failures() {failure_index_ = SIZE_MAX;}

  std::set<void *> live_blocks;

private:
  static void * reallocate(void * block, size_t size, void * state)
  {
    auto & self = *static_cast<FailingAllocator *>(state);
    const size_t call_index = self.call_count_++;
    if (call_index == self.failure_index_ ||
      (self.mode_ == FailureMode::Persistent && call_index > self.failure_index_)) {
      return self.mode_ == FailureMode::Throws ? throw std::bad_alloc() : nullptr;
    }
    self.live_blocks.erase(block);
    return *self.live_blocks.insert(std::realloc(block, size)).first;
  }

  static void * allocate(size_t size, void * state) {return reallocate(nullptr, size, state);}

  static void * zero_allocate(size_t element_count, size_t size, void * state)
  {
    void * block = allocate(element_count * size, state);
    return block ? std::memset(block, 0, element_count * size) : nullptr;
  }

  static void deallocate(void * block, void * state)
  {
    EXPECT_TRUE(!block || static_cast<FailingAllocator *>(state)->live_blocks.erase(block) == 1);
    std::free(block);
  }

  size_t call_count_ = 0;
  size_t failure_index_;
  FailureMode mode_;
};

class Allocation : public PopulatedGraphFixture
{
public:
  /// Returns the number of allocations that `query` makes.
  size_t fail_each_allocation(const Query & query, FailureMode mode)
  {
    const Strings expected_strings = run_query(query);
    for (size_t failure_index = 0;; ++failure_index) {
      SCOPED_TRACE(query.name + (" at allocation " + std::to_string(failure_index)));
      FailingAllocator allocator(failure_index, mode);
      Call call(allocator.get_rcutils_allocator());
      const std::string initial_bytes = call.copy_output_bytes();
      const rmw_ret_t status = query.run(call);
      if (!allocator.has_failed()) {
        EXPECT_EQ(status, RMW_RET_OK);
        EXPECT_EQ(call.collect_strings(), expected_strings);
        return failure_index;
      }
      EXPECT_TRUE(is_failure(RMW_RET_BAD_ALLOC, status));
      EXPECT_EQ(call.copy_output_bytes(), initial_bytes);
      EXPECT_EQ(allocator.live_blocks.size(), 0u);

      allocator.disable_failures();
      EXPECT_EQ(query.run(call), RMW_RET_OK);
      EXPECT_EQ(call.collect_strings(), expected_strings);
    }
  }
};

TEST_F(Allocation, FailureLeavesOutputsUnchangedSetsAMessageAndLeaksNothing)
{
  testing::internal::CaptureStderr();
  for (const Query & query : queries) {
    for (FailureMode mode : {FailureMode::Once, FailureMode::Persistent, FailureMode::Throws}) {
      EXPECT_GT(fail_each_allocation(query, mode), 4u) << query.name;
    }
  }
  // No failure may leave the graph locked.
  cache.add_participant(make_gid(99), "/");
  // rcutils writes to stderr when an error message overwrites another.
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

#if SINCE_JAZZY
// The cache has no graph yet, so the first update allocates one while it binds the Context.
TEST_F(Allocation, FailureInTheFirstContextUpdateDoesNotAffectLaterUpdates)
{
  for (int failure_index = 1;; ++failure_index) {
    Context new_context{};
    new_context.pub = &publisher;
    new_context.publish_callback = [](const rmw_publisher_t *, const void *) {return RMW_RET_OK;};
    bool has_thrown = false;
    new_failure_countdown = failure_index;
    try {
      // With no exception, the update fails because its participant is unknown.
      new_context.add_node_graph("first", "/");
    } catch (const std::bad_alloc &) {
      has_thrown = true;
    }
    new_failure_countdown = 0;
    rmw_reset_error();

    new_context.graph_cache.add_participant(new_context.gid, "/");
    EXPECT_EQ(new_context.add_node_graph("later", "/"), RMW_RET_OK) << failure_index;
    if (!has_thrown) {
      EXPECT_GT(failure_index, 1);
      break;
    }
  }
}

TEST_F(Allocation, FailureInBestAvailableLookupLeavesTheProfileUnchanged)
{
  const auto get_endpoint_infos = [this](
    const rmw_node_t *, rcutils_allocator_t * allocator, const char * topic, bool,
    rmw_topic_endpoint_info_array_t * peers) {
      return cache.get_writers_info_by_topic(topic, demangle_identity, allocator, peers);
    };
  for (auto get_best_available :
    {rmw_dds_common::qos_profile_get_best_available_for_topic_subscription,
      rmw_dds_common::qos_profile_get_best_available_for_topic_publisher})
  {
    for (size_t failure_index = 0;; ++failure_index) {
      FailingAllocator allocator(failure_index, FailureMode::Once);
      rmw_context_t rmw_context{};
      rmw_context.options.allocator = allocator.get_rcutils_allocator();
      rmw_node_t rmw_node{};
      rmw_node.context = &rmw_context;
      rmw_qos_profile_t qos = rmw_qos_profile_best_available;
      const rmw_ret_t status = get_best_available(&rmw_node, "a", &qos, get_endpoint_infos);
      EXPECT_EQ(qos.reliability == RMW_QOS_POLICY_RELIABILITY_BEST_AVAILABLE, status != RMW_RET_OK);
      if (!allocator.has_failed()) {
        EXPECT_EQ(status, RMW_RET_OK);
        EXPECT_GT(failure_index, 0u);
        break;
      }
      EXPECT_TRUE(is_failure(RMW_RET_BAD_ALLOC, status));
    }
  }
}
#endif
