"""Stands in for your application. It answers with its host, its release and the products in the database."""

import http.server
import socket
from contextlib import closing
from pathlib import Path

import psycopg2

RELEASE = Path("VERSION").read_text().strip()


class Shop(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        # The PG variables in the environment say where to connect, and as whom.
        with closing(psycopg2.connect("")) as database, database.cursor() as rows:
            rows.execute("SELECT name FROM products ORDER BY name")
            products = ", ".join(name for (name,) in rows)
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.end_headers()
        self.wfile.write(f"{socket.gethostname()} {RELEASE}: {products}\n".encode())


http.server.ThreadingHTTPServer(("", 8080), Shop).serve_forever()
