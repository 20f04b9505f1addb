#include "load_service.hpp"

#include <thread>

#include "rmw/get_node_info_and_types.h"
#include "rmw/qos_profiles.h"
#include "rosidl_typesupport_cpp/service_type_support.hpp"
#include "std_srvs/srv/set_bool.hpp"

#include "graph.hpp"

namespace bench
{
namespace
{

using LoadNode = std_srvs::srv::SetBool;
constexpr char kServiceName[] = "/container/load_node";
/// Simulates a client library's time to deliver a reply. Without it, the query often precedes
/// DDS's own discovery, on stock too.
constexpr std::chrono::milliseconds kClientLatency{1};

const rosidl_service_type_support_t * get_load_type_support()
{
  return rosidl_typesupport_cpp::get_service_type_support_handle<LoadNode>();
}

/// Blocks, as an executor does, until `service` or `client` has data. The other one is null.
void wait_for_data(rmw_context_t * context, void * service, void * client)
{
  rmw_wait_set_t * wait_set = check_handle(rmw_create_wait_set(context, 1));
  rmw_services_t services{service ? 1u : 0u, &service};
  rmw_clients_t clients{client ? 1u : 0u, &client};
  rmw_subscriptions_t subscriptions{};
  rmw_guard_conditions_t guard_conditions{};
  rmw_events_t events{};
  const rmw_time_t timeout{40, 0};
  check_ok(
    rmw_wait(&subscriptions, &guard_conditions, &services, &clients, &events, wait_set, &timeout));
  check_ok(rmw_destroy_wait_set(wait_set));
}

bool has_all_services(const rmw_node_t * observer, const std::string & name)
{
  NamesAndTypes services;
  const rmw_ret_t result = rmw_get_service_names_and_types_by_node(
    observer, &allocator, name.c_str(), kRobotNamespace, &services.value);
  rcutils_reset_error();
  return result == RMW_RET_OK && services.value.names.size == kServicesPerNode;
}

}  // namespace

LoadService::LoadService(const Node & node)
: node_(node.get_handle()), service_(check_handle(rmw_create_service(
      node_, get_load_type_support(), kServiceName, &rmw_qos_profile_services_default))) {}

void LoadService::handle_request(const std::function<std::string(bool is_load)> & handler)
{
  rmw_service_info_t header{};
  LoadNode::Request request;
  for (bool is_taken = false; !is_taken; ) {
    wait_for_data(node_->context, service_->data, nullptr);
    check_ok(rmw_take_request(service_, &header, &request, &is_taken));
  }
  LoadNode::Response response;
  response.message = handler(request.data);
  check_ok(rmw_send_response(service_, &header.request_id, &response));
}

LoadClient::LoadClient(const Node & node)
: node_(node.get_handle()), client_(check_handle(rmw_create_client(
      node_, get_load_type_support(), kServiceName, &rmw_qos_profile_services_default)))
{
  poll_until(
    [&] {
      bool is_available = false;
      check_ok(rmw_service_server_is_available(node_, client_, &is_available));
      return is_available;
    }, "the load service");
}

std::string LoadClient::call_service(bool is_load)
{
  LoadNode::Request request;
  request.data = is_load;
  int64_t sequence_number = 0;
  check_ok(rmw_send_request(client_, &request, &sequence_number));
  rmw_service_info_t header{};
  LoadNode::Response response;
  for (bool is_taken = false; !is_taken; ) {
    wait_for_data(node_->context, nullptr, client_->data);
    check_ok(rmw_take_response(client_, &header, &response, &is_taken));
  }
  std::this_thread::sleep_for(kClientLatency);
  return response.message;
}

StaleCounts LoadClient::count_stale_results(size_t node_count, std::chrono::milliseconds interval)
{
  StaleCounts counts;
  for (size_t index = 0; index < node_count; ++index) {
    const std::string name = call_service(true);
    counts.missing_node_count += !is_node_listed(node_, name);
    counts.missing_services_count += !has_all_services(node_, name);
    std::this_thread::sleep_for(interval);
  }
  for (size_t index = 0; index < node_count; ++index) {
    counts.stale_node_count += is_node_listed(node_, call_service(false));
  }
  return counts;
}

}  // namespace bench
