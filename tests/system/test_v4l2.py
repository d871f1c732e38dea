"""The V4L2 code against a real kernel device: Debian's kernel and its vivid driver, in qemu."""

import re
import subprocess
import sys

import pytest

from support.container import BUILD

pytestmark = pytest.mark.system

GUEST = """
import pathlib, time
import cv2
from gazekey.common.errors import CameraError
from gazekey.sensors import drained, v4l2
from gazekey.sensors.choose import open_camera
from gazekey.sensors.devices import usb_device
from gazekey.sensors.formats import Offer, offer_of

drained.SILENCE_SECONDS = 20  # the processor is emulated
first, second = pathlib.Path("/dev/video0"), pathlib.Path("/dev/video1")

def frames(camera, count):
    got = []
    while len(got) < count:
        frame = camera.read(time.monotonic() + 5)
        got += [frame] * (frame.image is not None)
    return got

def fails(work):
    try:
        work()
    except CameraError:
        return True
    return False

camera = open_camera([first], 0)
got = frames(camera, 10)
print("CHECK frames", got[-1].image.ndim == 3 and got[-1].image.std() > 10, got[-1].image.shape)
times = [frame.time for frame in got]
print("CHECK stamps", times == sorted(set(times)) and times[-1] < camera._heard_at)
time.sleep(2)
print("CHECK fresh", time.monotonic() - frames(camera, 1)[0].time < 1)
print("CHECK busy", fails(lambda: frames(open_camera([first], 0), 1)))
other = open_camera([first, second], 0)
print("CHECK next", len(frames(other, 1)) == 1)
other.close(), camera.close()
for name in ("YUYV", "GREY"):
    v4l2.WANTED[cv2.CAP_PROP_FOURCC] = code = cv2.VideoWriter.fourcc(*name)
    camera = open_camera([first], 0)
    agreed = camera._capture.get(cv2.CAP_PROP_FOURCC) == code
    print("CHECK", name, agreed and frames(camera, 2)[1].image.shape[2] == 3)
    camera.close()
print("CHECK virtual", usb_device(first) is None)
print("CHECK colour", offer_of(first) is Offer.COLOUR_AND_GREY)
camera = open_camera([first], 0)
frames(camera, 1)
import fcntl, struct
with first.open("rb") as device:  # vivid's Disconnect button
    fcntl.ioctl(device, 0xC008561C, struct.pack("Ii", 0x00F0F000 + 65, 1))
print("CHECK vanished", fails(lambda: frames(camera, 200)))
"""

INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
for module in /modules/*; do
    insmod $module $(case $module in *vivid*) echo n_devs=2 node_types=1,1;; esac)
done
mount -t 9p -o trans=virtio,ro,cache=loose,msize=512000 host /host
for kind in proc:proc sysfs:sys devtmpfs:dev; do mount -t ${{kind%:*}} none /host/${{kind#*:}}; done
chroot /host {python} -u - </guest.py
poweroff -f
"""


def sh(script, folder):
    return subprocess.run(
        ["sh", "-ec", script], cwd=folder, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def test_a_kernel_device_streams_is_busy_and_vanishes(tmp_path):
    kernel = BUILD / "kernel"
    if not (kernel / "complete").exists():
        kernel.mkdir(parents=True, exist_ok=True)
        sh(
            """image=$(apt-cache depends linux-image-amd64 | awk '/Depends/ {print $2}')
            apt-get download busybox-static $image
            for package in *.deb; do dpkg -x $package .; done
            depmod -b . $(ls lib/modules); touch complete""",
            kernel,
        )
    sh(f"mkdir bin modules host; cp {kernel}/bin/busybox bin", tmp_path)
    needed = sh(
        "modprobe -d . -S $(ls lib/modules) --show-depends -a virtio_pci 9pnet_virtio 9p vivid", kernel
    )
    for number, module in enumerate(dict.fromkeys(re.findall(r"insmod (\S+)", needed))):
        (tmp_path / f"modules/{number:02}-{(kernel / module).name}").write_bytes(
            (kernel / module).read_bytes()
        )
    (tmp_path / "guest.py").write_text(GUEST)
    (tmp_path / "init").write_text(INIT.format(python=sys.executable))
    output = sh(
        f"""chmod +x init
        find bin modules host init guest.py | cpio --quiet -o -H newc >initrd
        timeout 900 qemu-system-x86_64 -cpu max -m 1024 -nographic -nic none -no-reboot \\
            -kernel {kernel}/boot/vmlinuz-* -initrd initrd \\
            -append 'console=ttyS0 quiet no_timer_check panic=-1' \\
            -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap </dev/null""",
        tmp_path,
    )
    names = ["frames", "stamps", "fresh", "busy", "next", "YUYV", "GREY", "virtual", "colour", "vanished"]
    assert dict(re.findall(r"CHECK (\w+) (\w+)", output)) == dict.fromkeys(names, "True"), output[-3000:]
