import pytest

from gazekey.common.errors import CameraError
from gazekey.common.settings import Settings
from gazekey.sensors.choose import find_cameras
from support.video_nodes import VideoNodes


@pytest.fixture
def nodes(tmp_path_factory, monkeypatch):
    return VideoNodes(tmp_path_factory.mktemp("v"), monkeypatch)


def found(nodes, *named, lid_closed=False):
    settings = Settings(camera=tuple(nodes.folder / name for name in named))
    return [path.name for path in find_cameras(settings, lid_closed=lid_closed)]


def test_cameras_are_ordered_and_neither_virtual_nor_in_a_closed_lid(nodes):
    nodes.plug("built-in", "fixed", video0="YUYV")
    nodes.plug("dock", "removable", video1="MJPG")
    nodes.plug("loopback", None, video2="YUYV")
    assert found(nodes) == ["video1", "video0"]
    assert found(nodes, lid_closed=True) == ["video1"]
    assert found(nodes, "dev/unplugged", "dev/video2", "dev/video1") == ["video2", "video1"]
    with pytest.raises(CameraError, match="closed lid"):
        found(nodes, "dev/video0", lid_closed=True)


def test_the_colour_node_serves_whichever_won_the_by_id_name(nodes):
    nodes.plug("laptop", "fixed", video0="GREY", video1="", video2="MJPG YUYV", video3="")
    nodes.plug("dock", "removable", video4="YUYV")
    (nodes.folder / "by-id/laptop-video-index0").symlink_to(nodes.folder / "dev/video0")
    assert found(nodes) == ["video4", "video2"]
    assert found(nodes, "by-id/laptop-video-index0") == ["video2"]


def test_a_node_that_also_offers_grey_comes_after_one_that_does_not(nodes):
    nodes.plug("depth", "removable", video0="Z16", video2="GREY UYVY Y8I Y12I", video10="YUYV")
    assert found(nodes) == ["video10", "video2"]


@pytest.mark.parametrize("listed", ["GREY", "Y10 Y16", "Y10P"])
def test_a_colourless_camera_is_refused_with_the_reason(nodes, listed):
    nodes.plug("infrared", "fixed", video0=listed, video1="")
    for named in ([], ["dev/video0"]):
        with pytest.raises(CameraError, match="video0 gives no colour"):
            found(nodes, *named)
