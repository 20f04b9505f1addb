// Makes every kind of call concurrently on one cache, then compares it with a cache that received
// the same discovery calls from one thread.
//
// Each round starts on a new cache, because the first mutation is what creates the graph.
// Usage: stress <seed> <rounds>

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <functional>
#include <memory>
#include <sstream>
#include <string>
#include <thread>
#include <vector>

#include "support/query_results.hpp"
#include "support/random.hpp"

namespace stress
{

using namespace support;  // NOLINT

constexpr unsigned kTimeoutSeconds = 120;
constexpr uint32_t kPeersPerThread = 3;
constexpr uint32_t kDiscoveryThreadCount = 3;
constexpr uint32_t kLocalThreadCount = 2;
constexpr uint32_t kLocalParticipantId = 99;
constexpr size_t kStepsPerThread = 150;
constexpr uint32_t kTopicCount = 5;
constexpr uint32_t kEndpointsPerPeer = 12;

std::string get_topic(uint32_t id) {return "t" + std::to_string(id % kTopicCount);}
std::string get_type(const std::string & topic) {return "type_of_" + topic;}

/// Returns the result of the call, if it has one. No two peers share a GID.
bool make_discovery_call(GraphCache & cache, Random & random, uint32_t peer_id)
{
  const auto choose_id =
    [&] {return uint32_t(peer_id * 100 + random.generate_int(kEndpointsPerPeer));};
  const uint32_t id = choose_id();
  const size_t choice = random.generate_int(20);
  if (choice < 7) {
    const std::string topic = get_topic(id);
    return add_endpoint(cache, id % 2, make_gid(id), topic, get_type(topic), make_gid(peer_id));
  } else if (choice < 13) {
    return cache.remove_entity(make_gid(id), id % 2);
  } else if (choice < 15) {
    return cache.remove_participant(make_gid(peer_id));
  } else if (choice < 17) {
    cache.add_participant(make_gid(peer_id), "/");
  } else {
    const Ids endpoint_ids = {choose_id(), choose_id(), choose_id(), choose_id(), choose_id()};
    cache.update_participant_entities(
      make_announcement(
        make_gid(peer_id), {make_node("peer" + std::to_string(id), endpoint_ids, endpoint_ids)}));
  }
  return true;
}

void require_equal_graphs(const GraphCache & actual_cache, const GraphCache & expected_cache)
{
  REQUIRE(get_node_names(actual_cache) == get_node_names(expected_cache));
  REQUIRE(get_topics(actual_cache) == get_topics(expected_cache));
  for (uint32_t index = 0; index < kTopicCount; ++index) {
    const std::string topic = get_topic(index);
    for (bool is_reader : {kWriter, kReader}) {
      const Strings owners = get_endpoint_owners(expected_cache, is_reader, topic);
      REQUIRE(get_endpoint_owners(actual_cache, is_reader, topic) == owners);
      REQUIRE(count_endpoints(actual_cache, is_reader, topic) == owners.size());
    }
  }
}

/// The cache that `demangle_with_query` queries. Set before the threads of a round start.
const GraphCache * current_cache;

std::string demangle_with_query(const std::string & name)
{
  count_endpoints(*current_cache, kWriter, name);
  return name;
}

class Round
{
public:
  /// A round that never clears the callback requires one call of it for each change.
  Round(uint64_t seed, bool clears_callback)
  : random_(seed), clears_callback_(clears_callback)
  {
    current_cache = &cache_;
    context_.gid = make_gid(kLocalParticipantId);
#if SINCE_JAZZY
    context_.pub = &publisher_;
    context_.publish_callback = [this](const rmw_publisher_t *, const void * message) {
        last_announcement_ = *static_cast<const Announcement *>(message);
        return RMW_RET_OK;
      };
#endif
  }

  /// Returns the number of changes made.
  size_t run_threads()
  {
    expected_cache_.set_on_change_callback([this] {++change_count_;});
    if (!clears_callback_) {
      cache_.set_on_change_callback([this] {++callback_count_;});
    }
    for (uint32_t thread_index = 0; thread_index < kDiscoveryThreadCount; ++thread_index) {
      const Random random_copy(random_.generate_uint64());
      const std::vector<bool> expected_results =
        discover_peers(expected_cache_, random_copy, thread_index);
      start_writer(
        [this, random_copy, thread_index, expected_results](Random &) {
          REQUIRE(discover_peers(cache_, random_copy, thread_index) == expected_results);
        });
    }
    for (uint32_t thread_index = 0; thread_index < kLocalThreadCount; ++thread_index) {
      start_writer([this, thread_index](Random & random) {run_local_node(random, thread_index);});
    }
    for (auto step :
      {&Round::run_queries, &Round::run_queries, &Round::replace_callback,
        &Round::use_private_cache}) {
      start_thread(
        [this, step](Random & random) {
          do {
            (this->*step)(random);
            std::this_thread::yield();
          } while (active_writer_count_ > 0);
        });
    }
    is_started_ = true;
    for (std::thread & thread : threads_) {
      thread.join();
    }
    return verify_graph();
  }

private:
  using ThreadBody = std::function<void (Random &)>;

  /// Makes the threads interleave on a machine with few cores.
  static void yield_randomly(Random & random)
  {
    if (random.generate_bool(4)) {
      std::this_thread::yield();
    }
  }

  void start_thread(ThreadBody body)
  {
    threads_.emplace_back(
      [this, body, random = Random(random_.generate_uint64())]() mutable {
        while (!is_started_) {
          std::this_thread::yield();
        }
        body(random);
      });
  }

  void start_writer(ThreadBody body)
  {
    ++active_writer_count_;
    start_thread(
      [this, body](Random & random) {
        body(random);
        --active_writer_count_;
      });
  }

  /// Returns the result of each call. Each peer belongs to one thread, so its calls are ordered.
  static std::vector<bool> discover_peers(GraphCache & cache, Random random, uint32_t thread_index)
  {
    std::vector<bool> results;
    for (size_t step = 0; step < kStepsPerThread; ++step) {
      const uint32_t peer_id =
        1 + thread_index * kPeersPerThread + random.generate_int(kPeersPerThread);
      results.push_back(make_discovery_call(cache, random, peer_id));
      yield_randomly(random);
    }
    return results;
  }

  /// Removes every node and endpoint that it adds.
  void run_local_node(Random & random, uint32_t thread_index)
  {
    const std::string name = "local" + std::to_string(thread_index);
    const rmw_gid_t writer = make_gid(kLocalParticipantId * 100 + thread_index);
    cache_.add_participant(context_.gid, "/");
    ++change_count_;
    for (size_t step = 0; step < kStepsPerThread; step += 4, change_count_ += 4) {
#if SINCE_JAZZY
      REQUIRE(context_.add_node_graph(name, "/") == RMW_RET_OK);
      REQUIRE(context_.add_publisher_graph(writer, name, "/") == RMW_RET_OK);
      yield_randomly(random);
      REQUIRE(context_.remove_publisher_graph(writer, name, "/") == RMW_RET_OK);
      REQUIRE(context_.remove_node_graph(name, "/") == RMW_RET_OK);
#else
      std::lock_guard<std::mutex> lock(context_.node_update_mutex);
      cache_.add_node(context_.gid, name, "/");
      cache_.associate_writer(writer, context_.gid, name, "/");
      yield_randomly(random);
      cache_.dissociate_writer(writer, context_.gid, name, "/");
      last_announcement_ = cache_.remove_node(context_.gid, name, "/");
#endif
    }
  }

  void run_queries(Random & random)
  {
    const Demangler demanglers[] = {
      demangle_identity,
      demangle_with_query,
      [this](const std::string & name) {
        get_topics(cache_);
        return name;
      },
    };
    const Demangler & demangler = random.choose_element(demanglers);
    std::string previous_topic;
    for (const std::string & line : get_topics(cache_, demangler, demangler)) {
      const std::string topic = line.substr(0, line.find(' '));
      REQUIRE(previous_topic < topic && line == topic + " " + get_type(topic));
      previous_topic = topic;
    }
    get_endpoint_owners(
      cache_, random.generate_bool(2), get_topic(random.generate_int(kTopicCount)), demangler);
    const Strings nodes = get_node_names(cache_);
    if (!nodes.empty()) {
      const rmw_ret_t status = NamesAndTypes().query_node(
        cache_, random.generate_bool(2), random.choose_element(nodes), "/", demangler, demangler);
      REQUIRE(status == RMW_RET_OK || status == RMW_RET_NODE_NAME_NON_EXISTENT);
      rcutils_reset_error();
    }
    std::ostringstream dump;
    dump << cache_;
  }

  /// The setter is inline, so this is the code that a prebuilt RMW contains.
  void replace_callback(Random & random)
  {
    // Models the guard condition that an RMW destroys as soon as it has cleared the callback.
    const auto guard_condition = std::make_unique<size_t>();
    cache_.set_on_change_callback(
      [this, trigger_count = guard_condition.get()] {
        ++callback_count_;
        get_topics(cache_, demangle_with_query);
        ++*trigger_count;
      });
    std::this_thread::yield();
    if (clears_callback_ && random.generate_bool(4)) {
      cache_.set_on_change_callback(nullptr);
      std::this_thread::yield();
    }
    if (clears_callback_) {
      cache_.clear_on_change_callback();
    } else {
      cache_.set_on_change_callback([this] {++callback_count_;});
    }
  }

  void use_private_cache(Random & random)
  {
    GraphCache cache, expected_cache;
    for (size_t step_count = random.generate_int(8); step_count > 0; --step_count) {
      Random random_copy = random;
      REQUIRE(
        make_discovery_call(cache, random, 1) ==
        make_discovery_call(expected_cache, random_copy, 1));
      if (random.generate_bool(3)) {
        cache.set_on_change_callback([&cache] {get_node_names(cache);});
      }
    }
    require_equal_graphs(cache, expected_cache);
  }

  size_t verify_graph() const
  {
    require_equal_graphs(cache_, expected_cache_);
    REQUIRE(last_announcement_ == make_announcement(context_.gid, {}));
    REQUIRE(clears_callback_ ? callback_count_ <= change_count_ : callback_count_ == change_count_);
    return change_count_;
  }

  Random random_;
  const bool clears_callback_;
  Context context_{};
  GraphCache & cache_ = context_.graph_cache;
  rmw_publisher_t publisher_{};
  GraphCache expected_cache_;
  std::vector<std::thread> threads_;
  std::atomic<bool> is_started_{false};
  std::atomic<int> active_writer_count_{0};
  std::atomic<size_t> change_count_{0};
  // Deliberately non-atomic: the library's locks must order these, and ThreadSanitizer checks that.
  size_t callback_count_ = 0;
  Announcement last_announcement_;
};

}  // namespace stress

int main(int argc, char ** argv)
{
  REQUIRE(argc == 3);
  support::Random seed_generator(std::stoull(argv[1]));
  const size_t round_count = std::stoul(argv[2]);
  size_t change_count = 0;
  for (size_t round = 0; round < round_count; ++round) {
    alarm(stress::kTimeoutSeconds);  // A round that hangs ends the process with SIGALRM.
    change_count += stress::Round(seed_generator.generate_uint64(), round % 2 == 1).run_threads();
  }
  std::printf("%zu rounds match a sequential run after %zu changes\n", round_count, change_count);
}
