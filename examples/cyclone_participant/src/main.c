// A ROS 2 participant on Cyclone DDS that uses the C ABI as an RMW would.
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "check.h"
#include "entities.h"
#include "listing.h"

static const char HELP_TEXT[] =
  "usage: cyclone_participant [OPTION]...\n"
  "Joins ROS_DOMAIN_ID on this machine, and creates nodes and endpoints. It then prints the\n"
  "discovered graph, and again for each line of input. It exits at the end of its input.\n"
  "\n"
  "  --enclave NAME       The enclave (default /)\n"
  "  --keystore DIRECTORY Use DDS Security, with the files in DIRECTORY/enclaves/NAME\n"
  "  --permissive         Run in plaintext if one of those files is absent\n"
  "\n"
  "These are executed in order:\n"
  "  --node /NAME         Create a node, which owns the endpoints that follow\n"
  "  --publisher /TOPIC, --subscription /TOPIC, --service /NAME, --client /NAME\n"
  "                       Create one. A name with no leading slash is a DDS topic's.\n"
  "  --remove-node        Remove the node, but keep its endpoints\n"
  "  --lose-endpoint      Delete the last endpoint, but keep announcing it\n"
  "\n"
  "These apply to the next publisher, subscription, service or client:\n"
  "  --type PACKAGE/msg/NAME (default std_msgs/msg/String, or std_srvs/srv/Empty)\n"
  "  --type-hash RIHS01_..., --best-effort, --transient-local, --keyed\n";

// An option that creates an entity has that entity's RDC_ENTITY_* as its code.
enum
{
  OPT_ENCLAVE = 256, OPT_KEYSTORE, OPT_PERMISSIVE, OPT_REMOVE_NODE, OPT_LOSE_ENDPOINT, OPT_TYPE,
  OPT_TYPE_HASH, OPT_BEST_EFFORT, OPT_TRANSIENT_LOCAL, OPT_KEYED, OPT_HELP,
};

static const struct option OPTIONS[] = {
  {"enclave", required_argument, NULL, OPT_ENCLAVE},
  {"keystore", required_argument, NULL, OPT_KEYSTORE},
  {"permissive", no_argument, NULL, OPT_PERMISSIVE},
  {"node", required_argument, NULL, RDC_ENTITY_NODE},
  {"publisher", required_argument, NULL, RDC_ENTITY_PUBLISHER},
  {"subscription", required_argument, NULL, RDC_ENTITY_SUBSCRIPTION},
  {"service", required_argument, NULL, RDC_ENTITY_SERVICE},
  {"client", required_argument, NULL, RDC_ENTITY_CLIENT},
  {"remove-node", no_argument, NULL, OPT_REMOVE_NODE},
  {"lose-endpoint", no_argument, NULL, OPT_LOSE_ENDPOINT},
  {"type", required_argument, NULL, OPT_TYPE},
  {"type-hash", required_argument, NULL, OPT_TYPE_HASH},
  {"best-effort", no_argument, NULL, OPT_BEST_EFFORT},
  {"transient-local", no_argument, NULL, OPT_TRANSIENT_LOCAL},
  {"keyed", no_argument, NULL, OPT_KEYED},
  {"help", no_argument, NULL, OPT_HELP},
  {0},
};

static dds_domainid_t read_domain_id(void)
{
  const char * domain_text = getenv("ROS_DOMAIN_ID");
  char * parse_end;
  unsigned long domain_id = strtoul(domain_text ? domain_text : "", &parse_end, 10);
  if (*parse_end || domain_id > 232) {
    exit_with_error("ROS_DOMAIN_ID must be a number from 0 to 232");
  }
  return (dds_domainid_t)domain_id;
}

// The first pass over the arguments, before there is a participant.
static participant_options_t read_participant_options(int argc, char ** argv)
{
  participant_options_t options = {.domain_id = read_domain_id(), .enclave = "/"};
  for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1; ) {
    switch (option) {
      case OPT_ENCLAVE: options.enclave = optarg; break;
      case OPT_KEYSTORE: options.keystore = optarg; break;
      case OPT_PERMISSIVE: options.is_permissive = true; break;
      case OPT_HELP: fputs(HELP_TEXT, stdout); exit(EXIT_SUCCESS);
      case '?': exit_with_error("try --help");
    }
  }
  if (optind < argc) {
    exit_with_error("every argument must belong to an option: try --help");
  }
  if (options.enclave[0] != '/') {
    exit_with_error("the name of an enclave must start with a slash");
  }
  return options;
}

// The second pass over the arguments, which executes the entity options in order.
static void create_entities(const participant_t * participant, int argc, char ** argv)
{
  const char * node_name = NULL;
  endpoint_options_t next_options = {0};
  dds_entity_t last_endpoint = 0;
  optind = 0;
  for (int option; (option = getopt_long(argc, argv, "", OPTIONS, NULL)) != -1; ) {
    switch (option) {
      case OPT_TYPE: next_options.type = optarg; break;
      case OPT_TYPE_HASH: next_options.type_hash = optarg; break;
      case OPT_BEST_EFFORT: next_options.is_best_effort = true; break;
      case OPT_TRANSIENT_LOCAL: next_options.is_transient_local = true; break;
      case OPT_KEYED: next_options.is_keyed = true; break;
      case RDC_ENTITY_NODE:
        node_name = optarg;
        update_node(participant, RDC_ADD, node_name);
        break;
      case RDC_ENTITY_PUBLISHER:
      case RDC_ENTITY_SUBSCRIPTION:
      case RDC_ENTITY_SERVICE:
      case RDC_ENTITY_CLIENT:
        last_endpoint =
          create_entity(participant, node_name, (rdc_entity_t)option, optarg, &next_options);
        next_options = (endpoint_options_t) {0};
        break;
      case OPT_REMOVE_NODE:
        if (!node_name) {
          exit_with_error("--remove-node must follow --node");
        }
        update_node(participant, RDC_REMOVE, node_name);
        node_name = NULL;
        break;
      case OPT_LOSE_ENDPOINT:
        check_dds(dds_delete(last_endpoint), "delete the last endpoint");
        break;
    }
  }
}

int main(int argc, char ** argv)
{
  participant_options_t options = read_participant_options(argc, argv);
  participant_t participant;
  participant_init(&participant, &options);
  create_entities(&participant, argc, argv);
  for (int character = '\n'; character != EOF; character = getchar()) {
    if (character == '\n') {
      print_graph(&participant.context.graph_cache);
    }
  }
  participant_fini(&participant);
  return EXIT_SUCCESS;
}
