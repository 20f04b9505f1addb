#include <string>
#include <vector>

#include "compare/suites.hpp"

#if SINCE_JAZZY

#include "rmw/impl/cpp/key_value.hpp"
#include "rmw_dds_common/qos.hpp"

namespace compare
{

namespace
{

#define NAME_AND_FUNCTION(function) #function, rmw_dds_common::function

const struct
{
  const char * key;
  const char * parse_name;
  decltype(&rmw_dds_common::parse_type_hash_from_user_data) parse_hash;
  const char * encode_name;
  decltype(&rmw_dds_common::encode_type_hash_for_user_data_qos) encode_hash;
} kHashFields[] = {
  {"typehash", NAME_AND_FUNCTION(parse_type_hash_from_user_data),
    NAME_AND_FUNCTION(encode_type_hash_for_user_data_qos)},
#if SINCE_LYRICAL
  {"sertypehash", NAME_AND_FUNCTION(parse_sertype_hash_from_user_data),
    NAME_AND_FUNCTION(encode_sertype_hash_for_user_data_qos)},
#endif
};

std::string generate_hash_text(Random & random)
{
  static const Strings kInvalidPrefixes = {"RIHS00_", "RIHS02_", "RIHS1_", "rihs01_", "RIHS01", ""};
  static const char kInvalidBytes[] = "gG-x \xff";  // Includes the terminating NUL.
  const std::string digits = random.generate_bool(4) ? "0123456789ABCDEF" : "0123456789abcdef";
  std::string text = random.generate_bool(12) ? random.choose_element(kInvalidPrefixes) : "RIHS01_";
  for (size_t size = random.generate_bool(12) ? 62 + random.generate_int(5) : 64; size > 0;
    --size) {
    text += random.choose_element(digits);
  }
  if (random.generate_bool(12)) {
    const char invalid_byte = random.choose_element(kInvalidBytes);
    random.choose_element(text) = invalid_byte;
  }
  return text;
}

std::string generate_user_data(Random & random)
{
  static const Strings kKeys = {
    "typehash", "typehash", "typehash", "typehash", "sertypehash", "sertypehash", "TypeHash",
    "typehash2", "note=typehash",
  };
  static const Strings kOtherFields = {
    "enclave=/", "a=b=c", "k=\xff", "my_key=1", "plain text", "=", "", "typehash", "typehash=",
  };
  static const Strings kSeparators = {"; ", ";\n", ";;", {";\0", 2}, {"\0", 1}};
  std::string text;
  for (size_t field_count = random.generate_int(4); field_count > 0; --field_count) {
    if (random.generate_bool(3)) {
      text += random.choose_element(kOtherFields);
    } else {
      text += random.choose_element(kKeys) + "=";
      text += generate_hash_text(random);
    }
    if (field_count > 1 || !random.generate_bool(4)) {
      text += random.generate_bool(10) ? random.choose_element(kSeparators) : ";";
    }
  }
  return text;
}

/// rmw's parser drops every field if one is malformed, stops at a NUL after a field, and treats a
/// doubled ';' as part of the preceding value.
bool does_stock_drop_hash(const std::string & text, const std::string & key)
{
  const size_t key_offset = text.rfind(key + "=");
  if (key_offset == std::string::npos) {
    return false;
  }
  const auto fields = rmw::impl::cpp::parse_key_value({text.begin(), text.end()});
  const auto match = fields.find(key);
  return fields.empty() || text.find('\0') < key_offset ||
         (match != fields.end() && match->second.back() == ';');
}

}  // namespace

void call_user_data_function(Random & random)
{
  const auto & field = random.choose_element(kHashFields);
  rosidl_type_hash_t hash = generate_hash(random);
  if (random.generate_bool(5)) {
    std::string text = "stale";
    TranscriptLine(field.encode_name) << hash << ReturnCode{field.encode_hash(hash, text)} << text;
    return;
  }
  const std::string text = generate_user_data(random);
  const auto * data = inject_null(random, reinterpret_cast<const uint8_t *>(text.data()));
  if ((data == nullptr && text.empty()) || does_stock_drop_hash(text, field.key)) {
    return;  // Both cases differ from stock.
  }
  const rmw_ret_t status = field.parse_hash(data, text.size(), hash);
  TranscriptLine line(field.parse_name);
  line << text << ReturnCode{status};
  if (status != RMW_RET_ERROR) {  // After an error, `hash` differs from stock's.
    line << hash;
  }
}

}  // namespace compare

#endif
