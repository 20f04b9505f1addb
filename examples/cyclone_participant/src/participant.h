// The equivalent of rmw_init and rmw_context_fini.
#ifndef PARTICIPANT_H_
#define PARTICIPANT_H_

#include "dds/dds.h"
#include "rmw_dds_common_rs.h"

typedef struct
{
  dds_domainid_t domain_id;
  const char * enclave;
  // A keystore in the layout of `ros2 security`, or null to run in plaintext.
  const char * keystore;
  // Whether to run in plaintext if the enclave lacks a file.
  bool is_permissive;
} participant_options_t;

// It must not move between participant_init and participant_fini.
typedef struct
{
  rdc_context_t context;
  dds_entity_t handle;
  dds_entity_t announcement_writer;
} participant_t;

void participant_init(participant_t * participant, const participant_options_t * options);

void participant_fini(participant_t * participant);

#endif  // PARTICIPANT_H_
