#include "participant.h"

#include <string.h>

#include "announcement.h"
#include "check.h"
#include "discovery.h"
#include "rcutils/format_string.h"
#include "rcutils/strdup.h"

static const char RMW_NAME[] = "cyclone_participant";

// No multicast: peers are discovered only on the well-known ports of localhost.
static const char CYCLONE_CONFIG[] =
  "<General><AllowMulticast>false</AllowMulticast></General>"
  "<Discovery><ParticipantIndex>auto</ParticipantIndex>"
  "<MaxAutoParticipantIndex>60</MaxAutoParticipantIndex>"
  "<Peers><Peer address=\"127.0.0.1\"/></Peers></Discovery>"
  // Without key hashes, Fast DDS detects this participant's exit only when its lease expires.
  "<Internal><GenerateKeyhash>true</GenerateKeyhash></Internal>";

// Cyclone's property for each file of an enclave.
static const struct { const char * attribute, * property; } SECURITY_FILES[] = {
  {"IDENTITY_CA", "dds.sec.auth.identity_ca"},
  {"CERTIFICATE", "dds.sec.auth.identity_certificate"},
  {"PRIVATE_KEY", "dds.sec.auth.private_key"},
  {"CRL", "org.eclipse.cyclonedds.sec.auth.crl"},
  {"PERMISSIONS_CA", "dds.sec.access.permissions_ca"},
  {"GOVERNANCE", "dds.sec.access.governance"},
  {"PERMISSIONS", "dds.sec.access.permissions"},
  {0},
};

static const struct { const char * property, * value; } SECURITY_PLUGINS[] = {
  {"dds.sec.auth.library.path", "dds_security_auth"},
  {"dds.sec.auth.library.init", "init_authentication"},
  {"dds.sec.auth.library.finalize", "finalize_authentication"},
  {"dds.sec.crypto.library.path", "dds_security_crypto"},
  {"dds.sec.crypto.library.init", "init_crypto"},
  {"dds.sec.crypto.library.finalize", "finalize_crypto"},
  {"dds.sec.access.library.path", "dds_security_ac"},
  {"dds.sec.access.library.init", "init_access_control"},
  {"dds.sec.access.library.finalize", "finalize_access_control"},
  {0},
};

// For a real RMW, rcl fills in the init options.
static void init_context(rdc_context_t * context, const participant_options_t * config)
{
  rcutils_allocator_t allocator = rcutils_get_default_allocator();
  rmw_init_options_t options = rmw_get_zero_initialized_init_options();
  check_rmw(rdc_init_options_init(RMW_NAME, &options, allocator));
  options.enclave = rcutils_strdup(config->enclave, allocator);
  if (config->keystore) {
    rmw_security_options_t * security = &options.security_options;
    security->security_root_path = rcutils_format_string_limit(
      allocator, SIZE_MAX, "%s/enclaves%s", config->keystore, config->enclave);
    if (!security->security_root_path) {
      exit_with_error("out of memory");
    }
    security->enforce_security = config->is_permissive ?
      RMW_SECURITY_ENFORCEMENT_PERMISSIVE : RMW_SECURITY_ENFORCEMENT_ENFORCE;
  }
  check_rmw(rdc_context_init(context, RMW_NAME, &options, rdc_str("file:"), false));
  check_rmw(rdc_init_options_fini(RMW_NAME, &options));
}

static void set_security(dds_qos_t * qos, const rdc_security_files_t * files)
{
  for (size_t i = 0; SECURITY_PLUGINS[i].property; ++i) {
    dds_qset_prop(qos, SECURITY_PLUGINS[i].property, SECURITY_PLUGINS[i].value);
  }
  for (size_t i = 0; SECURITY_FILES[i].attribute; ++i) {
    for (size_t j = 0; j < files->size; ++j) {
      if (strcmp(files->files[j].attribute, SECURITY_FILES[i].attribute) == 0) {
        dds_qset_prop(qos, SECURITY_FILES[i].property, files->files[j].uri.data);
      }
    }
  }
}

static dds_entity_t create_participant(dds_domainid_t domain_id, const rdc_context_t * context)
{
  check_dds(dds_create_domain(domain_id, CYCLONE_CONFIG), "set up the DDS domain");
  dds_qos_t * qos = dds_create_qos();
  dds_qset_userdata(qos, context->user_data.data, context->user_data.size);
  if (context->security_files.size > 0) {
    set_security(qos, &context->security_files);
  }
  dds_entity_t handle =
    check_dds(dds_create_participant(domain_id, qos, NULL), "join the DDS domain");
  dds_delete_qos(qos);
  return handle;
}

void participant_init(participant_t * participant, const participant_options_t * options)
{
  *participant = (participant_t) {0};
  rdc_context_t * context = &participant->context;
  init_context(context, options);
  dds_entity_t handle = participant->handle = create_participant(options->domain_id, context);

  dds_entity_t topic = announcement_create_topic(handle);
  dds_qos_t * qos = announcement_create_qos(RMW_ENDPOINT_PUBLISHER);
  participant->announcement_writer =
    check_dds(dds_create_writer(handle, topic, qos, NULL), "create a writer");
  dds_delete_qos(qos);

  rmw_gid_t gid = get_entity_gid(handle);
  check_rmw(
    rdc_context_start(context, &gid, announcement_publish, &participant->announcement_writer));
  discovery_start(handle, topic, &context->graph_cache);
}

void participant_fini(participant_t * participant)
{
  // This notifies the peers, and waits for the listeners that use the cache.
  check_dds(dds_delete(DDS_CYCLONEDDS_HANDLE), "leave the DDS domain");
  check_rmw(rdc_context_fini(&participant->context));
}
