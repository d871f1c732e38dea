"""Each file shows a picture 64 wide and 96 high, red in its top left quarter."""

import struct

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image

from gazekey.common.errors import BadInputError
from gazekey_eval.readers.video import is_video, read_frames

UPRIGHT = np.zeros((96, 64, 3), np.uint8)
UPRIGHT[:48, :32, 2] = 255
PICTURE = Image.fromarray(UPRIGHT[..., ::-1])
SUFFIXES = ["jpg", "png", "webp", "tiff", "avif"]
STORED_AS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    6: Image.Transpose.ROTATE_90,
    8: Image.Transpose.ROTATE_270,
}


def assert_upright(path):
    _, image = next(read_frames(path))
    assert image.shape == UPRIGHT.shape
    assert np.abs(image.astype(int) - UPRIGHT).mean() < 4


def write_video(path, frame, rotation=None):
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), 25, frame.shape[1::-1])
    video.write(np.ascontiguousarray(frame))
    video.release()
    if rotation:
        cos, sin = (side << 16 for side in rotation)
        content = bytearray(path.read_bytes())
        struct.pack_into(">5i", content, content.index(b"tkhd") + 44, cos, sin, 0, -sin, cos)
        path.write_bytes(content)
    return path


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("orientation", STORED_AS)
def test_a_picture_is_turned_as_its_file_says(tmp_path, suffix, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    PICTURE.transpose(STORED_AS[orientation]).save(tmp_path / f"a.{suffix}", exif=exif)
    assert_upright(tmp_path / f"a.{suffix}")


def test_a_malformed_tag_does_not_spoil_a_photo(tmp_path):
    orientation, resolution_as_text = (274, 3, 1, b"\6\0\0\0"), (282, 2, 4, b"odd\0")
    tags = b"".join(struct.pack("<HHI4s", *tag) for tag in (orientation, resolution_as_text))
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + tags + bytes(4)
    PICTURE.transpose(STORED_AS[6]).save(tmp_path / "a.jpg", exif=exif)
    assert_upright(tmp_path / "a.jpg")


@pytest.mark.parametrize(("quarters", "rotation"), [(1, (0, 1)), (2, (-1, 0)), (3, (0, -1))])
def test_a_video_is_turned_as_its_file_says(tmp_path, quarters, rotation):
    assert_upright(write_video(tmp_path / "a.mp4", np.rot90(UPRIGHT, quarters), rotation))


def test_a_video_is_stretched_as_its_file_says(tmp_path):
    frame = cv2.cvtColor(UPRIGHT[:, ::2], cv2.COLOR_BGR2YUV_I420).tobytes()
    (tmp_path / "a").write_bytes(b"YUV4MPEG2 W32 H96 F25:1 A2:1 C420\nFRAME\n" + frame)
    assert is_video(tmp_path / "a")
    assert_upright(tmp_path / "a")


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "GIF", "BMP", "PPM", "JPEG2000"])
def test_a_picture_is_told_from_its_content(tmp_path, kind):
    PICTURE.save(tmp_path / "a.csv", kind)
    assert is_video(tmp_path / "a.csv")
    assert_upright(tmp_path / "a.csv")


@pytest.mark.parametrize("start", ["BMI", "P1 ", "GIF89a"])
def test_a_table_is_no_picture(tmp_path, start):
    (tmp_path / "a.png").write_text(f"{start},time_s\n1,0\n")
    assert not is_video(tmp_path / "a.png")


@pytest.mark.parametrize("suffix", ["gif", "png", "webp", "avif"])
def test_an_animation_is_a_video(tmp_path, suffix):
    frames = [Image.new("RGB", (16, 16), (grey,) * 3) for grey in (0, 100, 200)]
    frames[0].save(tmp_path / f"a.{suffix}", save_all=True, append_images=frames[1:], duration=50)
    times, images = zip(*read_frames(tmp_path / f"a.{suffix}"), strict=True)
    assert times == pytest.approx([0, 0.05, 0.1])
    assert [image.mean() for image in images] == pytest.approx([0, 100, 200], abs=3)


@pytest.mark.parametrize(("joined", "frames"), [(3, 1), (12, 12)])
def test_a_stream_of_jpegs_is_a_video(tmp_path, joined, frames):
    (tmp_path / "a").write_bytes(cv2.imencode(".jpg", UPRIGHT)[1].tobytes() * joined)
    assert len(list(read_frames(tmp_path / "a"))) == frames


@pytest.mark.parametrize("bits", [10, 16])
def test_deep_grey_keeps_its_contrast(tmp_path, bits):
    Image.fromarray(np.array([[0, 2 ** (bits - 1), 2**bits - 1]], np.uint16)).save(tmp_path / "a.png")
    assert next(read_frames(tmp_path / "a.png"))[1][0, :, 0].tolist() == [0, 128, 255]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC picture.* Convert it to JPEG"),
        (b"\0\0\0\x18ftypmif1\0\0\0\0mif1heic", "HEIC picture"),
        (cv2.imencode(".jpg", UPRIGHT)[1].tobytes()[:-40], "cut short"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"", "no video or picture"),
    ],
    ids=["heic", "heif", "cut", "lfs", "empty"],
)
def test_the_refusal_names_the_cause(tmp_path, content, cause):
    (tmp_path / "a.jpg").write_bytes(content)
    with pytest.raises(BadInputError, match=cause):
        list(read_frames(tmp_path / "a.jpg"))


def test_a_raw_files_thumbnail_is_not_the_picture(tmp_path):
    PICTURE.save(tmp_path / "a.dng", "TIFF", tiffinfo={ExifTags.Base.NewSubfileType: 1})
    with pytest.raises(BadInputError, match="raw file"):
        list(read_frames(tmp_path / "a.dng"))


@settings(max_examples=200)
@given(st.sampled_from([*SUFFIXES, "gif"]), st.integers(0, 400), st.binary(min_size=1, max_size=4))
@pytest.mark.filterwarnings("error")
def test_a_damaged_picture_is_read_or_refused(tmp_path_factory, suffix, place, damage):
    path = tmp_path_factory.getbasetemp() / f"damaged.{suffix}"
    PICTURE.save(path)
    content = path.read_bytes()
    place %= len(content)
    path.write_bytes(content[:place] + damage + content[place + len(damage) :])
    try:
        images = [image for _, image in read_frames(path)]
    except BadInputError:
        return
    assert {(image.ndim, image.dtype.name) for image in images} == {(3, "uint8")}
