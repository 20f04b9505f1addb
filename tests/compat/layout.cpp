// Prints the layout of the generated messages in the headers that it is built against.
// cmake/probes/layout.cpp compares GraphCache and Context with stock in every build.

#include <cstddef>
#include <cstdio>
#include <type_traits>

#include "rmw_dds_common/msg/participant_entities_info.hpp"

#define PRINT_TYPE(Type) \
  std::printf( \
    #Type " size=%zu align=%zu polymorphic=%d\n", \
    sizeof(Type), alignof(Type), std::is_polymorphic<Type>::value)

#define PRINT_MEMBER(Type, member) \
  std::printf( \
    #Type "::" #member " offset=%zu size=%zu\n", offsetof(Type, member), sizeof(Type::member))

int main()
{
  using rmw_dds_common::msg::Gid;
  using rmw_dds_common::msg::NodeEntitiesInfo;
  using rmw_dds_common::msg::ParticipantEntitiesInfo;

  PRINT_TYPE(Gid);
  PRINT_TYPE(NodeEntitiesInfo);
  PRINT_MEMBER(NodeEntitiesInfo, node_namespace);
  PRINT_MEMBER(NodeEntitiesInfo, node_name);
  PRINT_MEMBER(NodeEntitiesInfo, reader_gid_seq);
  PRINT_MEMBER(NodeEntitiesInfo, writer_gid_seq);
  PRINT_TYPE(ParticipantEntitiesInfo);
  PRINT_MEMBER(ParticipantEntitiesInfo, gid);
  PRINT_MEMBER(ParticipantEntitiesInfo, node_entities_info_seq);
}
