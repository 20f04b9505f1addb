// Creates and destroys Contexts, and prints by how many bytes the heap grew.
//
// With stock's headers the library is not called at construction or destruction, so the order of
// the last calls determines what frees the graph. Every sequence of up to four is tested.
//
// Usage: lifecycle <contexts> [leak]     "leak" leaks one Context, to test the leak detector.

#include <malloc.h>

#include <cstdio>
#include <iterator>
#include <memory>
#include <string>
#include <thread>

#include "support/query_results.hpp"

namespace
{

using namespace support;  // NOLINT

using CallCounter = std::shared_ptr<int>;

void discover_peer(Context & context, const CallCounter &)
{
  context.graph_cache.update_participant_entities(
    make_announcement(make_gid(2), {make_node("peer", {20})}));
  add_endpoint(context.graph_cache, kWriter, make_gid(20), "rt/chatter", "String", make_gid(2));
  REQUIRE(get_endpoint_owners(context.graph_cache, kWriter, "rt/chatter") == Strings{"20 peer"});
}

void start_node(Context & context, const CallCounter &)
{
  context.graph_cache.add_participant(context.gid, "/");
#if SINCE_JAZZY
  REQUIRE(context.add_node_graph("local", "/") == RMW_RET_OK);
  REQUIRE(context.add_publisher_graph(make_gid(10), "local", "/") == RMW_RET_OK);
#else
  context.graph_cache.add_node(context.gid, "local", "/");
  context.graph_cache.associate_writer(make_gid(10), context.gid, "local", "/");
#endif
}

void (* const kSteps[])(Context &, const CallCounter &) = {
  [](Context &, const CallCounter &) {},
  discover_peer,
  start_node,
  [](Context & context, const CallCounter &) {context.graph_cache.remove_participant(make_gid(3));},
  [](Context & context, const CallCounter &) {get_topics(context.graph_cache);},
  [](Context & context, const CallCounter &) {context.graph_cache.clear_on_change_callback();},
  [](Context & context, const CallCounter & counter) {
    context.graph_cache.set_on_change_callback([counter] {++*counter;});
  },
  [](Context & context, const CallCounter &) {
    context.graph_cache.set_on_change_callback(nullptr);
  },
};
constexpr size_t kStepsPerContext = 4;
constexpr size_t kSequenceCount = 4096;  // std::size(kSteps) to the power of kStepsPerContext

/// The digits of `sequence_index` choose the steps.
std::unique_ptr<Context> create_used_context(size_t sequence_index, const CallCounter & counter)
{
  auto context = std::make_unique<Context>();
  context->gid = make_gid(1);
#if SINCE_JAZZY
  static rmw_publisher_t publisher;
  context->pub = &publisher;
  context->publish_callback = [](const rmw_publisher_t *, const void *) {return RMW_RET_OK;};
#endif
  for (size_t step = 0; step < kStepsPerContext; ++step, sequence_index /= std::size(kSteps)) {
    kSteps[sequence_index % std::size(kSteps)](*context, counter);
  }
  return context;
}

/// Returns the bytes of heap in use afterwards.
long long run_context_lifecycles(size_t context_count)
{
  const CallCounter counter = std::make_shared<int>();
  for (size_t sequence_index = 0; sequence_index < context_count; ++sequence_index) {
    create_used_context(sequence_index, counter).reset();
    REQUIRE(counter.use_count() == 1);
  }
  const auto heap_statistics = mallinfo2();
  return heap_statistics.uordblks + heap_statistics.hblkhd;
}

/// The callback's capture is destroyed with the cache, and its destructor queries the cache.
void check_query_during_destruction()
{
  size_t node_count = 0;
  auto context = create_used_context(1, nullptr);
  const auto query_node_count =
    [&](GraphCache * cache) {node_count = cache->get_number_of_nodes();};
  std::shared_ptr<GraphCache> capture(&context->graph_cache, query_node_count);
  context->graph_cache.set_on_change_callback([capture = std::move(capture)] {});
  context.reset();
  REQUIRE(node_count == 1);
}

}  // namespace

int main(int argc, char ** argv)
{
  REQUIRE(argc >= 2);
  check_query_during_destruction();
  // The first pass fills malloc's caches and makes the one-time allocations.
  const long long initial_heap_bytes = run_context_lifecycles(kSequenceCount);
  std::printf("%lld\n", run_context_lifecycles(std::stoul(argv[1])) - initial_heap_bytes);

  if (argc > 2) {
    // On a separate thread, so that no stale pointer remains on a stack that the detector scans.
    std::thread([] {static_cast<void>(create_used_context(1, nullptr).release());}).join();
  }
}
