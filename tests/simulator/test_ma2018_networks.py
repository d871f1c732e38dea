"""The shipped networks, and the command that trains them."""

import numpy as np
import pytest
from click.testing import CliRunner

from gazekey.common.errors import BadInputError
from gazekey.ma2018.inputs import Crops
from gazekey.ma2018.method import read_others
from gazekey.ma2018.streams import ITRACKER, OTHERS, PREDNET, Streams
from gazekey_sim.ma2018 import footage, measures
from gazekey_sim.ma2018.__main__ import main
from gazekey_sim.simulate.scenario import Video
from gazekey_sim.video.clip import write_clip

UNSEEN = range(measures.FIRST_UNSEEN, measures.FIRST_UNSEEN + 6)


@pytest.fixture(scope="module")
def cut(networks):
    return lambda shots: footage.cut(shots, networks, Streams().gaze_pixels, Streams().head_pixels)


def test_itracker_follows_people_whom_it_never_saw(cut):
    people = [cut(footage.stills(0, person, reach=1)) for person in UNSEEN]
    assert np.mean([measures.gaze_error_cm(Streams(), each) for each in people]) < 4  # a guess errs by 9
    assert all(40 < each["distance_cm"].mean() < 72 for each in people)
    assert people[0]["grid"].shape[1:] == (25, 25)


def test_prednet_beats_copying_the_last_frame(cut):
    own, copied = measures.prediction_errors(Streams(), cut(footage.clip(0, UNSEEN[0]))["head"]).mean(axis=0)
    assert own < 0.95 * copied


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("", "empty"),
        ("t,x,y\n0,0,0\n1,1,1", "header"),
        ("time_s,x_cm,y_cm\n0,0,0\n1,left,1", "left"),
        ("time_s,x_cm,y_cm\n0,0,0\n1,960,540", "centimetres"),
        ("time_s,x_cm,y_cm\n1,0,0\n1,1,1", "increase"),
    ],
)
def test_bad_labels_are_named(tmp_path, text, named):
    (labels := tmp_path / "labels.csv").write_text(text)
    with pytest.raises(BadInputError, match=named):
        next(footage.video(tmp_path / "any.avi", labels))


def test_labels_from_a_spreadsheet_read_like_clean_ones(tmp_path):
    write_clip(video := tmp_path / "own.avi", Video(seconds=1), *footage.invent(0, 0)[1:], [0])
    (labels := tmp_path / "labels.csv").write_text(
        "\ufeffMy labels\r\nY_cm;Time_s;X_cm\r\n-9;0;0\r\n;;\r\n-9;0,5;2,5\r\n;0,9;\r\n"
    )
    time, gaze = map(
        np.array, zip(*((time, gaze) for time, _, gaze in footage.video(video, labels)), strict=True)
    )
    known = time < 0.5
    assert gaze[known] == pytest.approx(np.c_[5 * time[known], np.full(known.sum(), -9)])
    assert known.any()
    assert np.isnan(gaze[time > 0.51]).all()


@pytest.mark.slow
def test_the_papers_size_has_the_layers_of_its_tables():
    torch = pytest.importorskip("torch")
    from gazekey_sim.ma2018.itracker import ITracker

    network = ITracker(224, 1)
    kernels = [each.weight.shape for each in network.eye_tower if isinstance(each, torch.nn.Conv2d)]
    assert [(shape[2], shape[0]) for shape in kernels] == [(11, 96), (5, 256), (3, 384), (1, 64)]
    dense = [each.out_features for each in network.modules() if isinstance(each, torch.nn.Linear)]
    assert dense == [128, 128, 64, 256, 128, 128, 2]


@pytest.mark.slow
def test_onnx_agrees_with_pytorch(cut, tmp_path):
    torch = pytest.importorskip("torch")
    from gazekey_sim.ma2018.training import ITracker, PredNet, export, start, train

    stills, clip = cut(footage.stills(0, 0, reach=1)), cut(footage.clip(0, 0))
    itracker, prednet = start(ITracker, stills["face"].shape[1], 0.1, 0), start(PredNet, 32, 0.1, 0)
    for network, data, name in ((itracker, stills, ITRACKER), (prednet, clip, PREDNET)):
        train(network, [data], 2, 0, tmp_path / f"{name}.checkpoint")
        (tmp_path / name).write_bytes(export(network))
    streams, crops = Streams(tmp_path), [stills[name] for name in Crops._fields]
    with torch.no_grad():
        expected = itracker(*(torch.from_numpy(each).float() for each in crops)).numpy()
        assert (
            np.abs([streams.gaze_cm(Crops(*row)) for row in zip(*crops, strict=True)] - expected).max() < 1e-3
        )
        ours, theirs = streams.blank, prednet.blank(1)
        for head in clip["head"]:
            prediction, ours = streams.predict(head, ours)
            expected, *theirs = prednet(torch.from_numpy(head).float()[None, None], *theirs)
            assert np.abs(prediction - expected.numpy()).max() < 1e-4


@pytest.mark.slow
def test_training_takes_a_labelled_video_and_resumes_to_the_same_files(models, tmp_path, monkeypatch):
    pytest.importorskip("torch")
    from gazekey_sim.ma2018 import training

    video, labels = tmp_path / "own.avi", tmp_path / "own.csv"
    write_clip(video, Video(seconds=1), *footage.invent(0, 0)[1:], [0])
    labels.write_text("time_s,x_cm,y_cm\n0,0,-9\n1,5,-9\n")
    sizes = (
        "--people 2 --clips 1 --others 6 --gaze-pixels 16 --head-pixels 16 --gaze-lessons 3 --head-lessons 1"
    )

    def train(name):
        arguments = ["train", tmp_path / name, *sizes.split(), "--video", video, labels]
        return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)

    def interrupt(*arguments, write=training.write_atomically):
        write(*arguments)
        raise KeyboardInterrupt

    assert train("whole").exit_code == 0
    with monkeypatch.context() as patch:
        patch.setattr(training, "LESSONS_BETWEEN_SAVES", 1)
        patch.setattr(training, "write_atomically", interrupt)
        assert train("resumed").exit_code == 1
    assert train("resumed").exit_code == 0
    for name in (ITRACKER, PREDNET, OTHERS):
        assert (tmp_path / "whole" / name).read_bytes() == (tmp_path / "resumed" / name).read_bytes()
    assert len(read_others(Streams(tmp_path / "whole"))) == 6
    labels.write_text("time_s,x_cm,y_cm\n50,0,-9\n51,5,-9\n")
    assert "shows no face within the times" in train("whole").output
