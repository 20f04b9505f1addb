// QoS checks and best-available selection. To avoid the intended differences, it computes both
// stock's result and the correct one for each duration, and skips the call if they differ.

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "compare/suites.hpp"
#include "rmw/init.h"
#include "rmw_dds_common/qos.hpp"

namespace compare
{

namespace
{

using Duration = rmw_time_t rmw_qos_profile_t::*;
const Duration kDurationPolicies[] = {
  &rmw_qos_profile_t::deadline, &rmw_qos_profile_t::liveliness_lease_duration,
};

/// Stock orders durations by their fields, not by their length.
std::tuple<uint64_t, uint64_t> to_tuple(const rmw_time_t & time)
{
  return {time.sec, time.nsec};
}

bool is_unspecified(const rmw_time_t & time)
{
  return to_tuple(time) == to_tuple(RMW_DURATION_UNSPECIFIED);
}

bool is_best_available([[maybe_unused]] const rmw_time_t & time)
{
#if SINCE_JAZZY
  return to_tuple(time) == to_tuple(RMW_QOS_DEADLINE_BEST_AVAILABLE);
#else
  return false;
#endif
}

int64_t get_nanoseconds(const rmw_time_t & time)
{
  return is_unspecified(time) ? INT64_MAX : rmw_time_total_nsec(time);
}

bool is_stock_check_correct(const rmw_time_t & offered_time, const rmw_time_t & requested_time)
{
  const bool is_rejected_by_stock = !is_unspecified(requested_time) &&
    (is_unspecified(offered_time) || to_tuple(requested_time) < to_tuple(offered_time));
  const bool is_incompatible = !is_best_available(offered_time) &&
    !is_best_available(requested_time) &&
    get_nanoseconds(requested_time) < get_nanoseconds(offered_time);
  return is_rejected_by_stock == is_incompatible;
}

}  // namespace

void call_check_compatible(Random & random)
{
  rmw_qos_profile_t publisher = generate_qos(random);
  rmw_qos_profile_t subscription = generate_qos(random);
  for (Duration policy : kDurationPolicies) {
    if (!is_stock_check_correct(publisher.*policy, subscription.*policy)) {
      return;
    }
  }
  // The trailing bytes detect a write past the end of the buffer.
  std::string reason(
    random.generate_bool(2) ? 400 : random.generate_int(random.generate_bool(2) ? 4 : 160), '#');
  const size_t size = reason.size();
  reason += "####";
  char * const buffer = size == 0 && random.generate_bool(2) ? nullptr :
    inject_null(random, reason.data());
  auto compatibility = RMW_QOS_COMPATIBILITY_WARNING;
  const rmw_ret_t status = rmw_dds_common::qos_profile_check_compatible(
    publisher, subscription, inject_null(random, &compatibility), buffer, size);
  TranscriptLine("qos_profile_check_compatible") << publisher << subscription << size <<
    ReturnCode{status} <<
    compatibility << reason.substr(0, reason.find_last_not_of('#') + 1);
}

#if SINCE_JAZZY

namespace
{

using Peers = std::vector<rmw_topic_endpoint_info_t>;

bool is_stock_choice_correct(const Peers & peers, Duration policy, bool is_subscription)
{
  rmw_time_t stock_duration = RMW_DURATION_UNSPECIFIED;
  std::vector<int64_t> nanoseconds;
  for (const auto & peer : peers) {
    const rmw_time_t & time = peer.qos_profile.*policy;
    if (!is_best_available(time)) {
      nanoseconds.push_back(get_nanoseconds(time));
    }
    if (!is_unspecified(time) &&
      (is_unspecified(stock_duration) ||
        (to_tuple(stock_duration) < to_tuple(time)) == is_subscription))
    {
      stock_duration = time;
    }
  }
  std::sort(nanoseconds.begin(), nanoseconds.end());
  const int64_t expected_ns =
    nanoseconds.empty() ? INT64_MAX : is_subscription ? nanoseconds.back() : nanoseconds.front();
  return !is_best_available(stock_duration) && get_nanoseconds(stock_duration) == expected_ns;
}

bool is_stock_choice_correct(
  const Peers & peers, const rmw_qos_profile_t & qos, bool is_subscription)
{
  if (is_subscription && peers.empty() &&
    (qos.reliability == RMW_QOS_POLICY_RELIABILITY_BEST_AVAILABLE ||
    qos.durability == RMW_QOS_POLICY_DURABILITY_BEST_AVAILABLE ||
    qos.liveliness == RMW_QOS_POLICY_LIVELINESS_BEST_AVAILABLE))
  {
    return false;  // Differs from stock when there is no publisher.
  }
  return std::all_of(
    std::begin(kDurationPolicies), std::end(kDurationPolicies), [&](Duration policy) {
      return !is_best_available(qos.*policy) ||
      is_stock_choice_correct(peers, policy, is_subscription);
    });
}

rmw_qos_profile_t generate_best_available_qos(Random & random)
{
  rmw_qos_profile_t qos = generate_qos(random);
  const auto randomize_field = [&](auto policy) {
      if (random.generate_bool(3)) {
        qos.*policy = rmw_qos_profile_best_available.*policy;
      }
    };
  randomize_field(&rmw_qos_profile_t::reliability);
  randomize_field(&rmw_qos_profile_t::durability);
  randomize_field(&rmw_qos_profile_t::liveliness);
  randomize_field(&rmw_qos_profile_t::deadline);
  randomize_field(&rmw_qos_profile_t::liveliness_lease_duration);
  return qos;
}

void resolve_qos_from_peers(
  Random & random, Peers & peers, rmw_qos_profile_t qos, bool is_subscription)
{
  TranscriptLine line(
    is_subscription ? "qos_profile_get_best_available_for_subscription" :
    "qos_profile_get_best_available_for_publisher");
  const auto get_best_available = is_subscription ?
    rmw_dds_common::qos_profile_get_best_available_for_subscription :
    rmw_dds_common::qos_profile_get_best_available_for_publisher;
  rmw_topic_endpoint_info_array_t array{peers.size(), peers.data()};
  const auto * const peers_argument = inject_null(random, &array);
  for (const auto & peer : peers) {
    line << peer.qos_profile;
  }
  line << qos << ReturnCode{get_best_available(peers_argument, inject_null(random, &qos))} << qos;
}

void resolve_qos_from_topic(
  Random & random, Peers & peers, rmw_qos_profile_t qos, bool is_subscription)
{
  // Unlike stock, this library passes this flag to the lookup as `no_mangle`.
  qos.avoid_ros_namespace_conventions = false;
  TranscriptLine line(
    is_subscription ? "qos_profile_get_best_available_for_topic_subscription" :
    "qos_profile_get_best_available_for_topic_publisher");
  const auto get_best_available = is_subscription ?
    rmw_dds_common::qos_profile_get_best_available_for_topic_subscription :
    rmw_dds_common::qos_profile_get_best_available_for_topic_publisher;
  rmw_context_t context{};
  context.options.allocator = rcutils_get_default_allocator();
  context.options.allocator.state = &context;
  rmw_node_t node{};
  node.context = &context;

  const bool lookup_fails = random.generate_bool(10);
  const auto get_endpoint_infos = [&](
    const rmw_node_t * node_argument, rcutils_allocator_t * allocator, const char * topic,
    bool no_mangle,
    rmw_topic_endpoint_info_array_t * array) {
      line << (node_argument == &node) << (allocator->state == &context) << topic << no_mangle <<
        array->size;
      if (lookup_fails) {
        return RMW_RET_TIMEOUT;
      }
      if (!peers.empty()) {
        REQUIRE(rmw_topic_endpoint_info_array_init_with_size(array, peers.size(), allocator) == 0);
        std::copy(peers.begin(), peers.end(), array->info_array);
      }
      return RMW_RET_OK;
    };
  const rmw_node_t * const node_argument = inject_null(random, &node);
  const char * const topic = inject_null(random, "/chatter");
  line << qos <<
    ReturnCode{get_best_available(node_argument, topic, inject_null(random, &qos),
      get_endpoint_infos)} << qos;
}

}  // namespace

void call_best_available(Random & random)
{
  const rmw_qos_profile_t qos = generate_best_available_qos(random);
  if (random.generate_bool(8)) {
    TranscriptLine("qos_profile_update_best_available_for_services") << qos <<
      rmw_dds_common::qos_profile_update_best_available_for_services(qos);
    return;
  }
  Peers peers(random.generate_int(5));
  for (auto & peer : peers) {
    peer.qos_profile = &peer != &peers.front() && random.generate_bool(3) ?
      peers.front().qos_profile : generate_qos(random);
  }
  const bool is_subscription = random.generate_bool(2);
  if (is_stock_choice_correct(peers, qos, is_subscription)) {
    (random.generate_bool(2) ? resolve_qos_from_peers : resolve_qos_from_topic)(
      random, peers, qos, is_subscription);
  }
}

#endif

}  // namespace compare
