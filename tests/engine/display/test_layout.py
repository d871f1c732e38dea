"""What the window paints, with no display server."""

import io
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from gazekey.auth.palette import GREEN, VIOLET
from gazekey.common.stimulus import Advice, Dot, Guide, Hint, Veil
from gazekey.display import lettering, look
from gazekey.display.layout import paint
from gazekey.display.picture import Box, Canvas
from gazekey.display.scene import Scene, Verdict

CANVAS = Canvas(1280, 800)
UNIT = 8
ASKING = Scene(covers=True, title="sudo is asking for alice", awaits_key=True, may_cancel=True)
RUNNING = replace(ASKING, awaits_key=False, tint=GREEN, dot=Dot(0, 0))


def pixels(scene):
    return np.array(paint(scene, CANVAS).flattened(Box(0, 0, CANVAS.width, CANVAS.height)))


def where(colour, scene):
    """Columns and rows."""
    return np.argwhere((pixels(scene)[..., :3] == colour[:3]).all(axis=2))[:, ::-1] + 0.5


def jpeg(size=(320, 240)):
    Image.new("RGB", size, (200, 40, 40)).save(file := io.BytesIO(), "JPEG")
    return file.getvalue()


@pytest.mark.parametrize("smile", [None, 0.5])
@pytest.mark.parametrize(("dot", "centre"), [(Dot(-1, 1), (24, 24)), (Dot(0.5, -1), (948, 776))])
def test_the_dots_centre_is_where_the_engine_put_it_and_the_only_white(dot, centre, smile):
    scene = replace(RUNNING, dot=dot, smile=smile, progress=0.5, guide=Guide(0, -dot.y, 1))
    white = where(look.WHITE, scene)
    assert white.mean(axis=0) == pytest.approx(centre, abs=0.6)
    assert np.ptp(white, axis=0).max() <= 2 * look.CENTRE_RADIUS * UNIT


@pytest.mark.parametrize("tint", [GREEN, VIOLET])
@pytest.mark.parametrize("dot", [None, Dot(0, 0)])
def test_a_tint_fills_the_screen(tint, dot):
    scene = replace(RUNNING, tint=tint, dot=dot, guide=Guide(1, 0, 1), hint=Hint.CLOSER)
    assert len(where(tint, scene)) > 0.98 * CANVAS.width * CANVAS.height


@pytest.mark.parametrize(("x", "y"), [(1, 0), (0, 1), (-0.6, -0.8)])
def test_the_arrow_points_its_way_and_fills_from_the_dot_outwards(x, y):
    def reach(share):
        offsets = (where(look.TEXT, replace(RUNNING, guide=Guide(x, y, share))) - (640, 400)) / UNIT
        assert abs((offsets @ (y, x)).mean()) < 0.2
        return (offsets @ (x, -y)).max()

    assert [reach(0.3), reach(0.7)] == pytest.approx([6.7, 10.3], abs=0.3)
    assert not len(where(look.TEXT, replace(RUNNING, guide=Guide(x, y, 0))))


def test_the_ring_grows_clockwise_from_the_top():
    black = (where(look.BLACK, replace(RUNNING, progress=0.25)) - (640, 400)) / UNIT
    ring = black[np.hypot(*black.T) > look.DOT_RADIUS + 0.2]
    assert len(ring) > 20
    assert (ring * (1, -1) > -0.2).all()


def test_a_new_tint_or_place_paints_nothing_anew():
    before, after = (
        paint(scene, CANVAS) for scene in (RUNNING, replace(RUNNING, tint=VIOLET, dot=Dot(1, 1)))
    )
    assert [id(sprite.image) for sprite in before.sprites] == [id(sprite.image) for sprite in after.sprites]


@pytest.mark.parametrize("scene", [ASKING, RUNNING, replace(RUNNING, dot=None)])
def test_the_bare_order_to_follow_is_never_shown_but_advice_is(scene):
    assert (pixels(replace(scene, hint=Hint.FOLLOW)) == pixels(scene)).all()
    assert (pixels(replace(scene, hint=Hint.CLOSER)) != pixels(scene)).any()


def test_the_card_stands_still_while_the_advice_changes():
    advice = ("", "Sit closer.", "There is glare on your glasses. " * 3)
    assert (
        len({paint(replace(ASKING, preview=jpeg(), advice=each), CANVAS).sprites[0].box for each in advice})
        == 1
    )


@pytest.mark.parametrize(
    ("content", "is_shown"),
    [(jpeg(), True), (jpeg()[:700], False), (b"GIF89a", False), (jpeg((2000, 999)), False)],
)
def test_only_a_small_whole_jpeg_is_previewed(content, is_shown):
    red, green = pixels(replace(ASKING, preview=content))[230, 640, :2]
    assert (red > 150 > green) == is_shown


def test_the_previews_ring_turns_green_once_all_is_well():
    good, poor = (replace(ASKING, preview=jpeg(), advice=each) for each in (Advice.GOOD, Advice.GLARE))
    assert len(where(look.YES, good)) > 2000
    assert not len(where(look.YES, poor))


def test_a_verdict_leaves_the_prompt_clear_and_says_how_many_tries_are_left():
    pictures = [pixels(Scene(verdict=Verdict(False, "Too long. " * 99, tries))) for tries in (-1, 0, 1, 4)]
    assert not any(picture[CANVAS.height // 3 :].any() for picture in pictures)
    assert len({picture.tobytes() for picture in pictures}) == 4
    assert len(where(look.YES, Scene(verdict=Verdict(True, "Recognised.")))) > 500
    assert not len(where(look.YES, Scene(verdict=Verdict(False, "Recognised."))))


def test_a_veil_is_its_colour_alone():
    assert paint(Scene(veil=Veil(1, 2, 3, 0.2)), CANVAS) == ((1, 2, 3, 51), ())


def test_a_character_with_no_font_is_spelled_out(monkeypatch):
    monkeypatch.setattr(lettering, "_font_with", lambda character: None)
    unknown, spelled = (
        lettering.text(CANVAS, name, 3, look.TEXT, 50, 1) for name in ("Zoë\a", r"Zo\xeb\x07")
    )
    assert unknown.tobytes() == spelled.tobytes()


@settings(max_examples=25, derandomize=True, deadline=None)
@given(
    words=st.text(st.sampled_from("W i\n\0\x1b<&%{\u202e"), max_size=40).map(lambda words: 20 * words),
    canvas=st.sampled_from([Canvas(640, 480), Canvas(600, 960, 1.25), Canvas(40, 30)]),
    dot=st.none() | st.builds(Dot, st.floats(-1, 1), st.floats(-1, 1)),
)
def test_any_text_and_place_stay_on_the_screen(words, canvas, dot):
    scene = replace(
        ASKING, title=words, hint=words, dot=dot, guide=Guide(1, 1, 1), verdict=Verdict(True, words)
    )
    for image, (left, top, width, height) in paint(scene, canvas).sprites:
        assert 0 <= left < left + width <= canvas.width
        assert 0 <= top < top + height <= canvas.height
        assert image.size == pytest.approx((width * canvas.scale, height * canvas.scale), abs=1)
