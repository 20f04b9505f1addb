cmake_minimum_required(VERSION 3.16)
project(cyclone_participant LANGUAGES C)

find_package(rmw_dds_common_rs REQUIRED)
find_package(CycloneDDS 0.10 REQUIRED)

# A GID has 24 bytes on Humble, and 16 since.
file(READ "${rmw_dds_common_rs_DIR}/../../rmw_dds_common/msg/Gid.msg" gid_message)
string(REGEX MATCH "[0-9]+" GID_SIZE "${gid_message}")
configure_file(messages.idl.in messages.idl)
# idlc_generate passes _language to idlc, and find_package may have set it.
unset(_language)
# RMWs match topics by the name of their type, so these types carry no XTypes information.
idlc_generate(TARGET messages FILES "${PROJECT_BINARY_DIR}/messages.idl" NO_TYPE_INFO)

add_executable(cyclone_participant
  src/announcement.c
  src/check.c
  src/discovery.c
  src/entities.c
  src/listing.c
  src/main.c
  src/participant.c
  src/qos.c
  src/type_lookup.c)
set_target_properties(cyclone_participant PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON)
target_compile_options(cyclone_participant PRIVATE -Wall -Wextra)
target_link_libraries(cyclone_participant PRIVATE rmw_dds_common::rs CycloneDDS::ddsc messages)
