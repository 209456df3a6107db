"""Uploads past the limit, from a client that sends all of a body before it reads the answer."""

import http.client
import json
import socket
import tracemalloc
from contextlib import closing
from unittest.mock import Mock

import pytest
from waitress.adjustments import Adjustments

from credence import web_server
from tests.server import Server

MESSAGE = "The file is larger than the limit of 100 MB."
MEGABYTE = b"a" * 10**6


def upload(server, path, megabytes, token=None, chunked=False):
    start = b'--edge\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n'
    pieces = [start, *[MEGABYTE] * megabytes, b"\r\n--edge--\r\n"]
    headers = {"Content-Type": "multipart/form-data; boundary=edge"}
    headers |= {} if chunked else {"Content-Length": sum(map(len, pieces))}
    headers |= {"Authorization": f"Token {token}"} if token else {}
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)) as connection:
        connection.request("POST", path, pieces, headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()


@pytest.mark.parametrize("command", ["serve", "web"])
def test_the_sender_of_a_large_upload_hears_why_it_is_refused(tmp_path, command):
    server = Server(tmp_path)
    options = f"--bind=127.0.0.1:{server.port}", "--processes=1"
    with server if command == "serve" else server.started("web", *options, until="Booting"):
        status, page = upload(server, "/elections/upload/", 120)
        assert (status, f'<p class="lead">{MESSAGE}</p>' in page) == (413, True)
        token = server.run("organiser", "script@example.org", "--api-token")
        for chunked in (False, True):
            status, answer = upload(server, "/api/v1/import/", 120, token, chunked)
            assert (status, json.loads(answer)) == (413, {"detail": MESSAGE, "file": [MESSAGE]})
        status, answer = upload(server, "/api/v1/import/", 101, token)
        assert (status, json.loads(answer)) == (400, {"file": [MESSAGE]})
        assert upload(server, "/api/v1/import/", 50)[0] == 401


def parser(header):
    request = web_server._Parser(Adjustments(max_request_body_size=10**12))
    request.received(b"POST / HTTP/1.1\r\n" + header + b"\r\n\r\n")
    return request


def test_waitress_stores_none_of_a_body_that_is_stated_to_be_too_large():
    request = parser(b"Content-Length: 500000000")
    tracemalloc.start()
    try:
        for _ in range(500):
            request.received(MEGABYTE)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
    assert (request.completed, request.error) == (True, None)
    assert len(request.body_rcv.buf.stored) == 0


def test_waitress_keeps_chunks_until_they_pass_the_limit(monkeypatch):
    monkeypatch.setattr(web_server, "MAX_REQUEST_BYTES", 6)
    for chunks, kept in [(2, b"AnnAnn"), (3, b"")]:
        request = parser(b"Transfer-Encoding: chunked")
        request.received(b"3\r\nAnn\r\n" * chunks + b"0\r\n\r\n")
        assert request.headers["CONTENT_LENGTH"] == str(3 * chunks)
        assert request.get_body_stream().read() == kept


def test_waitress_refuses_an_endless_line_between_chunks():
    request = parser(b"Transfer-Encoding: chunked")
    request.received(MEGABYTE * 11)
    assert (request.completed, request.error.code) == (True, 400)


def test_waitress_sleeps_while_a_thread_sends_and_is_woken_for_what_is_left():
    ours, theirs = socket.socketpair()
    server, seen = Mock(active_channels={}), []
    with ours, theirs:
        channel = web_server._Channel(server, ours, "", Adjustments(), map={})
        send = channel.send
        channel.send = lambda *data, **how: seen.append(channel.writable()) or send(*data, **how)
        channel.write_soon(b"short")
        assert (seen, theirs.recv(9), server.pull_trigger.called) == ([False], b"short", False)
        channel.write_soon(MEGABYTE)
        assert (bool(channel.writable()), server.pull_trigger.called) == (True, True)
