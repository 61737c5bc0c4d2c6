"""The system's Chromium and Firefox under Playwright. No other host resolves in either."""

import shutil

import pytest

# The headless shell is Chromium without its own windows, which take half of a test's time.
PROGRAMS = {
    "chromium": ["chromium-headless-shell", "chromium"],
    "firefox": ["firefox-esr", "firefox"],
}
# Playwright turns off the rest of each browser's reporting and updates.
CHROMIUM_FLAGS = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "app.normandy.enabled": False,
    "toolkit.telemetry.unified": False,
    "dom.push.connection.enabled": False,
}


def launch(playwright, name):
    if not (program := next(filter(None, map(shutil.which, PROGRAMS[name])), None)):
        pytest.skip(f"there is no {name} on PATH")
    if name == "chromium":
        return playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
    # This channel drives Mozilla's own build, by WebDriver BiDi.
    return playwright.firefox.launch(
        channel="moz-firefox", executable_path=program, firefox_user_prefs=FIREFOX_PREFERENCES
    )


def new_context(browser, width=1280, height=800):
    """A user's profile, whose tabs share their storage."""
    return browser.new_context(viewport={"width": width, "height": height})
