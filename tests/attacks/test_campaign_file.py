import pytest

from gazekey.common.errors import BadInputError
from gazekey_attacks.planning.campaign_file import read_campaign


def attack(kind="replay", level="signal", more=""):
    return f'[[attack]]\nkind = "{kind}"\nlevel = "{level}"\ntrials = 1\n{more}\n'


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", "no [[attack]]"),
        ("people = ", "not TOML"),
        ("peple = 3\n" + attack(), "'peple'. The nearest is 'people'"),
        (attack(more="trys = 2"), "'attack[1].trys'. The nearest is 'tries'"),
        (attack(more="tries = 6"), "tries must be from 1 to 5"),
        (attack(more="settings = { libary = 2 }"), "libary'. The nearest is 'library'"),
        (attack(more="sweep = { library = [1, 0] }"), "library must be from 1"),
        (attack(more="sweep = { library = [] }"), "length of attack[1].sweep.library"),
        (attack(more="settings.library = 1\nsweep.library = [2]"), "both settings and sweep"),
        (attack("splice", more=f"sweep.library = {[1] * 20}\nsweep.delay_seconds = {[1] * 20}"), "200 cases"),
        (attack(more='sweep.security = ["strikt"]'), "sweep.security cannot be 'strikt'"),
        (attack("repaly"), "The nearest is 'replay'"),
        (attack(level="vidoe"), "The nearest is 'video'"),
        (attack("no_such_module:Thing"), "cannot be loaded"),
        (attack("pathlib:Path"), "does not derive from"),
        (attack("cutout"), "no `signal` method"),
        (attack("photo", more='goal = "session"\nspecies = "poster"'), "no `eyes` method"),
        (attack("impostor", "pam", 'goal = "session"'), "signal or video level"),
        (attack(more="tracker = true"), "only a session"),
        (attack("splice", more='species = "replay-cut"'), "are blind logins"),
        (attack("impostor", more='species = "genuine"'), "and nobody else"),
        (attack("lookalike"), "pool of 1000 needs as many `strangers`"),
        (attack(level="video", more="settings.library = 11"), "can hold 10 logins"),
        (attack() * 2, "two cases are 'replay signal login'"),
        (attack() + '[[gate]]\nname = "g"', "needs max_accepts"),
        (attack() + '[[gate]]\nname = "g"\nspecies = "replai"\nmax_rate = 0', "covers no case"),
        (
            attack() + '[[gate]]\nname = "g"\nspecies = ["replay", "foto"]\nmax_rate = 0',
            "no case 'foto login'",
        ),
        (attack() + '[[gate]]\nname = "g"\nspecies = []\nmax_rate = 0', "length of gate[1].species"),
        (attack() + '[[gate]]\nname = "g"\ngoal = "session"\nmax_rate = 0', "is 'replay signal login'"),
        (attack() + '[[gate]]\nname = "g"\nmin_rate = 0.5\nmax_rate = 0', "above its max_rate"),
        (
            attack() + '[[gate]]\nname = "g"\nsettings.library = 2\nmax_accepts = 0',
            "with the settings {'library': 2}",
        ),
        (attack() + '[[gate]]\nname = "g"\nsettings.library = [1, 2]\nmax_accepts = 0', "with library = 2"),
        ("people = 2\n[eberz2019]", "at least 3 people"),
    ],
    ids=lambda value: value if len(value) < 45 and "\n" not in value else "",
)
def test_a_bad_file_is_refused_with_the_cause(write, text, told):
    with pytest.raises(BadInputError) as error:
        read_campaign(write(text))
    assert "campaign.toml" in str(error.value)
    assert told in str(error.value)


def test_bad_input_exits_with_2_and_writes_nothing(run_campaign, tmp_path):
    for arguments, told in ((["ful"], "The nearest is 'full'"), (["ci", "--only", "x"], "No case matches")):
        run = run_campaign(arguments[0], tmp_path / "out", *arguments[1:])
        assert (run.status, told in run.output, run.folder.exists()) == (2, True, False)


def test_a_sweep_makes_every_combination(write):
    cases = read_campaign(
        write(attack("splice", more="sweep = { library = [1, 2], delay_seconds = [0, 1] }"))
    ).cases
    assert [(case.attack.library, case.attack.delay_seconds) for case in cases] == [
        (1, 0),
        (1, 1),
        (2, 0),
        (2, 1),
    ]


def test_full_is_as_large_as_its_gates_say():
    full = read_campaign("full")

    def attempts(level, *species):
        return sum(c.trials * c.tries for c in full.cases if c.level == level and c.species in species)

    assert attempts("signal", "photo", "replay") == 1_000_000
    assert attempts("video", "photo", "replay") == 1000
    assert attempts("signal", "impostor") == full.people * full.strangers == 50_000
