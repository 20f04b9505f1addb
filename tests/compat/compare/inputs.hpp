// Random arguments, biased towards edge cases and duplicates.

#ifndef COMPARE__INPUTS_HPP_
#define COMPARE__INPUTS_HPP_

#include <climits>
#include <cstring>

#include "compare/transcript.hpp"
#include "rmw/qos_profiles.h"
#include "support/random.hpp"

namespace compare
{

constexpr uint64_t kNsPerSecond = 1000000000;

/// Returns a GID with at most 3 nonzero bytes, so two results may first differ at any index.
inline rmw_gid_t generate_gid(Random & random)
{
  static const uint8_t kBytes[] = {0x01, 0x0f, 0x10, 0x7f, 0x80, 0xff};
  rmw_gid_t result{};
  result.implementation_identifier = random.generate_bool(2) ? nullptr : "some_rmw";
  for (size_t byte_count = random.generate_int(4); byte_count > 0; --byte_count) {
    const uint8_t byte = random.choose_element(kBytes);
    random.choose_element(result.data) = byte;
  }
  return result;
}

inline rmw_time_t generate_duration(Random & random)
{
  static const rmw_time_t kDurations[] = {
    RMW_DURATION_UNSPECIFIED, RMW_DURATION_INFINITE, {0, 1}, {0, kNsPerSecond - 1},
    {0, kNsPerSecond}, {1, 0}, {1, 1}, {0, 2 * kNsPerSecond}, {1, kNsPerSecond}, {2, 0},
    {INT_MAX, UINT_MAX}, {9223372037, 0}, {UINT64_MAX, 0}, {0, UINT64_MAX},
    {UINT64_MAX, UINT64_MAX},
#if SINCE_JAZZY
    RMW_QOS_DEADLINE_BEST_AVAILABLE,
#endif
  };
  return random.generate_bool(2) ? kDurations[0] : random.choose_element(kDurations);
}

template<typename Policy>
void randomize_policy(Random & random, Policy & policy)
{
  static const int kInvalidValues[] = {6, 7, 256, 257, INT_MAX, -1};
  const int value = random.generate_bool(16) ? random.choose_element(kInvalidValues) :
    random.generate_int(6);
  static_assert(sizeof(policy) == sizeof(value));
  std::memcpy(&policy, &value, sizeof(value));
}

inline rmw_qos_profile_t generate_qos(Random & random)
{
  rmw_qos_profile_t qos = rmw_qos_profile_default;
  if (random.generate_bool(8)) {
    return qos;
  }
  randomize_policy(random, qos.history);
  randomize_policy(random, qos.reliability);
  randomize_policy(random, qos.durability);
  randomize_policy(random, qos.liveliness);
  qos.depth = random.generate_bool(8) ? SIZE_MAX : random.generate_int(3);
  qos.deadline = generate_duration(random);
  qos.lifespan = generate_duration(random);
  qos.liveliness_lease_duration = generate_duration(random);
  qos.avoid_ros_namespace_conventions = random.generate_bool(2);
  return qos;
}

#if SINCE_JAZZY
inline rosidl_type_hash_t generate_hash(Random & random)
{
  static const uint8_t kVersions[] = {0, 1, 1, 1, 2, 255};
  rosidl_type_hash_t hash{};
  hash.version = random.choose_element(kVersions);
  if (!random.generate_bool(4)) {
    for (uint8_t & byte : hash.value) {
      byte = static_cast<uint8_t>(random.generate_uint64());
    }
  }
  return hash;
}
#endif

/// Returns `pointer`, or null with probability 1/40.
template<typename T>
T * inject_null(Random & random, T * pointer)
{
  return random.generate_bool(40) ? nullptr : pointer;
}

}  // namespace compare

#endif  // COMPARE__INPUTS_HPP_
