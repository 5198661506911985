# SPDX-License-Identifier: GPL-2.0
"""Open a profile in speedscope, in headless Chromium, and print its table: NAME|TOTAL|SELF.

usage: speedscope.py INDEX.HTML PROFILE
"""
import base64
import pathlib
import sys
import time

from browse import open_browser

ROWS = """return [...document.querySelectorAll('tr:has(td)')].map(
    row => [2, 0, 1].map(i => row.cells[i]?.textContent.replace(/ \\(.*%\\)$/, '')).join('|'))"""


def main(page, profile):
    data = base64.b64encode(pathlib.Path(profile).read_bytes()).decode()
    loader = pathlib.Path("loader.js").resolve()
    loader.write_text(f"speedscope.loadFileFromBase64('profile.json', '{data}')")
    with open_browser() as browser:
        browser.ask("/url", url=pathlib.Path(page).resolve().as_uri()
                    + f"#localProfilePath={loader}&view=sandwich")
        while not browser.run(ROWS):
            time.sleep(0.2)
        print("\n".join(browser.run(ROWS)))


main(*sys.argv[1:])
