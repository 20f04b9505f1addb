<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>rmw_dds_common</name>
  <version>0.3.0</version>
  <description>
    The layer that DDS-based RMWs share: graph cache, discovery messages, and QoS, GID, time and
    security helpers. A Rust core behind a C ABI, with a C++ shim that is source and binary
    compatible with ROS 2's own rmw_dds_common.
  </description>
  <maintainer email="maintainers@users.noreply.rmwddscommon.example">The project's maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <!-- Rust is not listed: rosdep's cargo is too old. docs/install.md says how to install it. -->
  <buildtool_depend>libclang-dev</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>

  <depend>rcpputils</depend>
  <depend>rcutils</depend>
  <depend>rmw</depend>
  <depend condition="$ROS_DISTRO != humble and $ROS_DISTRO != jazzy">rmw_security_common</depend>
  <depend>rosidl_runtime_c</depend>
  <depend>rosidl_runtime_cpp</depend>
  <depend>rosidl_typesupport_introspection_c</depend>
  <depend>rosidl_typesupport_introspection_cpp</depend>

  <exec_depend>rosidl_default_runtime</exec_depend>

  <test_depend>gtest</test_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
