// GID helpers and the time clamp.

#include <iomanip>
#include <sstream>

#include "compare/suites.hpp"
#include "rmw_dds_common/gid_utils.hpp"
#include "rmw_dds_common/time_utils.hpp"

namespace compare
{

void call_gid_functions(Random & random)
{
  const rmw_gid_t left_gid = generate_gid(random);
  rmw_gid_t right_gid = generate_gid(random);
  TranscriptLine("operator()") << left_gid << right_gid <<
    rmw_dds_common::Compare_rmw_gid_t()(left_gid, right_gid);
  TranscriptLine("operator==") << left_gid << right_gid <<
    rmw_dds_common::operator==(left_gid, right_gid);

  // The stream's flags affect the text, and the trailing 255 records their final state.
  std::ostringstream stream;
  for (auto manipulator : {std::hex, std::uppercase, std::showbase, std::left}) {
    if (random.generate_bool(8)) {
      stream << manipulator;
    }
  }
  stream << std::setw(random.generate_bool(8) ? 60 : 0);
  rmw_dds_common::operator<<(stream, left_gid) << ' ' << 255;
  TranscriptLine("operator<<") << left_gid << stream.str();

  GidMessage message = to_gid_message(right_gid);
  rmw_dds_common::convert_gid_to_msg(&left_gid, &message);
  TranscriptLine("convert_gid_to_msg") << left_gid << message;
  rmw_dds_common::convert_msg_to_gid(&message, &right_gid);
  TranscriptLine("convert_msg_to_gid") << message << right_gid <<
    (right_gid.implementation_identifier == nullptr);
}

void call_clamp_time(Random & random)
{
  static const uint64_t kBoundaries[] = {
    0, kNsPerSecond, 2 * kNsPerSecond, INT_MAX, UINT_MAX, INT_MAX * kNsPerSecond,
    (INT_MAX + 1ULL) * kNsPerSecond, INT64_MAX,
  };
  rmw_time_t time;
  for (uint64_t * field : {&time.sec, &time.nsec}) {
    *field = random.generate_bool(4) ? random.generate_uint64() :
      random.choose_element(kBoundaries);
    *field += random.generate_int(5) - 2;
  }
  TranscriptLine("clamp_rmw_time_to_dds_time") << time <<
    rmw_dds_common::clamp_rmw_time_to_dds_time(time);
}

}  // namespace compare
