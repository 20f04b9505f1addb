//! The grouping of DDS topics into ROS topics, services and actions.

use crate::fixtures::*;
use rmw_dds_common_rs::inspect::{GraphResource, Role, collect_resources};

#[test]
fn a_resource_has_the_kind_types_and_roles_of_its_dds_topics() {
    let graph = parse_snapshot(&format!(
        "W rt/a p::msg::dds_::B_, R rt/a p::msg::dds_::A_, R rt/a p::msg::dds_::A_, \
         W rq/aRequest p::srv::dds_::S_Request_, R rr/aReply p::srv::dds_::S_Response_, \
         {}, R rt/spin/_action/status, W plain",
        format_action("/dock", "R", "Dock", "/server")
    ));
    let summarize_resource = |resource: &GraphResource<16>| {
        let types = Vec::from_iter(resource.collect_types(&graph)).join(&b' ');
        let [providers, consumers] = Role::ALL.map(|role| {
            format!("{}={}", resource.kind.get_role_name(role), resource.get_endpoints(role).len())
        });
        let [name, types] = [resource.name, &types].map(to_lossy_string);
        format!("{} {name} [{types}] {providers} {consumers}", resource.kind.name())
    };
    assert_eq!(
        Vec::from_iter(collect_resources(&graph).iter().map(summarize_resource)),
        [
            "topic /a [p/msg/A p/msg/B] publisher=1 subscription=2",
            "service /a [p/srv/S] server=0 client=1",
            "action /dock [p/action/Dock] server=1 client=0",
            "action /spin [unknown] server=0 client=0",
            "dds plain [T] publisher=1 subscription=0",
        ]
    );
}
