"""Serving on loopback, to nobody but whoever has the address."""

import hmac
import logging
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask, Response, abort, request
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from werkzeug.serving import BaseWSGIServer, make_server

from ..errors import GramianError
from ..gradebook.standing import figure
from ..reports.markup import markdown
from .marking import Marking
from .pages import pages

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 100_000
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def _application(marking: Marking, token: str, port: int) -> Flask:
    """The token is in the path, since a cookie would also go to every other port on this host."""
    app = Flask(__package__, static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    homes = (__package__, "gramian.reports")
    app.jinja_env.loader = ChoiceLoader([PackageLoader(home) for home in homes])
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.filters.update(markdown=markdown, figure=figure)
    app.register_blueprint(pages(marking), url_prefix=f"/{token}")

    @app.before_request
    def admit() -> None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        if (
            host not in (f"{HOST}:{port}", f"localhost:{port}")
            or not hmac.compare_digest(request.path.split("/")[1].encode(), token.encode())
            or (origin != f"http://{host}" and (origin or request.method == "POST"))
        ):
            abort(403, "Open the address that `gramian review` printed. It is new each time.")

    @app.after_request
    def guard(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response

    return app


@contextmanager
def listening(marking: Marking, port: int) -> Iterator[tuple[BaseWSGIServer, str]]:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        door = socket.create_server((HOST, port))
    except OSError:
        raise GramianError(f"port {port} cannot be used; leave --port out for a free one") from None
    with door:
        port, token = door.getsockname()[1], secrets.token_urlsafe(24)
        app = _application(marking, token, port)
        with make_server(HOST, port, app, threaded=True, fd=door.fileno()) as server:
            yield server, f"http://{HOST}:{port}/{token}/"
