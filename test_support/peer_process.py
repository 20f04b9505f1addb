"""An rclpy process that executes commands: `python3 -m test_support.peer_process`.

Each line of input is {"command": <a CommandHandler method>, <its arguments by name>...}, and
produces one line of output: {"result": ...} or {"error": ...}. End of input shuts ROS down.
"""

import json
import os
import sys
import threading
import timeit
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TextIO

import rclpy
import rclpy.logging
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import qos_profile_sensor_data
from rclpy.signals import SignalHandlerOptions
from std_msgs.msg import String
from std_srvs.srv import Trigger

from test_support.snapshot import take_snapshot

# The index of a node or an endpoint in CommandHandler._entities.
Handle = int


def _get_qos(name: str) -> Any:
    """Looks up the best-available profile lazily, because Humble does not have it."""
    if name == "best_available":
        return rclpy.qos.qos_profile_best_available
    return {"default": 10, "best_effort": qos_profile_sensor_data}[name]


class CommandHandler:
    """Each `create_` command returns a handle, which later commands take as an argument."""

    def __init__(self, executor: Any) -> None:
        self._executor = executor
        self._entities: list[Any] = []
        self._messages: list[list[str]] = []

    def _add_entity(self, entity: Any, messages: list[str] | None = None) -> Handle:
        self._entities.append(entity)
        self._messages.append([] if messages is None else messages)
        return len(self._entities) - 1

    def list_mapped_files(self) -> list[str]:
        """Returns the path of every file that this process has mapped."""
        lines = Path("/proc/self/maps").read_text().splitlines()
        return sorted({line[line.index("/") :] for line in lines if "/" in line})

    def set_log_level(self, name: str) -> None:
        rclpy.logging.set_logger_level("", rclpy.logging.get_logging_severity_from_string(name))

    def create_node(self, name: str, namespace: str = "/") -> Handle:
        node = rclpy.create_node(name, namespace=namespace)
        self._executor.add_node(node)
        return self._add_entity(node)

    def destroy_node(self, node: Handle) -> None:
        self._executor.remove_node(self._entities[node])
        self._entities[node].destroy_node()

    def create_publisher(self, node: Handle, topic: str, qos: str = "default") -> Handle:
        return self._add_entity(self._entities[node].create_publisher(String, topic, _get_qos(qos)))

    def create_subscription(self, node: Handle, topic: str, qos: str = "default") -> Handle:
        messages: list[str] = []
        subscription = self._entities[node].create_subscription(
            String, topic, lambda message: messages.append(message.data), _get_qos(qos)
        )
        return self._add_entity(subscription, messages)

    def create_service(self, node: Handle, name: str, reply: str = "") -> Handle:
        service = self._entities[node].create_service(
            Trigger, name, lambda _request, _response: Trigger.Response(message=reply)
        )
        return self._add_entity(service)

    def create_client(self, node: Handle, name: str) -> Handle:
        return self._add_entity(self._entities[node].create_client(Trigger, name))

    def publish_message(self, publisher: Handle, text: str) -> None:
        self._entities[publisher].publish(String(data=text))

    def send_request(self, client: Handle) -> None:
        future = self._entities[client].call_async(Trigger.Request())
        future.add_done_callback(lambda _: self._messages[client].append(future.result().message))

    def get_messages(self, entity: Handle) -> list[str]:
        """Returns the messages that a subscription has received, or a client's replies."""
        return self._messages[entity]

    def get_graph(self, node: Handle) -> dict[str, Any]:
        return take_snapshot(self._entities[node])

    def _bind_method(self, entity: Handle, name: str, args: list[Any] | None) -> Callable[[], Any]:
        return partial(getattr(self._entities[entity], name), *(args or []))

    def call_method(self, entity: Handle, method: str, args: list[Any] | None = None) -> Any:
        """Calls an rclpy method of `entity`. Its result must be serializable as JSON."""
        return self._bind_method(entity, method, args)()

    def time_method(
        self, entity: Handle, method: str, call_count: int, args: list[Any] | None = None
    ) -> float:
        """Returns the mean seconds for one call of an rclpy method. Callbacks are blocked."""
        bound_method = self._bind_method(entity, method, args)
        return timeit.timeit(bound_method, number=call_count) / call_count


def _execute_command(handler: CommandHandler, line: str, reply_stream: TextIO) -> None:
    try:
        request = json.loads(line)
        reply = json.dumps({"result": getattr(handler, request.pop("command"))(**request)})
    except Exception:
        reply = json.dumps({"error": traceback.format_exc()})
    print(reply, file=reply_stream, flush=True)


def main() -> None:
    # Fast DDS logs to standard output, so replies are written to a separate file descriptor.
    reply_stream = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    executor = SingleThreadedExecutor()
    handler = CommandHandler(executor)
    shutdown_event = threading.Event()

    def read_commands() -> None:
        for line in sys.stdin:
            executor.create_task(_execute_command, handler, line, reply_stream)
        executor.create_task(shutdown_event.set)

    threading.Thread(target=read_commands, daemon=True).start()
    while not shutdown_event.is_set():
        executor.spin_once()
    for node in executor.get_nodes():
        node.destroy_node()
    executor.shutdown()
    rclpy.shutdown()


if __name__ == "__main__":
    main()
