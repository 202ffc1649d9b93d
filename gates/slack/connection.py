"""Keeping a Socket Mode connection open through outages and Slack's own rotation."""

from collections.abc import Callable
from threading import Event, Thread

from slack_sdk.socket_mode import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest

from gates.slack.api import SDK_LOG, SlackError, log, socket_address
from gates.slack.blocks import Payload
from rule_pool.settings.approval import Slack

Handler = Callable[[Payload, Callable[[Payload], None]], None]
"""Takes an interaction, and the function that acknowledges it."""

_PROBE_EVERY = 1.0


class _Session(SocketModeClient):
    """One connection. The SDK's own reconnection never backs off, and is deaf while it closes the old one."""

    def __init__(self, address: str, handle: Handler) -> None:
        super().__init__(app_token="", logger=SDK_LOG)
        self.wss_uri, self.spent, self._handle = address, Event(), handle
        self.socket_mode_request_listeners.append(self._receive)

    def connect_to_new_endpoint(self, force: bool = False) -> None:
        self.spent.set()

    def probe(self) -> None:
        """Left alone, the SDK spins for half a minute on a connection that ended without a goodbye."""
        try:
            if self.current_session:
                self.current_session.ping()
        except OSError:
            self.disconnect()
            self.spent.set()

    def retire(self) -> None:
        """Closing waits for a read to time out, so nobody waits for it."""
        Thread(target=self.close, daemon=True).start()

    def _receive(self, _: object, request: SocketModeRequest) -> None:
        def acknowledge(reply: Payload) -> None:
            envelope: Payload = {"envelope_id": request.envelope_id}
            self.send_socket_mode_response(envelope | {"payload": reply} if reply else envelope)

        self._handle(request.payload, acknowledge)


def stay_connected(settings: Slack, handle: Handler, stop: Event) -> None:
    session, failures = None, 0
    while not stop.is_set():
        try:
            previous, session = session, _connect(settings, handle)
        except SlackError as error:
            if not failures:
                log.warning("Slack's buttons will not work until it connects. %s", error)
            failures += 1
            stop.wait(error.pause(failures))
            continue
        log.info("Connected to Slack.")
        failures = 0
        if previous:
            previous.retire()
        while not stop.is_set() and not session.spent.wait(_PROBE_EVERY):
            session.probe()
    if session:
        session.retire()


def _connect(settings: Slack, handle: Handler) -> _Session:
    session = _Session(socket_address(settings), handle)
    session.connect()
    if not session.is_connected():
        session.retire()
        raise SlackError("Slack's socket cannot be reached.")
    return session
