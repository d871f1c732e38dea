import numpy as np
import pytest
import simpy

from gazekey_sim.video.webcam import Webcam
from gazekey_sim.video.webcam_model import WebcamModel


def film(frames=4, level=1.0, **settings):
    """An edge that crosses a small picture at 300 pixels a second."""
    env = simpy.Environment()

    def scene():
        image = np.full((32, 64, 3), 40, np.uint8)
        image[:, : int(16 + 300 * env.now)] = 120
        return image

    camera = Webcam(env, scene, level, np.random.default_rng(0), model=WebcamModel(**settings))
    time, images = zip(*(camera.read(np.inf) for _ in range(frames)), strict=True)
    return np.array(time), np.array(images, float)


def test_frames_come_at_the_rate_and_late_by_the_delay():
    time, images = film(delay_seconds=0)
    later, same = film(delay_seconds=0.25)
    assert np.diff(time) == pytest.approx(1 / 30)
    assert later - time == pytest.approx(0.25)
    assert np.array_equal(images, same)


def test_a_read_ends_empty_at_its_deadline():
    camera = Webcam(simpy.Environment(), lambda: np.zeros((8, 8, 3), np.uint8), 1, np.random.default_rng(0))
    assert camera.read(until=0.01) == (0.01, None)


def test_frames_are_dropped_and_repeated_as_often_as_asked():
    time, images = film(400, dropped=0.2, repeated=0.3)
    assert 1 - len(time) / (30 * np.ptp(time)) == pytest.approx(0.2, abs=0.06)
    assert (images[1:] == images[:-1]).all(axis=(1, 2, 3)).mean() == pytest.approx(0.3, abs=0.07)


def test_exposure_scales_the_picture_and_takes_time_to_settle():
    assert film(exposure=1.5)[1].mean() == pytest.approx(1.5 * film()[1].mean(), rel=0.02)
    settling = film(60, settling_seconds=0.4)[1][:, :, :8].mean(axis=(1, 2, 3))
    assert settling[0] < 40
    assert settling[-1] == pytest.approx(120, abs=3)


@pytest.mark.parametrize("settings", [{"noise_levels": 9}, {"level": 0.3}])
def test_noise_grows_with_its_setting_and_in_the_dark(settings):
    assert film(**settings)[1][:, :, :8].std() > 1.5 * film()[1][:, :, :8].std()


@pytest.mark.parametrize("settings", [{"blur_pixels": 3}, {"shutter_seconds": 0.03}])
def test_blur_and_a_slow_shutter_soften_a_moving_edge(settings):
    soft, sharp = (np.abs(np.diff(film(1, **each)[1].mean(axis=(0, 1, 3)))).max() for each in (settings, {}))
    assert soft < 0.6 * sharp


def test_compression_loses_detail():
    best, worst, usual = (film(jpeg_quality=quality)[1] for quality in (100, 5, 85))
    assert np.abs(worst - best).mean() > 1.5 * np.abs(usual - best).mean()


def test_a_frame_can_arrive_after_a_deadline_that_it_is_stamped_before():
    env, blank = simpy.Environment(), np.zeros((8, 8, 3), np.uint8)
    camera = Webcam(env, lambda: blank, 1, np.random.default_rng(0), 10, WebcamModel(transfer_share=1))
    first = camera.read(np.inf).time
    assert env.now - first == pytest.approx(0.1)
    assert camera.read(first + 0.15).image is None
    assert camera.read(np.inf).time == pytest.approx(first + 0.1)


def test_denoising_calms_what_stands_still_and_spares_what_moves():
    calm, plain = (film(14, jpeg_quality=100, denoising=share)[1] for share in (0.7, 0))
    assert calm[-1, :, 32:40].std() < 0.6 * plain[-1, :, 32:40].std()
    assert calm.mean(axis=(1, 2, 3)) == pytest.approx(plain.mean(axis=(1, 2, 3)), abs=1)


def test_whatever_has_moved_keeps_getting_new_noise():
    env = simpy.Environment()

    def scene():
        image = np.full((240, 320, 3), 90, np.uint8)
        image[100:140, 100:140] += np.uint8(0.1 < env.now < 0.2)
        return image

    camera = Webcam(env, scene, 1, np.random.default_rng(0))
    *_, before, after = (camera.read(np.inf).image for _ in range(12))
    assert (before != after)[100:140, 100:140].mean() > 0.5
