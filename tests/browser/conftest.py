"""A real browser against the real server and workers: Chromium, or the Firefox in `FIREFOX`."""

import os
import shutil

import pytest
from playwright.sync_api import Locator, expect, sync_playwright

from tests.server import EQUAL_PRIORITY, Server, need

HOST = "vote.test"
"""Not localhost, so that pages lack what browsers withhold from plain http, as under --share."""

FIREFOX = os.environ.get("FIREFOX")

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
"""The shell is the same engine without the browser's own windows, at half the cost."""
_FEATURES_OFF = [
    # Each window would load these two pages of Chromium's own, at thrice the cost of the window.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    # A process kept in reserve, and a new frame for each page of one site.
    "SpareRendererForSitePerProcess",
    "RenderDocument",
    # This list replaces Playwright's, so it repeats what matters there.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "ThirdPartyStoragePartitioning",
]
_FIREFOX_PREFERENCES = {
    # No name but ours resolves, so nothing in the background can reach another host.
    "network.dns.localDomains": HOST,
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "dom.security.https_first": False,
    "ui.useOverlayScrollbars": 1,  # As on a phone, they take no width.
    # Processes kept in reserve.
    "dom.ipc.processPrelaunch.enabled": False,
    "browser.newtab.preload": False,
}
_LOAD_CALLED_OFF = "status=2152398850"

_PATIENCE = 120_000
"""Milliseconds. The limit only keeps a broken test from hanging."""

expect.set_options(timeout=_PATIENCE)


def _firefox(playwright):
    """A stock Firefox, which Playwright drives over WebDriver BiDi."""
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=need(shutil.which(FIREFOX), "the program that FIREFOX names"),
        firefox_user_prefs=_FIREFOX_PREFERENCES,
    )


def _clear_and_fill(field, value, fill=Locator.fill, **options):
    """Firefox's driver would add to what a box for a number already holds."""
    if field.get_attribute("type") == "number":
        fill(field, "", **options)
    fill(field, value, **options)


def _chromium(playwright):
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _BROWSERS)), None)
    path = need(found, "Chromium on the PATH, or its path in CHROMIUM")
    only_our_server = (
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    )
    options = [
        only_our_server,
        "--disable-gpu",
        f"--disable-features={','.join(_FEATURES_OFF)}",
        "--js-flags=--no-turbofan --no-maglev",  # No page lives long enough to repay optimising.
    ]
    return playwright.chromium.launch(executable_path=path, args=options)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright, pytest.MonkeyPatch.context() as patch:
        if FIREFOX:
            patch.setattr(Locator, "tap", Locator.click)  # The driver sends no touches.
            patch.setattr(Locator, "fill", _clear_and_fill)
        yield (_firefox if FIREFOX else _chromium)(playwright)


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), host=HOST, **EQUAL_PRIORITY) as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture(scope="package")
def token(server):
    return server.run("organiser", "script@example.org", "--api-token")


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own. Any script error fails the test."""
    contexts, errors = [], []

    def visit(url, **options):
        contexts.append(browser.new_context(**options))
        contexts[-1].set_default_timeout(_PATIENCE)
        if FIREFOX and options.get("java_script_enabled") is False:
            # The driver ignores that option. No page has an inline script.
            contexts[-1].route("**/*.js", lambda route: route.abort())
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Security Policy" in line.text and errors.append(line.text))
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    # Firefox reports a typeface that was still loading when the page was left.
    assert [error for error in errors if _LOAD_CALLED_OFF not in str(error)] == []
