"""Refuses any request that lacks the studio's secret token, or names another host or origin.

The studio can write the user's files, so other users of the machine and other web pages must not
reach it. The test of Host stops DNS rebinding, and that of Origin stops cross-site requests.
"""

from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

LOOPBACK = "127.0.0.1"
_DEFAULT_PORT = ":80"  # browsers leave it out of the headers Host and Origin
_REFUSAL = "Open the address that logicpref studio printed. Each run has a new one.\n"
_HEADERS = {
    # Vue needs inline scripts and eval. Nothing may come from another place, or go to one.
    "content-security-policy": "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; "
    "frame-ancestors 'none'; form-action 'none'",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
}


class Guard:
    """ASGI middleware that checks each request, and adds security headers to the response.

    The token is the first part of every path. A cookie would not do, since browsers send it to all
    other ports of the same host.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app, self._token = app, token.encode()
        self._hosts = {
            f"{name}:{port}".removesuffix(_DEFAULT_PORT) for name in (LOOPBACK, "localhost")
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        if scope["type"] == "lifespan" or self._admits(scope):
            await self.app(scope, receive, send_with_headers)
        elif scope["type"] == "websocket":
            await WebSocketClose()(scope, receive, send)
        else:
            refusal = PlainTextResponse(_REFUSAL, 403)
            await refusal(scope, receive, send)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host = headers.get("host", "").removesuffix(_DEFAULT_PORT)
        own_origin = f"http://{host}"
        token = scope["path"].removeprefix("/").partition("/")[0]
        return (
            host in self._hosts
            and headers.get("origin", own_origin).removesuffix(_DEFAULT_PORT) == own_origin
            and compare_digest(token.encode(errors="replace"), self._token)
        )
