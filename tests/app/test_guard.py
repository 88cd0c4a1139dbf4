"""Who is let in, and what a request cannot do."""

import http.client
import json
import subprocess
import sys

import pytest

from dejatext.app.records import Role
from dejatext.app.upload_paths import UploadPaths


def test_every_route_needs_the_token(server):
    routes = server.api.get("openapi.json").json()["paths"]
    assert "/api/checks/{check}/report.{format}" in routes
    pages = dict.fromkeys(["/", "/app.js", "/api/openapi.json"], ("get",))
    wrong = [{}, {"Authorization": "Bearer wrong"}, {"Cookie": f"dejatext-{server.port}="}]
    for stranger in (server.client(**headers) for headers in wrong):
        for path, methods in (routes | pages).items():
            assert {stranger.request(method, path).status_code for method in methods} == {401}


def test_the_link_trades_its_token_for_a_cookie(server):
    browser = server.client()
    assert "set-cookie" not in browser.get("/?token=wröng").headers
    answer = browser.get(server.link)
    assert answer.headers["location"] == "/"
    cookie = answer.headers["set-cookie"]
    assert cookie.startswith(f"dejatext-{server.port}=")
    assert "HttpOnly" in cookie and "SameSite=strict" in cookie
    page = browser.get("/")
    assert page.is_success
    assert "default-src 'none'; script-src 'self'" in page.headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.invalid"},
        {"Origin": "http://elsewhere.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused_despite_the_token(server, headers):
    assert server.api.get("checks", headers=headers).status_code == 403


@pytest.mark.parametrize("declared", [True, False])
def test_an_oversized_upload_is_refused_before_its_end(server, declared):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    headers = {
        "Authorization": f"Bearer {server.token}",
        "Content-Type": "multipart/form-data; boundary=b",
    }
    part = b'--b\r\nContent-Disposition: form-data; name="documents"; filename="a"\r\n\r\n'
    part += b"x" * 1_000_000
    if declared:
        connection.request("POST", "/api/checks", b"", headers | {"Content-Length": "5000000000"})
    else:
        chunk = b"%x\r\n%s\r\n" % (len(part), part)
        connection.request("POST", "/api/checks", chunk, headers | {"Transfer-Encoding": "chunked"})
    answer = connection.getresponse()
    assert answer.status == 413
    assert "limit of 1 MB" in json.load(answer)["detail"]
    connection.close()


@pytest.mark.parametrize(
    ("settings", "culprit"),
    [
        ('{"model": "/some/folder"}', "model"),
        ('{"libraries": ["../other"]}', "libraries"),
        ('{"libraries": ["0123456789abcdef"]}', "no such library"),
        ('{"ocr_language": "../eng"}', "ocr_language"),
        ('{"min_words": 2}', "min_words"),
        ("{", "settings"),
    ],
)
def test_bad_settings_are_named_and_none_can_be_a_path(server, settings, culprit):
    answer = server.api.post("checks", data={"settings": settings}, files={"documents": b"text"})
    assert answer.is_client_error
    assert culprit in answer.json()["detail"]


def test_a_path_is_no_upload_and_no_id(server):
    assert server.api.post("checks", data={"documents": str(server.data)}).status_code == 422
    assert server.api.get("checks/..%2F..%2Fserve.lock").status_code == 404


@pytest.mark.parametrize(
    ("given", "names"),
    [
        (["../../x.txt", "/etc/x.txt", r"C:\a\..\x.txt"], ["x.txt", "etc/x.txt", "C_/a/x.txt"]),
        (["", "..", "nul.txt", "a\0\n.txt"], ["unnamed", "unnamed (2)", "_nul.txt", "a__.txt"]),
        (["a.tar.gz", "A.tar.gz", "a.tar.gz/b"], ["a.tar.gz", "A (2).tar.gz", "a (3).tar.gz/b"]),
        (["a/b", "a/c", "a", "sources/d"], ["a/b", "a/c", "a (2)", "sources (2)/d"]),
        (["é" * 500 + ".docx", "a/" * 500 + "b"], ["é" * 86 + "….docx", "a/a/a/b"]),
    ],
)
def test_names_stay_inside_and_apart(given, names):
    assign = UploadPaths().assign
    assert [assign(name, Role.DOCUMENTS) for name in given] == names


def test_what_is_taken_gives_one_line(server, tmp_path):
    (tmp_path / "thesis.txt").touch()
    for options, message in [
        (["--port", str(server.port), "--data", tmp_path / "new"], f"{server.port} is in use"),
        (["--port", "0", "--data", server.data], "Another `dejatext serve` is using"),
        (["--port", "0", "--data", tmp_path], "holds other things, such as thesis.txt"),
    ]:
        command = [sys.executable, "-m", "dejatext", "serve", "--no-open", *options]
        ended = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert ended.returncode == 2
        assert message in ended.stderr and ended.stderr.count("\n") == 1


def test_a_refusal_is_as_the_openapi_document_describes_it(server):
    document = server.api.get("openapi.json").json()
    for path in document["paths"].values():
        for answers in (route["responses"] for route in path.values()):
            schema = answers["4XX"]["content"]["application/json"]["schema"]
            assert schema["properties"]["detail"]["type"] == "string"
            assert "422" not in answers
    assert server.api.post("libraries").json() == {"detail": "title: Field required."}
