from gazekey_attacks.planning.campaign_file import read_campaign
from gazekey_attacks.running import groundwork
from gazekey_attacks.running.folder import Pieces


def test_a_victim_enrols_once_for_all_cases_with_a_lasting_condition(write, tmp_path, monkeypatch):
    sweep = 'level = "video", trials = 40, sweep = { condition = ["dim", "typical-laptop"] }'
    campaign = read_campaign(
        write(f'people = 2\nattack = [{{ kind = "genuine", {sweep} }}, {{ kind = "photo", {sweep} }}]')
    )
    enrolled = []
    monkeypatch.setattr(groundwork, "enrol_on_video", lambda cast, n: enrolled.append((cast.condition, n)))
    pieces = Pieces(tmp_path / "progress")
    ground = groundwork.Groundwork(campaign, pieces)
    for name, make in ground.enrolments(campaign.cases):
        pieces.save(name, make())
    assert enrolled == [("typical-laptop", 0), ("typical-laptop", 1)]
    assert ground.look(campaign.cases[-1], 1) is None
