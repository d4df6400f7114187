"""Only this computer's own pages may talk to the server."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

UPLOAD_MB = 50
_FORM_BYTES = 100_000  # around an uploaded file
_POLICY = (
    "default-src 'self' data: blob: 'unsafe-inline' 'unsafe-eval'; connect-src 'self' ws://{host}; "
    "frame-ancestors 'none'; form-action 'self'"
)


class Guard:
    """A foreign Host is a rebound name, and a foreign Origin is another site's script."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self.app = app
        self._hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)

        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                policy = _POLICY.format(host=headers["host"])
                MutableHeaders(scope=message)["content-security-policy"] = policy
            await send(message)

        if not (status := self._refusal(headers)):
            return await self.app(scope, receive, send_with_policy)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close"})
        return await PlainTextResponse("", status)(scope, receive, send)

    def _refusal(self, headers: Headers) -> int | None:
        host = headers.get("host", "")
        if host not in self._hosts or headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403
        # Another site may link here, but not load pages unseen: each one takes memory.
        if (
            headers.get("sec-fetch-site") == "cross-site"
            and headers.get("sec-fetch-dest") != "document"
        ):
            return 403
        if "transfer-encoding" in headers:
            return 411
        return (
            413 if int(headers.get("content-length", 0)) > UPLOAD_MB * 1e6 + _FORM_BYTES else None
        )
