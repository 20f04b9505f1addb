#include "qos.h"

#include "rmw/qos_profiles.h"

static void read_history(const dds_qos_t * qos, rmw_qos_profile_t * profile)
{
  dds_history_kind_t kind = DDS_HISTORY_KEEP_LAST;
  int32_t depth = 1;
  dds_qget_history(qos, &kind, &depth);
  // Peers need not send their history. Cyclone then fills in a depth of 1, so 1 is unknown.
  if (kind == DDS_HISTORY_KEEP_ALL) {
    profile->history = RMW_QOS_POLICY_HISTORY_KEEP_ALL;
  } else if (depth > 1) {
    profile->history = RMW_QOS_POLICY_HISTORY_KEEP_LAST;
    profile->depth = (size_t)depth;
  }
}

rmw_qos_profile_t convert_qos_to_rmw(const dds_qos_t * qos)
{
  rmw_qos_profile_t profile = rmw_qos_profile_unknown;
  read_history(qos, &profile);

  dds_reliability_kind_t reliability;
  if (dds_qget_reliability(qos, &reliability, NULL)) {
    profile.reliability = reliability == DDS_RELIABILITY_RELIABLE ?
      RMW_QOS_POLICY_RELIABILITY_RELIABLE : RMW_QOS_POLICY_RELIABILITY_BEST_EFFORT;
  }

  dds_durability_kind_t durability;
  if (dds_qget_durability(qos, &durability) && durability <= DDS_DURABILITY_TRANSIENT_LOCAL) {
    profile.durability = durability == DDS_DURABILITY_VOLATILE ?
      RMW_QOS_POLICY_DURABILITY_VOLATILE : RMW_QOS_POLICY_DURABILITY_TRANSIENT_LOCAL;
  }

  // Both DDS and rmw treat INT64_MAX nanoseconds as infinite.
  dds_duration_t lease_duration = DDS_INFINITY, deadline = DDS_INFINITY, lifespan = DDS_INFINITY;
  dds_liveliness_kind_t liveliness;
  if (dds_qget_liveliness(qos, &liveliness, &lease_duration) &&
    liveliness != DDS_LIVELINESS_MANUAL_BY_PARTICIPANT)
  {
    profile.liveliness = liveliness == DDS_LIVELINESS_AUTOMATIC ?
      RMW_QOS_POLICY_LIVELINESS_AUTOMATIC : RMW_QOS_POLICY_LIVELINESS_MANUAL_BY_TOPIC;
  }
  dds_qget_deadline(qos, &deadline);
  dds_qget_lifespan(qos, &lifespan);
  profile.liveliness_lease_duration = rmw_time_from_nsec(lease_duration);
  profile.deadline = rmw_time_from_nsec(deadline);
  profile.lifespan = rmw_time_from_nsec(lifespan);
  return profile;
}
