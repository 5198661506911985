# SPDX-License-Identifier: GPL-2.0
"""Use a flame graph in headless Chromium, and check it against the same calls as folded stacks.

usage: browse.py GRAPH FOLDED
"""
import contextlib
import http.client
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--window-size=1300,900", f"--user-data-dir={os.path.abspath('profile')}"]
SPAN = 1180


class Browser:
    """As much of WebDriver as the checks need."""

    def __init__(self, port):
        self.port, self.path = port, "/session"
        options = {"binary": shutil.which("chromium"),
                   "args": FLAGS + ["--no-sandbox"] * (os.geteuid() == 0)}
        wanted = {"goog:chromeOptions": options, "goog:loggingPrefs": {"browser": "ALL"}}
        self.path += "/" + self.ask("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def ask(self, path, method="POST", **body):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        connection.request(method, self.path + path, json.dumps(body) if method == "POST" else None)
        response = connection.getresponse()
        value = json.load(response)["value"]
        assert response.status == 200, value
        return value

    def run(self, script):
        return self.ask("/execute/sync", script=script, args=[])

    def click(self, expression):
        (element,) = self.run("return " + expression).values()
        self.ask(f"/element/{element}/click")

    def width(self, name):
        """How much of the graph the boxes of that name cover."""
        return self.run(f"return {boxes(name)}.reduce("
                        "(sum, g) => sum + g.children[1].getBoundingClientRect().width, 0)") / SPAN

    def text(self, name):
        return self.run(f"return document.getElementById('{name}').textContent")


def boxes(name):
    return ("[...document.querySelectorAll('#boxes g')]"
            f".filter(g => g.firstChild.textContent.startsWith('{name}\\n'))")


def check(browser, folded):
    def calls(*names):
        return sum(count for frames, count in folded if set(names) <= set(frames))

    def shows(name, share):
        assert 0 < share and abs(browser.width(name) - share) < 0.002, (name, share)

    shows("ENOENT", calls("ENOENT") / calls())
    fills = [browser.run(f"return {boxes(name)}[0].children[1].getAttribute('fill')")
             for name in ("ok", "ENOENT", "EACCES", "all")]
    assert len(set(fills)) == 4, fills

    browser.click(boxes("do_sys_openat2") + "[0]")
    shows("do_sys_openat2", 1)
    shows("ENOENT", calls("do_sys_openat2", "ENOENT") / calls("do_sys_openat2"))
    assert browser.width("do_open_execat") == 0
    assert f"{calls('do_sys_openat2')} calls" in browser.text("details")
    browser.click("document.getElementById('reset')")
    shows("ENOENT", calls("ENOENT") / calls())

    browser.click("document.querySelector('[data-outcome=ENOENT] rect')")
    shows("ENOENT", 1)
    assert browser.width("ok") == 0
    browser.click("document.getElementById('reset')")

    browser.click("document.getElementById('search')")
    browser.ask("/alert/text", text="^do_open_exec.t$")
    browser.ask("/alert/accept")
    assert f"{100 * calls('do_open_execat') / calls():.1f}%" in browser.text("search")
    assert browser.run("return document.querySelectorAll('.match').length") == \
        browser.run(f"return {boxes('do_open_execat')}.length")

    assert browser.run("return document.querySelectorAll('script').length") == 1
    assert not browser.run("return performance.getEntriesByType('resource')")
    assert not browser.ask("/se/log", type="browser")


@contextlib.contextmanager
def open_browser():
    with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
        try:
            started = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout)
            browser = Browser(int(next(filter(None, started))[1]))
            try:
                yield browser
            finally:
                browser.ask("", method="DELETE")
        finally:
            driver.terminate()


def main(graph, folded):
    lines = [line.rsplit(" ", 1) for line in pathlib.Path(folded).read_text("utf-8").splitlines()]
    with open_browser() as browser:
        browser.ask("/url", url=pathlib.Path(graph).resolve().as_uri())
        check(browser, [(stack.split(";"), int(count)) for stack, count in lines])


if __name__ == "__main__":
    main(*sys.argv[1:])
