// Each invalid argument returns RMW_RET_INVALID_ARGUMENT with a message, and has no side effect.

#include <string>

#include "call_tables.hpp"
#include "rmw/init.h"
#include "rmw_dds_common/qos.hpp"

class InvalidArguments : public PopulatedGraphFixture
{
public:
  /// `corrupt_argument` invalidates one argument in a copy of valid arguments.
  void check_rejection(
    size_t min_demangler_count, const std::function<void(Arguments &)> & corrupt_argument)
  {
    for (const Query & query : queries) {
      if (query.demangler_count >= min_demangler_count) {
        Call call;
        const std::string initial_bytes = call.copy_output_bytes();
        Arguments arguments = call;
        corrupt_argument(arguments);
        EXPECT_TRUE(is_invalid_argument(query.run(arguments))) << query.name;
        EXPECT_EQ(call.copy_output_bytes(), initial_bytes) << query.name;
      }
    }
  }

  /// Repeats the check on an empty graph, where an early return could skip the validation.
  void check_rejection_twice(
    size_t min_demangler_count, const std::function<void(Arguments &)> & corrupt_argument)
  {
    check_rejection(min_demangler_count, corrupt_argument);
    cache.remove_participant(peer);
    for (uint32_t id = 10; id < 24; ++id) {
      cache.remove_entity(make_gid(id), id >= 20);
    }
    check_rejection(min_demangler_count, corrupt_argument);
  }
};

TEST_F(InvalidArguments, NullAllocatorIsRejected)
{
  check_rejection_twice(0, [](Arguments & arguments) {arguments.allocator = nullptr;});
}

TEST_F(InvalidArguments, AllocatorWithANullFunctionIsRejected)
{
  check_rejection(0, [](Arguments & arguments) {arguments.allocator->reallocate = nullptr;});
  check_rejection(0, [](Arguments & arguments) {arguments.allocator->zero_allocate = nullptr;});
  check_rejection(0, [](Arguments & arguments) {arguments.allocator->deallocate = nullptr;});
  check_rejection_twice(0, [](Arguments & arguments) {arguments.allocator->allocate = nullptr;});
}

TEST_F(InvalidArguments, EmptyTopicDemanglerIsRejected)
{
  check_rejection_twice(2, [](Arguments & arguments) {arguments.topic_demangler = nullptr;});
}

TEST_F(InvalidArguments, EmptyTypeDemanglerIsRejected)
{
  check_rejection_twice(1, [](Arguments & arguments) {arguments.type_demangler = nullptr;});
}

TEST_F(InvalidArguments, NonZeroOutputIsRejected)
{
  for (const Query & query : queries) {
    Call call;
    ASSERT_EQ(query.run(call), RMW_RET_OK);
    const std::string filled_bytes = call.copy_output_bytes();
    EXPECT_TRUE(is_invalid_argument(query.run(call))) << query.name;
    EXPECT_EQ(call.copy_output_bytes(), filled_bytes) << query.name;
  }
}

TEST_F(InvalidArguments, UnmodifiedCacheValidatesArguments)
{
  const GraphCache empty_cache;
  Call call;
  EXPECT_TRUE(is_invalid_argument(empty_cache.get_writer_count("a", nullptr)));
  EXPECT_TRUE(
    is_invalid_argument(empty_cache.get_names_and_types(
      call.topic_demangler, call.type_demangler, call.allocator, nullptr)));
  EXPECT_TRUE(
    is_invalid_argument(
      empty_cache.get_readers_info_by_topic("a", call.type_demangler, nullptr, call.infos)));
  EXPECT_TRUE(
    is_invalid_argument(
      empty_cache.get_node_names(call.nodes[0], nullptr, nullptr, call.allocator)));
}

#if SINCE_JAZZY
TEST_F(InvalidArguments, BestAvailableByTopicRejectsEachNull)
{
  const auto get_infos = [](auto...) {
      ADD_FAILURE() << "looked up peers despite an invalid argument";
      return RMW_RET_OK;
    };
  rmw_context_t valid_context{};
  valid_context.options.allocator = rcutils_get_default_allocator();
  rmw_context_t context_without_allocator{};
  rmw_node_t nodes[3] = {};
  nodes[0].context = &valid_context;
  nodes[1].context = &context_without_allocator;
  for (auto get_best_available :
    {rmw_dds_common::qos_profile_get_best_available_for_topic_subscription,
      rmw_dds_common::qos_profile_get_best_available_for_topic_publisher})
  {
    rmw_qos_profile_t qos = rmw_qos_profile_best_available;
    EXPECT_TRUE(is_invalid_argument(get_best_available(nullptr, "a", &qos, get_infos)));
    EXPECT_TRUE(is_invalid_argument(get_best_available(&nodes[0], nullptr, &qos, get_infos)));
    EXPECT_TRUE(is_invalid_argument(get_best_available(&nodes[0], "a", nullptr, get_infos)));
    EXPECT_TRUE(is_invalid_argument(get_best_available(&nodes[0], "a", &qos, nullptr)));
    EXPECT_TRUE(is_invalid_argument(get_best_available(&nodes[1], "a", &qos, get_infos)));
    EXPECT_TRUE(is_invalid_argument(get_best_available(&nodes[2], "a", &qos, get_infos)));
    EXPECT_EQ(qos.reliability, RMW_QOS_POLICY_RELIABILITY_BEST_AVAILABLE);
  }
}
#endif
