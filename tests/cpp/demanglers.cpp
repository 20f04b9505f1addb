// Demanglers that query the cache or throw.

#include <new>
#include <stdexcept>
#include <string>
#include <utility>

#include "call_tables.hpp"

class Demanglers : public PopulatedGraphFixture
{
public:
  /// Tests a function pointer twice, because its results are memoized, and then a closure, whose
  /// results are not.
  template<typename Test>
  void for_each_query(
    std::string (* function)(const std::string &), size_t min_demangler_count, Test check_query)
  {
    const Demangler closure = [function](const std::string & name) {return function(name);};
    for (const Query & query : queries) {
      for (const Demangler & demangler : {Demangler(function), Demangler(function), closure}) {
        if (query.demangler_count >= min_demangler_count) {
          SCOPED_TRACE(query.name);
          Call call;
          call.topic_demangler = call.type_demangler = demangler;
          check_query(query, call);
        }
      }
    }
  }

  static std::string demangle_with_exceptions(const std::string & name)
  {
    if (name == "b") {
      throw std::out_of_range("too short");
    }
    if (name == "B") {
      throw 42;
    }
    return "/" + name;
  }

  /// The next call of `run_action_once` runs and clears this.
  static inline std::function<void()> pending_action;

  static std::string run_action_once(const std::string & name)
  {
    if (pending_action) {
      std::exchange(pending_action, nullptr)();
    }
    return name;
  }

  /// Adds a type name that is not memoized yet, so that a memoized demangler is called too.
  void add_new_type()
  {
    ++new_type_count;
    for (bool is_reader : {kWriter, kReader}) {
      const rmw_gid_t endpoint = make_gid(is_reader ? 21 : 11);
      cache.remove_entity(endpoint, is_reader);
      add_endpoint(cache, is_reader, endpoint, "a", "New" + std::to_string(new_type_count), peer);
    }
  }

  size_t new_type_count = 0;
};

TEST_F(Demanglers, DemanglerMayRepeatTheQueryThatCalledIt)
{
  for_each_query(
    run_action_once, 1, [this](const Query & query, Call & call) {
      add_new_type();
      Call nested_call;
      nested_call.topic_demangler = nested_call.type_demangler = call.type_demangler;
      pending_action = [&] {EXPECT_EQ(query.run(nested_call), RMW_RET_OK);};
      EXPECT_EQ(query.run(call), RMW_RET_OK);
      EXPECT_EQ(call.collect_strings(), run_query(query));
      EXPECT_EQ(nested_call.collect_strings(), call.collect_strings());
    });
}

TEST_F(Demanglers, ExceptionSkipsATopicAndLeavesATypeMangled)
{
  for_each_query(
    demangle_with_exceptions, 1, [](const Query & query, Call & call) {
      EXPECT_EQ(query.run(call), RMW_RET_OK);
      EXPECT_EQ(take_error(), "");
      const Strings endpoints = {"talker", "/", "/A", "talker", "/", "B"};
      EXPECT_EQ(
        call.collect_strings(), query.demangler_count == 2 ? Strings{"/a /A B"} : endpoints);
    });
}

TEST_F(Demanglers, ExceptionIsReportedInOneWarning)
{
  EXPECT_ONE_WARNING(get_topics(cache, demangle_with_exceptions), "b");
  add_endpoint(cache, kWriter, make_gid(30), "a", "B", peer);
  EXPECT_ONE_WARNING(get_topics(cache, demangle_identity, demangle_with_exceptions), "B");
  EXPECT_ONE_WARNING(get_endpoint_owners(cache, kWriter, "a", demangle_with_exceptions), "B");
}

TEST_F(Demanglers, BadAllocFailsTheQueryAndIsNotMemoized)
{
  for_each_query(
    run_action_once, 1, [this](const Query & query, Call & call) {
      add_new_type();
      const std::string initial_bytes = call.copy_output_bytes();
      pending_action = [] {throw std::bad_alloc();};
      EXPECT_TRUE(is_failure(RMW_RET_BAD_ALLOC, query.run(call)));
      EXPECT_EQ(call.copy_output_bytes(), initial_bytes);
      EXPECT_EQ(query.run(call), RMW_RET_OK);
      EXPECT_EQ(call.collect_strings(), run_query(query));
    });
}

TEST_F(Demanglers, BadAllocFromTheTopicDemanglerFailsTheQuery)
{
  const Demangler throw_bad_alloc =
    [](const std::string &) -> std::string {throw std::bad_alloc();};
  EXPECT_TRUE(
    is_failure(RMW_RET_BAD_ALLOC,
      NamesAndTypes().query_graph(cache, throw_bad_alloc, demangle_identity)));
}
