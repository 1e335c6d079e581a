import pytest
from helpers import CommandError, run_semmap
from release import copy_release


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("noun 猫 --results a --results b", "--results"),
        ("verb 走る --results=a --limit 1 --limit=2", "--limit"),
        ("evaluate map gold.csv --results a --results b", "--results"),
        ("export a --to b --to c", "--to"),
        ("run corpus --out a --out b", "--out"),
    ],
)
def test_repeated_single_valued_option_is_refused(command, option, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CommandError, match=f"^{option} is given 2 times"):
        run_semmap(*command.split())


def test_repeated_flag_and_list_option_are_accepted(tmp_path):
    (run,) = copy_release(tmp_path).glob("runs/*")
    pictures = "--picture", "打ち込む", "--picture", "持ち込む"
    run_semmap("export", run, "--to", tmp_path, *pictures, "--distances", "--distances")
    assert len(list(tmp_path.glob("verb-*.svg"))) == 2
