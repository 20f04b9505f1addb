// The change and publish callbacks: reentrant queries, exceptions and lifetime.

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "call_tables.hpp"

class Callbacks : public PopulatedGraphFixture
{
public:
  /// Not derived from std::exception. `value` identifies the object that was thrown.
  struct TestException
  {
    int value;
  };

  /// One call of each kind that changes the graph.
  std::vector<std::function<void()>> get_mutations()
  {
    std::vector<std::function<void()>> result = {
      [this] {cache.add_participant(other_peer, "/");},
      [this] {announce_nodes(other_peer, {make_node("late")});},
      [this] {add_topic_endpoint(kWriter, 30, "a", other_peer);},
      [this] {add_topic_endpoint(kReader, 31, "a", other_peer);},
      [this] {cache.remove_writer(make_gid(30));},
      [this] {cache.remove_reader(make_gid(31));},
      [this] {cache.remove_participant(other_peer);},
    };
    for (const auto & call : kLocalCalls) {
      result.push_back([this, &call] {call.run(cache, local_participant, "local", "/");});
    }
#if SINCE_JAZZY
    for (const auto & call : kContextCalls) {
      result.push_back([this, &call] {EXPECT_EQ(call.run(context, "local", "/"), RMW_RET_OK);});
    }
#endif
    return result;
  }

  /// Returns the result of every query.
  std::vector<Strings> run_all_queries()
  {
    std::vector<Strings> result = {{
      dump_cache(), std::to_string(cache.get_number_of_nodes()),
      std::to_string(count_endpoints(cache, kWriter, "a")),
      std::to_string(count_endpoints(cache, kReader, "a")),
    }};
    for (const Query & query : queries) {
      result.push_back(run_query(query));
    }
    return result;
  }

  /// Returns the value that `action` throws. It runs on a new thread, so a leaked lock blocks it.
  static int catch_exception_value(const std::function<void()> & action)
  {
    try {
      std::async(std::launch::async, action).get();
    } catch (const TestException & exception) {
      return exception.value;
    }
    return 0;
  }
};

TEST_F(Callbacks, ChangeCallbackObservesTheChangeInEveryQuery)
{
  std::vector<Strings> observed_results;
  cache.set_on_change_callback([&] {observed_results = run_all_queries();});
  for (const auto & apply_mutation : get_mutations()) {
    observed_results.clear();
    apply_mutation();
    EXPECT_EQ(observed_results, run_all_queries());
  }
}

TEST_F(Callbacks, ChangeCallbackExceptionPropagatesAndTheChangePersists)
{
  std::string observed_dump;
  cache.set_on_change_callback(
    [&] {
      observed_dump = dump_cache();
      throw TestException{7};
    });
  for (const auto & apply_mutation : get_mutations()) {
    const std::string initial_dump = dump_cache();
    EXPECT_EQ(catch_exception_value(apply_mutation), 7);
    EXPECT_NE(dump_cache(), initial_dump);
    EXPECT_EQ(dump_cache(), observed_dump);
  }
  EXPECT_TRUE(announcements.empty());
  cache.clear_on_change_callback();
  EXPECT_EQ(
    cache.add_node(local_participant, "after", "/"),
    make_announcement(local_participant, {make_node("after")}));
}

TEST_F(Callbacks, ClearWaitsForARunningCallback)
{
  std::promise<void> entry_signal;
  std::promise<void> clear_signal;
  std::atomic<bool> has_finished{false};
  cache.set_on_change_callback(
    [&] {
      entry_signal.set_value();
      // Times out unless clear_on_change_callback wrongly returns while this callback runs.
      clear_signal.get_future().wait_for(std::chrono::milliseconds(200));
      has_finished = true;
    });
  std::thread discovery_thread([this] {cache.add_participant(other_peer, "/");});
  entry_signal.get_future().wait();
  cache.clear_on_change_callback();
  EXPECT_TRUE(has_finished);
  clear_signal.set_value();
  discovery_thread.join();
}

TEST_F(Callbacks, GraphOutlivesEverySetAndClear)
{
  const auto initial_results = run_all_queries();
  const auto call_count = std::make_shared<int>();
  const std::function<void()> removals[] = {
    [this] {cache.clear_on_change_callback();},
    [this] {cache.set_on_change_callback(nullptr);},
    [this] {cache.set_on_change_callback(std::function<void()>());},
    [this] {cache.set_on_change_callback([] {});},
  };
  for (const auto & remove_callback : removals) {
    *call_count = 0;
    cache.set_on_change_callback([call_count] {++*call_count;});
    cache.add_participant(local_participant, "/own");
    remove_callback();
    EXPECT_EQ(call_count.use_count(), 1);
    cache.add_participant(local_participant, "/own");
    EXPECT_EQ(*call_count, 1);
    EXPECT_EQ(run_all_queries(), initial_results);
  }
}

#if SINCE_JAZZY
// With intraprocess delivery, a participant receives its own announcement during the publish call.
TEST_F(Callbacks, PublishCallbackMayMutateTheCacheWithoutAffectingItsMessage)
{
  context.publish_callback = [&](const rmw_publisher_t *, const void * pointer) {
      const auto & message = *static_cast<const Announcement *>(pointer);
      announcements.push_back(message);
      cache.update_participant_entities(message);
      cache.add_participant(other_peer, "/");
      cache.add_node(other_peer, "other", "/");
      EXPECT_EQ(message, announcements.back());
      return RMW_RET_OK;
    };
  for (const auto & call : kContextCalls) {
    EXPECT_EQ(call.run(context, "local", "/"), RMW_RET_OK) << call.name;
  }
  ASSERT_EQ(announcements.size(), kContextCalls.size());
  EXPECT_EQ(
    announcements[4],
    make_announcement(local_participant, {make_node("local", {50, 52, 55}, {51, 53, 54})}));
  EXPECT_EQ(announcements.back(), make_announcement(local_participant, {}));
}

TEST_F(Callbacks, FailedPublishLeavesOnlyTheCallbacksOwnMessage)
{
  const auto fails_without_message = [&] {
      return context.add_node_graph("local", "/") == RMW_RET_ERROR && take_error().empty();
    };
  publish_result = RMW_RET_TIMEOUT;
  EXPECT_TRUE(fails_without_message());

  context.publish_callback = [](const rmw_publisher_t *, const void *) {
      RMW_SET_ERROR_MSG("callback error");
      return RMW_RET_ERROR;
    };
  EXPECT_EQ(context.add_node_graph("local", "/"), RMW_RET_ERROR);
  EXPECT_EQ(take_error(), "callback error");

  context.pub = nullptr;
  EXPECT_TRUE(fails_without_message());
  context.pub = &publisher;
  context.publish_callback = nullptr;
  EXPECT_TRUE(fails_without_message());
  EXPECT_EQ(get_node_names(cache), (Strings{"talker", "idle"}));
}
#endif
