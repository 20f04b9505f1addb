// One line for each call: the function name, the arguments and all results.

#ifndef COMPARE__TRANSCRIPT_HPP_
#define COMPARE__TRANSCRIPT_HPP_

#include <cstdio>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "rmw/error_handling.h"
#include "support/query_results.hpp"

namespace compare
{

using namespace support;  // NOLINT

/// A return code. Error messages are not compared, but a successful call must not set one.
struct ReturnCode
{
  rmw_ret_t code;
};

class TranscriptLine
{
public:
  explicit TranscriptLine(const char * function)
  : text_(function) {}

  TranscriptLine(const TranscriptLine &) = delete;

  ~TranscriptLine()
  {
    std::puts(text_.c_str());
    rmw_reset_error();
    ++line_count;
  }

  TranscriptLine & operator<<(std::string_view bytes)
  {
    text_ += " \"";
    for (char byte : bytes) {
      if (byte >= ' ' && byte <= '~' && byte != '\\' && byte != '"') {
        text_ += byte;
      } else {
        text_ += '\\';
        append_hex(byte);
      }
    }
    text_ += '"';
    return *this;
  }

  template<typename T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  TranscriptLine & operator<<(T number)
  {
    text_ += ' ' + std::to_string(number);
    return *this;
  }

  /// Reads the bits, because some policies are out of their enum's range.
  template<typename T, std::enable_if_t<std::is_enum_v<T>, int> = 0>
  TranscriptLine & operator<<(const T & policy)
  {
    std::underlying_type_t<T> number;
    std::memcpy(&number, &policy, sizeof(number));
    return *this << number;
  }

  template<size_t N>
  TranscriptLine & operator<<(const uint8_t (& bytes)[N]) {return append_hex_bytes(bytes, N);}

  template<typename T>
  TranscriptLine & operator<<(const std::vector<T> & items)
  {
    text_ += " [";
    for (const T & item : items) {
      *this << item;
    }
    text_ += " ]";
    return *this;
  }

  TranscriptLine & operator<<(ReturnCode status)
  {
    text_ += status.code == RMW_RET_OK && rmw_error_is_set() ? " -> with a message" : " ->";
    return *this << status.code;
  }

  TranscriptLine & operator<<(const rmw_gid_t & gid) {return *this << gid.data;}
  TranscriptLine & operator<<(const GidMessage & gid) {return append_hex_bytes(gid.data.data(),
    gid.data.size());}
  TranscriptLine & operator<<(const rmw_time_t & time) {return *this << time.sec << time.nsec;}

  TranscriptLine & operator<<(const Node & node)
  {
    return *this << node.node_namespace << node.node_name << node.reader_gid_seq <<
           node.writer_gid_seq;
  }

  TranscriptLine & operator<<(const Announcement & message)
  {
    return *this << message.gid << message.node_entities_info_seq;
  }

  TranscriptLine & operator<<(const rmw_qos_profile_t & qos)
  {
    return *this << qos.history << qos.depth << qos.reliability << qos.durability << qos.deadline <<
           qos.lifespan << qos.liveliness << qos.liveliness_lease_duration <<
           qos.avoid_ros_namespace_conventions;
  }

#if SINCE_JAZZY
  TranscriptLine & operator<<(const rosidl_type_hash_t & hash) {return *this << hash.version <<
    hash.value;}
#endif

  static inline size_t line_count = 0;

private:
  void append_hex(uint8_t byte)
  {
    text_ += "0123456789abcdef"[byte >> 4];
    text_ += "0123456789abcdef"[byte & 15];
  }

  TranscriptLine & append_hex_bytes(const uint8_t * bytes, size_t size)
  {
    text_ += ' ';
    for (size_t i = 0; i < size; ++i) {
      append_hex(bytes[i]);
    }
    return *this;
  }

  std::string text_;
};

}  // namespace compare

#endif  // COMPARE__TRANSCRIPT_HPP_
