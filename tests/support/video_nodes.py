"""A made-up /dev and sysfs, with sockets for nodes."""

import socket

from gazekey.sensors import devices, formats


class VideoNodes:
    def __init__(self, folder, monkeypatch):
        self.folder, self._formats = folder, {}
        for name in ("by-id", "class", "dev"):
            (folder / name).mkdir()
        monkeypatch.setattr(devices, "NODES", folder / "dev")
        monkeypatch.setattr(devices, "SYSFS", folder / "class")
        monkeypatch.setattr(formats, "_formats", lambda node, _: self._formats[node.name])

    def plug(self, camera, port, **nodes):
        """`port` is fixed, removable or None for a virtual camera. Each node lists its formats."""
        (self.folder / camera).mkdir()
        if port:
            (self.folder / camera / "idVendor").touch()
            (self.folder / camera / "removable").write_text(f"{port}\n")
        for name, listed in nodes.items():
            (self.folder / camera / name).mkdir()
            (self.folder / "class" / name).symlink_to(self.folder / camera / name)
            socket.create_server(str(self.folder / "dev" / name), family=socket.AF_UNIX).close()
            self._formats[name] = [each.ljust(4).encode() for each in listed.split()]
