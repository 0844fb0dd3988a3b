"""wayland.py PROGRAM: the window under both of weston's renderers, at scale 1 and 2."""

import contextlib
import os
import sys
from pathlib import Path

from desktop import VIEW, close, magenta, press, require, run, running, scratch, screen, try_window, until

WIDTH, HEIGHT = 1024, 680
# Weston 10's pixman renderer can crash when a client enlarges its shared memory, as winit does to
# draw a title bar. The kiosk shell's windows have none.
RENDERERS = {"pixman": "--use-pixman --shell=kiosk-shell.so", "OpenGL": "--shell=desktop-shell.so"}


@contextlib.contextmanager
def weston(renderer, scale):
    """Gives the environment of a client, which has no way to X11."""
    command = (
        f"weston --no-config --backend=x11-backend.so {RENDERERS[renderer]} --idle-time=0 "
        f"--width={WIDTH} --height={HEIGHT} --scale={scale} --socket=trial --log=weston.log"
    )
    with scratch(), screen(WIDTH * scale, HEIGHT * scale), running(*command.split()) as compositor:
        client = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
        try:
            until("weston's socket", Path("trial").exists, compositor)
            yield client | {"WAYLAND_DISPLAY": "trial"}
        except SystemExit:
            for log in Path().glob("*.log"):
                print(log.read_text()[-3000:])
            print("weston's status:", compositor.poll())
            raise


program = os.path.abspath(sys.argv[1])
for renderer in RENDERERS:
    for scale in (1, 2):
        with weston(renderer, scale) as client, open("client.log", "w") as log:
            try_window(program, env=client | {"WAYLAND_DEBUG": "client"}, stderr=log)
            doubled = "set_buffer_scale(2)" in Path(log.name).read_text()
            require(doubled == (scale == 2), "the window does not draw at the screen's scale")
        print(f"With {renderer} at scale {scale}, the window shows its picture, takes keys and quits")

with weston("pixman", 1) as client:
    no_dialogs = client | {"DBUS_SESSION_BUS_ADDRESS": "disabled:", "PATH": ""}
    Path("other.frag").write_text(Path("magenta.frag").read_text())
    with running(program, *VIEW, env=no_dialogs) as window:
        until("the picture", magenta, window)
        press("ctrl+o")
        until("the file browser, which dims the picture", lambda: not magenta(), window)
        run("xdotool", "type", "--delay", "50", "other.frag")
        press("Return")
        until("the picture again", magenta, window)
        # In any view but the shader's, this saves the settings.
        press("1")
        until("the shaded view", lambda: not magenta(), window)
        press("ctrl+s")
        saved = until("the settings", lambda: list(Path().glob("samplescope-*.toml")), window)[0]
        require("other.frag" in saved.read_text(), "the file was not opened")
        close(window)
print("With no portal and no zenity, a file can be opened")
