"""The review page, served by the real command."""

import http.client
import re
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

from classroom import Course
from essay import answered, essay_course, state
from gramian.review.showing import students_markdown
from sitting import serving

MARKUP = [
    "<script>document.title = 'ran'</script> <img src=x onerror=alert(1)>",
    "![a](http://127.0.0.1/a.png) [b](javascript:alert(1)) <http://127.0.0.1/>",
    r"$\text{<img src=x onerror=alert(1)>}$ $\text{<script>alert(1)</script>}$",
    r"$\href{javascript:alert(1)}{x}$ $\style{background:url(http://127.0.0.1/)}{x}$",
]


def ask(address, body=None, **headers):
    url = urlsplit(address)
    connection = http.client.HTTPConnection(url.netloc, timeout=30)
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    connection.request("POST" if body else "GET", url.path, body, headers)
    with connection.getresponse() as response:
        return response.status, response.read().decode(), dict(response.headers)


@pytest.mark.parametrize("text", MARKUP)
def test_a_students_markup_stays_text(text):
    assert not re.search(r"<(script|img|a)\b|<[^>]*(href|style)=", students_markdown(text))


def test_only_the_page_itself_can_read_or_post(tmp_path):
    (course := essay_course(tmp_path)).grade()
    with serving(course) as (server, address):
        url, answer = urlsplit(address), f"{address}1/reason"
        own = f"http://{url.netloc}"
        assert {c.laddr.ip for c in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}
        refused = [
            ask(f"{own}/"),
            ask(f"{own}/guess/1/reason", "score=2", Origin=own),
            ask(answer, Host=f"other.example:{url.port}"),
            ask(answer, Origin="http://other.example"),
            ask(answer, "score=2"),
            ask(answer, "score=2", Origin="null"),
            ask(answer, "score=2", Origin="http://127.0.0.1:1"),
        ]
        assert {status for status, *_ in refused} == {403}
        assert not any(url.path in text for _, text, _ in refused)
        assert not any(name.startswith("Access-Control") for name in ask(answer)[2])
        assert ask(answer, "score=3", Origin=own)[0] == 422
        assert state(course, "s01") == ("review", "1")
        assert ask(answer, "score=2", Origin=own)[0] == 303
        server.kill()
    assert state(course, "s01") == ("graded", "3")
    assert course.grade()["s01"]["score"] == "3"


def test_a_question_and_a_case_are_marked_by_keyboard(tmp_path, page):
    course = essay_course(tmp_path)
    course.submit("s01", answered(course, "s01", "\n\n".join([r"As $\sum_i e_i = 0$.", *MARKUP])))
    course.submit("s03", answered(course, "s02"))
    course.grade()
    with serving(course) as (_, address):
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(address)
        page.get_by_role("link", name="reason").click()
        assert all(side.locator("math").count() for side in page.locator(".sides > section").all())
        page.wait_for_load_state()
        page.keyboard.type("s1.5")
        page.keyboard.press("Tab")
        page.keyboard.type("Name the column of ones.")
        for key, lands in (("Control+Enter", "2/reason"), ("1", "3/reason"), ("f", "")):
            page.keyboard.press(key)
            page.wait_for_url(address + lands)
        assert [row["reason"] for row in course.grades().values()] == ["1.5", "1.5", "2"]
        page.get_by_role("link", name="Submissions in doubt").click()
        assert page.get_by_text("returns to the queue").is_visible()
        page.get_by_role("button", name="on the variant it was made for").click()
        page.wait_for_url(address)
        assert state(course, "s03") == ("review", "1")
        page.get_by_role("link", name="reason").click()
        page.wait_for_load_state()
        page.keyboard.press("f")
        page.wait_for_url(address)
        assert state(course, "s03") == ("graded", "3")
        assert all(url.startswith(address) for url in requested)
    assert "Name the column of ones." in course.feedback("s02")


def test_an_anonymous_sitting_names_nobody_and_plots_are_drawn(tmp_path):
    course = Course(tmp_path, ids=["quill", "marsh"])
    source = (Path(__file__).parents[1] / "release/every_kind.py").read_text()
    course.own_exercise(source, "every_kind").build()
    course.submit("quill", course.solution("marsh").append("# by Quill"))
    (course.inbox / "marsh.ipynb").write_text("{")
    course.grade()
    with serving(course, "--anonymous") as (_, address):
        paths = ["", *(f"{n}{part}" for n in (1, 2) for part in ("", "/reason", "/picture"))]
        shown = "".join(ask(address + path)[1] for path in paths)
    assert "was made for another" in shown
    assert not re.search("quill|marsh", shown, re.IGNORECASE)
    assert shown.count('src="data:image/webp') == 2
