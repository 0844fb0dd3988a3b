"""What the trials share: a virtual screen, and a window on it that shows a known colour."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageChops, ImageGrab

REPOSITORY = Path(__file__).resolve().parents[2]
PATIENCE = 120
# No panel is magenta, so magenta on the screen is the rendered picture.
SHADER = "#version 450\nout vec4 color;\nvoid main() { color = vec4(1, 0, 1, 1); }\n"
VIEW = ["--scene", "triangles", "--fragment-shader", "magenta.frag", "--size", "160x90"]


def require(condition, complaint):
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def run(*command, status=0, **options):
    ran = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
    require(ran.returncode == status, f"{command} gave {ran.returncode}:\n{ran.stdout}{ran.stderr}")
    return ran


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def until(what, look, process):
    """Waits for `look` to give something, for as long as `process` lives."""
    deadline = time.monotonic() + PATIENCE
    while not (found := look()):
        require(process.poll() is None, f"status {process.returncode} before {what}")
        require(time.monotonic() < deadline, f"gave up waiting for {what}")
        time.sleep(0.25)
    return found


@contextlib.contextmanager
def scratch():
    """Works in a new folder, which also takes whatever the window saves for its next run."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ.update(SAMPLESCOPE_STATE="state", XDG_RUNTIME_DIR=folder)
        Path("magenta.frag").write_text(SHADER)
        yield Path(folder)


@contextlib.contextmanager
def screen(width=1100, height=680):
    server = f"Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 {width}x{height}x24".split()
    with running(*server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        os.environ["DISPLAY"] = ":" + xvfb.stdout.readline().strip()
        os.environ.pop("WAYLAND_DISPLAY", None)
        yield


def magenta():
    """Whether the screen has more than a speck of it."""
    red, green, blue = ImageGrab.grab(xdisplay=os.environ["DISPLAY"]).convert("RGB").split()
    strength = ImageChops.subtract(ImageChops.darker(red, blue), green)
    return sum(strength.histogram()[200:]) > 2000


def press(key):
    """With no window manager, nothing else gives the focus to a window of X11."""
    subprocess.run(["xdotool", "search", "--onlyvisible", "--name", "samplescope$", "windowfocus", "--sync"])
    run("xdotool", "key", key)


def close(window):
    press("ctrl+q")
    require(window.wait(PATIENCE) == 0, f"the window ended with status {window.returncode}")


def try_window(*program, **options):
    """Opens the lab, sees its picture, saves that by a key, and quits."""
    with running(*program, *VIEW, **options) as window:
        until("the picture", magenta, window)
        press("s")
        saved = until("the PNG", lambda: list(Path().glob("samplescope-*.png")), window)[0]
        require(Image.open(saved).size == (160, 90), "the PNG has the wrong size")
        saved.unlink()
        close(window)


def difference(first, second):
    """The most that two pictures differ by in any channel, of 255."""
    first, second = (Image.open(path).convert("RGB") for path in (first, second))
    require(first.size == second.size, f"the sizes are {first.size} and {second.size}")
    return max(most for _, most in ImageChops.difference(first, second).getextrema())


def presets():
    files = sorted((REPOSITORY / "assets/presets").glob("*.toml"))
    return [file.stem.split("-", 1)[1] for file in files]
