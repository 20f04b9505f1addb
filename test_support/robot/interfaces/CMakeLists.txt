cmake_minimum_required(VERSION 3.20)
project(robot_interfaces LANGUAGES C CXX)

# No message is ever sent, so optimising would only make the build slower.
set(CMAKE_C_FLAGS_RELEASE "")
set(CMAKE_CXX_FLAGS_RELEASE "")

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
rosidl_generate_interfaces(${PROJECT_NAME} action/Task.action DEPENDENCIES action_msgs)
ament_package()
