"""Uses a page in headless Chromium as a reader would, by the commands on standard input.

    open FILE#HASH    key KEY    click TEXT    scheme dark    shot FILE.png    pdf FILE.pdf
    press SELECTOR    clicks what matches     drag SELECTOR PIXELS
    size 1366x768     media print     back     reload
    text SELECTOR     prints the text of what matches, as one line
    eval SCRIPT       prints its value, which `do SCRIPT` does not

It ends by printing each console message and each request for anything but the page itself.
"""
import base64
import fcntl
import json
import os
import pathlib
import subprocess
import sys
import tempfile

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update",
         "--disable-smooth-scrolling", "--remote-debugging-pipe", "--window-size=1600,1040"]

READY = """new Promise((done) => {
  const poll = (left) => document.body && document.body.dataset.ready || left === 0
    ? done() : setTimeout(poll, 20, left - 1);
  poll(1500);
})"""

# Keys that scroll do so only with their codes.
KEY_CODES = {"PageDown": 34, "ArrowUp": 38, "ArrowDown": 40}

# The middle of the first element that matches and has the text.
FIND = """(() => {
  const found = [...document.querySelectorAll(%s)]
    .find((it) => it.textContent.includes(%s));
  found.scrollIntoView({block: 'nearest'});
  const box = found.getBoundingClientRect();
  return {x: box.x + Math.min(box.width / 2, 20), y: box.y + box.height / 2};
})()"""


class Browser:
    def __init__(self, profile):
        their_in, our_out = os.pipe()
        our_in, their_out = os.pipe()

        def place_pipes():
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_in, their_out)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        # Chromium does not start as root with its sandbox.
        sandbox = ["--no-sandbox"] if os.geteuid() == 0 else []
        self.process = subprocess.Popen(
            ["chromium", *FLAGS, *sandbox, f"--user-data-dir={profile}", "about:blank"],
            preexec_fn=place_pipes, close_fds=False, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        os.close(their_in)
        os.close(their_out)
        self.out, self.input = os.fdopen(our_out, "wb"), our_in
        self.pending, self.serial, self.session, self.problems = b"", 0, None, []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target,
                                 flatten=True)["sessionId"]
        for domain in ("Runtime", "Log", "Network", "Page"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.pending:
            more = os.read(self.input, 1 << 20)
            if not more:
                raise EOFError("Chromium ended")
            self.pending += more
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        if method in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(f"console: {details}")
        elif method == "Network.requestWillBeSent" and details["type"] != "Document":
            self.problems.append(f"request: {details['request']['url']}")
        return message

    def call(self, method, **params):
        self.serial += 1
        message = {"id": self.serial, "method": method, "params": params}
        if self.session:
            message["sessionId"] = self.session
        self.out.write(json.dumps(message).encode() + b"\0")
        self.out.flush()
        while (reply := self.receive()).get("id") != self.serial:
            pass
        if "error" in reply or "exceptionDetails" in reply["result"]:
            raise RuntimeError(f"{method} {params}: {reply} {self.problems}")
        return reply["result"]

    def value(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True,
                         awaitPromise=True)["result"].get("value")

    def do_open(self, name):
        path, _, place = name.partition("#")
        for url in ("about:blank", pathlib.Path(path).resolve().as_uri() + "#" + place):
            self.call("Page.navigate", url=url)
        self.value(READY)

    def do_reload(self, _):
        self.call("Page.reload")
        while self.receive().get("method") != "Page.loadEventFired":
            pass
        self.value(READY)

    def do_back(self, _):
        self.value("new Promise((done) => { addEventListener('popstate', () => setTimeout(done));"
                   " history.back(); })")

    def do_size(self, size):
        width, height = map(int, size.split("x"))
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=False)

    def do_key(self, key):
        code = KEY_CODES.get(key, 0)
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, windowsVirtualKeyCode=code,
                  text=key if len(key) == 1 else "")
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def mouse(self, kind, spot):
        self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **spot)

    def do_click(self, text):
        self.do_press("a, button, .cell span", text)

    def do_press(self, selector, text=""):
        spot = self.value(FIND % (json.dumps(selector), json.dumps(text)))
        self.mouse("mousePressed", spot)
        self.mouse("mouseReleased", spot)

    def do_drag(self, argument):
        selector, down = argument.split()
        spot = self.value(FIND % (json.dumps(selector), '""'))
        self.mouse("mousePressed", spot)
        for kind in ("mouseMoved", "mouseReleased"):
            self.mouse(kind, {"x": spot["x"], "y": spot["y"] + int(down)})

    def do_scheme(self, scheme):
        self.call("Emulation.setEmulatedMedia",
                  features=[{"name": "prefers-color-scheme", "value": scheme}])

    def do_media(self, media):
        self.call("Emulation.setEmulatedMedia", media=media)

    def do_shot(self, path):
        pathlib.Path(path).write_bytes(
            base64.b64decode(self.call("Page.captureScreenshot")["data"]))

    def do_pdf(self, path):
        pathlib.Path(path).write_bytes(
            base64.b64decode(self.call("Page.printToPDF", preferCSSPageSize=True)["data"]))

    def do_text(self, selector):
        self.do_eval(f"[...document.querySelectorAll({json.dumps(selector)})]"
                     ".map((it) => it.textContent).join('|')")

    def do_do(self, script):
        self.value(script)

    def do_eval(self, script):
        print(str(self.value(script)).replace("\n", " "))

    def close(self):
        self.out.close()
        self.process.wait()


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            for line in sys.stdin.read().splitlines():
                command, _, argument = line.strip().partition(" ")
                getattr(browser, f"do_{command}")(argument)
            browser.value("0")
            for problem in browser.problems:
                print(problem)
        finally:
            browser.close()


if __name__ == "__main__":
    main()
